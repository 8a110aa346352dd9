import assert from 'node:assert/strict';
import { eventually } from '../../test/support/eventually.js';
import { fault, filler, findsPlanted, source } from '../../test/support/planted.js';
import { step } from '../step.js';
import type { PullView } from './pull.js';
import { openPull, REPOSITORY, type Stage, waitForStatus } from './stage.js';

/** git quotes such a name in a diff. */
const FILE = 'src/größe check.js';
const LEAK = fault({ name: 'leak' });
const RACE = fault({ name: 'race' });

/** The life of one pull request. The service is not polling, so each step rests on a webhook. */
export async function checkReview(stage: Stage): Promise<PullView> {
  const { app, author, maintainer, outsider, clone } = stage;
  const pull = await openPull(stage, author, 'sizes', { [FILE]: source(filler(6), LEAK, filler(4, 'tail')) });

  await step(
    'an opened pull request gets a summary, a comment on the right line, and a failing status',
    async () => {
      await waitForStatus(stage, pull, 'failure');
      const { path, position } = await pull.getFault('leak');
      assert.deepEqual({ path, position }, { path: FILE, position: 7 });
      assert.equal((await pull.getStatus())?.target_url, pull.url);
      const summaries = await pull.listSummaries();
      assert.equal(summaries.length, 1);
      const link = /\((http[^)]+\/src\/commit\/[^)]+)\)/.exec(summaries[0]?.body ?? '')?.[1] ?? '';
      assert.match(await (await fetch(link)).text(), /tail3/);
    },
  );

  await step('a push repeats nothing', async () => {
    await clone.commit('Add more', {
      [FILE]: source(filler(3, 'top'), filler(6), LEAK, filler(4, 'tail'), RACE),
    });
    await clone.push(author, REPOSITORY);
    await waitForStatus(stage, pull, 'failure');
    assert.deepEqual(await pull.listFaults(), ['leak', 'race']);
    assert.equal((await pull.getFault('race')).position, 15);
    assert.equal((await pull.listSummaries()).length, 1);
  });

  await step('a question in a thread is answered there, once', async () => {
    const race = await pull.getFault('race');
    const listAnswers = async (): Promise<number[]> =>
      (await pull.listLineComments())
        .filter(({ body }) => body.includes('It is planted on that line.'))
        .map(({ position }) => position);
    await pull.reply(author, race, 'Why is this a problem?');
    await eventually('the question is answered', async () => (await listAnswers()).length > 0);
    await app.settle();
    assert.deepEqual(await listAnswers(), [race.position]);
  });

  await step("a maintainer's command is obeyed and learned from, and an outsider's is not", async () => {
    const refused = await pull.comment(outsider, '/diffjury override trust me');
    const taught = await pull.comment(maintainer, '/diffjury remember sizes are in bytes');
    await eventually('it is acknowledged', async () => (await pull.listReactions(taught)).includes('+1'));
    await pull.reply(maintainer, await pull.getFault('race'), '/diffjury dismiss there is one thread');
    await eventually('race is dismissed', async () =>
      /says `maintainer`/.test((await pull.getFault('race')).body),
    );
    await app.settle();
    assert.deepEqual(await pull.listReactions(refused), []);
    assert.equal((await pull.getStatus())?.status, 'failure');
  });

  await step('a force-push after a rebase repeats nothing, and reviews none of the base branch', async () => {
    await clone.git('checkout', '--quiet', 'main');
    await clone.commit('Move on', { 'src/elsewhere.js': source(fault({ name: 'elsewhere' })) });
    await clone.push(maintainer, REPOSITORY);
    await clone.git('rebase', '--quiet', 'main', 'sizes');
    await clone.push(author, REPOSITORY);
    await waitForStatus(stage, pull, 'failure');
    assert.deepEqual(await pull.listFaults(), ['leak', 'race']);
    const summaries = await pull.listSummaries();
    assert.equal(summaries.length, 1);
    assert.doesNotMatch(summaries[0]?.body ?? '', /elsewhere/);
  });
  return pull;
}

export async function checkDraft(stage: Stage): Promise<void> {
  const { app, author, maintainer } = stage;
  // The security reviewer also has something to say of the planted line.
  app.model.script = (call) => {
    const reply = findsPlanted(call.role === 'security' ? { ...call, role: 'correctness' } : call);
    if (call.role !== 'security' || !('findings' in reply)) return reply;
    const words = {
      title: 'Planted forgery',
      description: 'Anyone can forge a session.',
      category: 'security',
    };
    return { findings: reply.findings.map((finding) => ({ ...finding, ...words })) };
  };
  const files = { 'src/auth/session.js': source(fault({ name: 'crash' })) };
  const pull = await openPull(stage, author, 'draft', files, 'WIP: Add sessions');

  await step(
    'a WIP is skipped without blocking, and reviewed with what was learned once it is ready',
    async () => {
      await waitForStatus(stage, pull, 'success');
      assert.match((await pull.getStatus())?.description ?? '', /draft/);
      app.model.calls = [];
      await author.api('PATCH', pull.path, { title: 'Add sessions' });
      await waitForStatus(stage, pull, 'failure');
      assert.ok(app.model.calls.some(({ text }) => text.includes('sizes are in bytes')));
    },
  );

  await step('two findings on one line are two comments, and a reply concerns one of them', async () => {
    assert.deepEqual(await pull.listFaults(), ['crash', 'forgery']);
    const both = [await pull.getFault('crash'), await pull.getFault('forgery')].sort((a, b) => a.id - b.id);
    for (const [index, comment] of both.entries()) {
      await pull.reply(maintainer, comment, '/diffjury ignore');
      const listIgnored = async (): Promise<number[]> =>
        (await pull.listLineComments())
          .filter(({ body }) => body.includes('says `maintainer`'))
          .map(({ id }) => id);
      await eventually('it is ignored', async () => (await listIgnored()).includes(comment.id));
      await waitForStatus(stage, pull, index === 0 ? 'failure' : 'success');
      assert.equal((await listIgnored()).length, index + 1);
    }
  });
  app.model.script = findsPlanted;
}

export async function checkFork(stage: Stage): Promise<void> {
  const { app, outsider, maintainer } = stage;
  await step("no model reads a fork's pull request until a maintainer asks", async () => {
    await outsider.api('POST', `/repos/${REPOSITORY}/forks`, {});
    app.model.calls = [];
    const pull = await openPull(stage, outsider, 'gift', { 'src/gift.js': source(fault({ name: 'gift' })) });
    await pull.comment(outsider, '/diffjury review');
    await waitForStatus(stage, pull, 'failure');
    assert.equal(app.model.calls.length, 0);
    assert.deepEqual(await pull.listFaults(), []);

    await pull.comment(maintainer, '/diffjury review');
    await eventually('the fault has a comment', async () => (await pull.listFaults()).includes('gift'));
    await waitForStatus(stage, pull, 'failure');
  });
}

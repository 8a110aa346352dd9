import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import type { StandInPull, StandInRepository } from '../stand-ins/github/index.js';
import { eventually } from '../support/eventually.js';
import { fault, filler, findsPlanted, findsPlantedWith, source } from '../support/planted.js';
import {
  checkOf,
  GATED,
  QUICK_POLLS,
  summaryOf,
  threadAbout,
  threadsOf,
  useDeployment,
  verdictOf,
} from './rig.js';

const rig = useDeployment({ settings: QUICK_POLLS });

const WRONG = source(filler(3), fault({ name: 'mistaken' }));
const CHANGE = { 'a.js': WRONG, 'b.js': source(filler(3, 'b'), fault({ name: 'real' })) };
const REVIEWERS = 5;
/** With the editor. */
const JURY = REVIEWERS + 1;

/** Opens a pull request whose reviewers never get an answer, and waits until they have all asked. */
async function stuck(): Promise<StandInPull> {
  const { model, github } = rig.app;
  model.script = () => new Promise(() => undefined);
  const pull = await (await rig.app.newRepository(GATED)).openPull({ files: { 'a.js': source(filler(3)) } });
  await github.deliver(pull.event('opened'));
  await eventually(
    'the reviewers ask',
    () => model.calls.length === REVIEWERS && checkOf(pull) === 'in_progress',
  );
  model.script = findsPlanted;
  return pull;
}

test('a pull request from opening to rebase, and the next one', async () => {
  const pull = await rig.reviewed({ files: CHANGE }, GATED);
  const { repository } = pull;
  const [mistaken, real] = [threadAbout(pull, 'mistaken'), threadAbout(pull, 'real')];
  expect([checkOf(pull), rig.app.model.calls.length]).toEqual(['failure', JURY + 2]);

  // A thumb down is found by polling, with no webhook.
  const forReaction = await rig.callsDuring(async () => {
    pull.react(mistaken.id, 'maintainer', '-1');
    await eventually('the reaction is read', () => mistaken.body.startsWith('> **False positive**'));
    await rig.app.settle();
  });
  expect(verdictOf(pull)).toContain('1 open finding');
  expect(summaryOf(pull)).toContain('False positive by `maintainer`');
  expect([checkOf(pull), forReaction]).toEqual(['failure', 0]);

  const forFix = await rig.callsDuring(() => rig.pushed(pull, { 'b.js': source(filler(4, 'b')) }));
  expect(real.body).toMatch(/^> \*\*Fixed\*\* in/);
  expect(verdictOf(pull)).toContain('no open findings');
  expect([checkOf(pull), forFix]).toEqual(['success', JURY]);
  for (const { text } of rig.app.model.calls.slice(-JURY)) expect(text).not.toContain('## a.js');

  const forUnrelated = await rig.callsDuring(() => rig.pushed(pull, { 'c.js': source(filler(2, 'c')) }));
  expect([checkOf(pull), forUnrelated]).toEqual(['success', JURY]);

  await repository.commitToDefault({ 'meanwhile.js': source(filler(2, 'm')) });
  await pull.mergeFromBase();
  expect(await rig.callsDuring(() => rig.app.send(pull.event('synchronize')))).toBe(0);

  await repository.commitToDefault({ 'elsewhere.js': source(filler(2, 'd')) });
  await pull.rebase();
  const forRebase = await rig.callsDuring(() => rig.app.send(pull.event('synchronize')));
  expect(verdictOf(pull)).toContain(pull.head.slice(0, 7));
  expect([checkOf(pull), forRebase]).toEqual(['success', 0]);
  expect([pull.reviews.length, threadsOf(pull).length]).toEqual([1, 2]);

  const second = await repository.openPull({
    files: { 'a.js': source(filler(5, 'e'), fault({ name: 'mistaken' })) },
  });
  const forSecond = await rig.callsDuring(() => rig.app.send(second.event('opened')));
  expect(summaryOf(second)).toContain('in an earlier pull request');
  expect([checkOf(second), second.reviews]).toEqual(['success', []]);
  expect(forSecond).toBeLessThanOrEqual(JURY + 1);
  expect(rig.app.model.calls.findLast(({ role }) => role === 'correctness')?.text).toMatch(
    /rejected.*Planted mistaken/s,
  );
});

describe('a finding', () => {
  test('is not posted again when it is reworded and 30 lines lower', async () => {
    const pull = await rig.reviewed({ files: { 'a.js': WRONG } });
    rig.app.model.script = findsPlantedWith({ title: 'Quite other words', description: 'Odd.' });
    await rig.pushed(pull, { 'a.js': source(filler(30, 'above')) + WRONG });

    expect(threadsOf(pull)).toHaveLength(1);
    expect(summaryOf(pull)).toMatch(/Line 34.*still open/);
  });

  test('is not fixed by renaming the new file that it is in', async () => {
    const pull = await rig.reviewed({ files: { 'a.js': WRONG } });
    rig.app.model.script = () => ({ findings: [] });
    await rig.pushed(pull, { 'a.js': null, 'moved.js': WRONG });

    expect(summaryOf(pull)).toMatch(/1 major.*moved\.js#L4/s);
  });

  test('is followed through a push while reactions cannot be read', async () => {
    const pull = await rig.reviewed({ files: { 'a.js': WRONG } });
    rig.app.github.fail({ operation: 'graphql', status: 503, times: Infinity });
    await rig.pushed(pull, { 'b.js': source(filler(2)) });

    expect(verdictOf(pull)).toBe(`**diffjury: 1 finding (1 major)** at \`${pull.head.slice(0, 7)}\``);
  });

  test('in a renamed file is fixed when the file is left only renamed', async () => {
    const old = source(filler(30));
    const pull = await rig.reviewed(
      { files: { 'old.js': null, 'new.js': old + source(fault({ name: 'bug' })) } },
      { ...GATED, 'old.js': old },
    );
    await rig.pushed(pull, { 'new.js': old });

    expect([threadAbout(pull, 'bug').body, checkOf(pull)]).toEqual([
      expect.stringMatching(/^> \*\*Fixed/),
      expect.not.stringMatching('failure'),
    ]);
  });

  test('that a test is missing is fixed by a push that adds one', async () => {
    const files = {
      'a.js': source(fault({ name: 'untested', category: 'test', rule: 'untested-behaviour' })),
    };
    const pull = await rig.reviewed({ files }, GATED);
    rig.app.model.script = findsPlantedWith({ confidence: 0, severity: 'info' });
    await rig.pushed(pull, { 'a.test.js': source(filler(2)) });

    expect(checkOf(pull)).toBe('success');
  });

  test('is not fixed by a review that failed', async () => {
    const pull = await rig.reviewed({ files: { 'a.js': WRONG } });
    rig.app.model.script = () => ({ status: 401, body: { error: { message: 'Incorrect API key.' } } });
    await rig.pushed(pull, { 'a.js': source(filler(4)) });

    expect(verdictOf(pull)).toContain('review failed, with 1 finding');
  });

  test('has its thread resolved once fixed, where the App may', async () => {
    const { permissions } = rig.app.github;
    permissions.contents = 'write';
    const pull = await rig.reviewed({ files: { 'a.js': WRONG } });
    await pull.forcePush({ 'a.js': source(filler(4)) });
    await rig.app.send(pull.event('synchronize'));
    permissions.contents = 'read';

    expect(threadAbout(pull, 'mistaken').resolved).toBe(true);
  });
});

describe('the newest head wins', () => {
  test("a second push cancels the first review's calls, and the first commit gets no result", async () => {
    const pull = await stuck();
    const first = pull.head;
    await rig.pushed(pull, { 'a.js': WRONG });

    expect(rig.app.model.calls.slice(0, REVIEWERS).map(({ aborted }) => aborted)).toEqual(
      Array(REVIEWERS).fill(true),
    );
    expect([checkOf(pull, first), checkOf(pull)]).toEqual(['cancelled', 'failure']);
    expect(verdictOf(pull)).toContain(pull.head.slice(0, 7));
  });

  test('closing cancels the review, and reopening makes it', async () => {
    const pull = await stuck();
    pull.state = 'closed';
    await rig.app.send(pull.event('closed'));
    expect(rig.app.model.calls.every(({ aborted }) => aborted)).toBe(true);
    expect([checkOf(pull), pull.summaries()]).toEqual(['cancelled', []]);

    pull.state = 'open';
    await rig.app.send(pull.event('reopened'));
    expect(checkOf(pull)).toBe('success');
  });

  test('when the webhooks of two pushes arrive in reverse order', async () => {
    const pull = await rig.reviewed({ files: { 'a.js': source(filler(3)) } });
    const middle = await pull.push({ 'a.js': WRONG });
    const earlier = pull.event('synchronize');
    await rig.pushed(pull, { 'a.js': source(filler(5)) });
    await rig.app.send(earlier);

    expect(verdictOf(pull)).toBe(`**diffjury: no findings** at \`${pull.head.slice(0, 7)}\``);
    expect(pull.checkRuns(middle)).toEqual([]);
  });

  test('a retargeted pull request is reviewed against its new base', async () => {
    const repository = await rig.app.newRepository();
    await repository.commitToBranch('stack', { 'a.js': WRONG });
    const pull = await repository.openPull({ base: 'stack', files: { 'b.js': source(filler(2)) } });
    await rig.app.send(pull.event('opened'));
    expect(checkOf(pull)).toBe('success');

    await pull.retarget('main');
    await rig.app.send(pull.event('edited'));
    expect([verdictOf(pull), checkOf(pull)]).toEqual([expect.stringContaining('1 major'), 'neutral']);
  });
});

describe('the check', () => {
  test('is not passed by a skipped pull request on the same commit', async () => {
    const pull = await rig.reviewed({ files: { 'a.js': WRONG } }, GATED);
    const twin = await pull.repository.openPull({ head: pull.head, draft: true });
    await rig.app.send(twin.event('opened'));
    const conclusions = (): unknown[] => pull.checkRuns().map(({ conclusion }) => conclusion);
    expect(conclusions()).toEqual(['failure', 'failure']);

    await rig.say(pull, 'maintainer', '/diffjury dismiss', threadAbout(pull, 'mistaken'));
    expect(conclusions()).toEqual(['success', 'skipped']);
  });

  test("does not pass on its author's own dismissal in another pull request", async () => {
    rig.app.model.script = findsPlantedWith({ severity: 'minor' });
    const first = await rig.reviewed({ files: { 'a.js': WRONG } }, GATED);
    await rig.say(first, 'author', '/diffjury dismiss', threadAbout(first, 'mistaken'));
    rig.app.model.script = findsPlanted;
    const second = await first.repository.openPull({ files: { 'a.js': WRONG + source(filler(1, 'more')) } });
    await rig.app.send(second.event('opened'));

    expect(checkOf(second)).toBe('failure');
  });

  test("reruns from GitHub's button, and asks only for what is missing", async () => {
    rig.app.model.script = (call) => (call.role === 'style' ? { text: 'Fine.' } : findsPlanted(call));
    const pull = await rig.reviewed({ files: { 'a.js': source(filler(3)) } }, GATED);
    const [failed] = pull.checkRuns();
    if (!failed) throw new Error('There is no check.');
    expect([failed.conclusion, failed.output.title]).toEqual(['failure', 'The review is partial']);

    rig.app.model.script = findsPlanted;
    expect(await rig.callsDuring(() => rig.app.send(pull.rerunEvent(failed, 'visitor')))).toBe(0);
    expect(await rig.callsDuring(() => rig.app.send(pull.rerunEvent(failed)))).toBe(1);
    expect(checkOf(pull)).toBe('success');
  });

  test.each([
    ['success', source(filler(3))],
    ['failure', WRONG],
  ])("tells a merge queue of the pull request's %s", async (conclusion, text) => {
    const pull = await rig.reviewed({ files: { 'a.js': text } }, GATED);
    const event = await pull.mergeGroupEvent();
    await rig.app.send(event);

    expect(checkOf(pull, (event.payload.merge_group as { head_sha: string }).head_sha)).toBe(conclusion);
  });
});

describe('a repository', () => {
  const traces = async ({
    installationId,
    id,
  }: Pick<StandInRepository, 'id' | 'installationId'>): Promise<[number, boolean]> => [
    (await rig.app.store.redis.keys(`*:${installationId}-${id}*`)).length,
    existsSync(join(rig.app.dataDir, 'git/0/repositories', `${installationId}-${id}`)),
  ];

  test('keeps what it has learned when it is renamed', async () => {
    const pull = await rig.reviewed({ files: { 'a.js': WRONG } }, GATED);
    await rig.say(pull, 'maintainer', '/diffjury dismiss', threadAbout(pull, 'mistaken'));
    pull.repository.rename('store');
    const second = await pull.repository.openPull({ files: { 'a.js': WRONG } });
    await rig.app.send(pull.repository.event('renamed'), second.event('opened'));

    expect(checkOf(second)).toBe('success');
    expect(summaryOf(second)).toContain('/acme/store/blob/');
  });

  test('takes nothing along into another installation', async () => {
    const pull = await rig.reviewed({ files: { 'a.js': WRONG } });
    const { repository } = pull;
    const before = { id: repository.id, installationId: repository.installationId };
    repository.rename(repository.name, 'buyer');
    repository.installationId = 999;
    await rig.app.send(repository.event('transferred'));

    expect(await traces(before)).toEqual([0, false]);
  });

  test.each(['removed', 'uninstalled'])('loses its data and its git cache when it is %s', async (how) => {
    const [pull, other] = [await rig.reviewed({ files: CHANGE }), await rig.reviewed({ files: CHANGE })];
    const { repository } = pull;
    const late = pull.event('synchronize');
    repository.installed = false;
    const { github } = rig.app;
    await rig.app.send(
      how === 'removed'
        ? repository.removedEvent()
        : github.installationEvent('deleted', repository.installationId),
    );
    await rig.app.send(late);

    expect(await traces(repository)).toEqual([0, false]);
    expect(await traces(other.repository)).not.toContain(0);
    expect(await traces(other.repository)).toContain(true);
  });
});

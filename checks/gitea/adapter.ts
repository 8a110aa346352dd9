import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { BOT_SCOPES } from '../../test/support/gitea-deployment.js';
import type { GiteaUser } from '../../test/support/gitea-server.js';
import { fault, source } from '../../test/support/planted.js';
import { step } from '../step.js';
import { openAdapter, openPull, REPOSITORY, type Stage } from './stage.js';

/** No service is running. */
export async function checkAdapter(stage: Stage): Promise<void> {
  const { author, maintainer, clone } = stage;
  const bot = await stage.bot.withToken('adapter', [...BOT_SCOPES, 'read:organization']);
  const repository = await openAdapter(stage, bot, REPOSITORY);
  const pull = await openPull(stage, author, 'merges', { 'src/merges.js': source(fault({ name: 'merge' })) });

  await step('the merge base is that of git, after the base branch was merged in twice', async () => {
    for (const round of [1, 2, 3]) {
      await clone.git('checkout', '--quiet', 'main');
      await clone.commit('Move on', { 'round.txt': `${round}\n` });
      await clone.push(maintainer, REPOSITORY);
      await clone.git('checkout', '--quiet', 'merges');
      if (round < 3) await clone.git('merge', '--quiet', '--no-edit', 'main');
    }
    await clone.push(author, REPOSITORY);
    const found = await repository.findMergeBase(await repository.getPull(pull.number));
    assert.equal(found, await clone.git('merge-base', 'main', 'merges'));
  });

  await step("a comment that someone else edited is not taken for its writer's", async () => {
    const { id } = await pull.comment(maintainer, '/diffjury help');
    const isEdited = async (): Promise<boolean | undefined> =>
      (await repository.openConversation(pull.number).listUserComments?.())?.find((each) => each.id === id)
        ?.isEdited;
    await sleep(2100);
    await pull.react(author, { id }, '+1');
    assert.equal(await isEdited(), undefined);
    await author.api('PATCH', `/repos/${REPOSITORY}/issues/comments/${id}`, { body: '/diffjury override' });
    assert.equal(await isEdited(), true);
    await maintainer.api('DELETE', `/repos/${REPOSITORY}/issues/comments/${id}`);
  });

  await step('each change gives another revision, however soon it follows the last', async () => {
    const { head } = await repository.getPull(pull.number);
    const place = { file_path: 'src/merges.js', line_start: 1, line_end: 1, side: 'head' } as const;
    const label = { name: 'ready', color: '#00aa00' };
    const { id } = await maintainer.api<{ id: number }>('POST', `/repos/${REPOSITORY}/labels`, label);
    const changes = [
      () =>
        repository
          .openConversation(pull.number)
          .addInlineComments(head, [{ ...place, body: 'Planted merge' }]),
      async () => pull.reply(author, await pull.getFault('merge'), 'One'),
      async () => pull.reply(author, await pull.getFault('merge'), 'Two'),
      () => pull.comment(author, 'Three'),
      () => maintainer.api('POST', `/repos/${REPOSITORY}/issues/${pull.number}/labels`, { labels: [id] }),
      () => author.api('PATCH', pull.path, { base: 'sizes' }),
      () => author.api('PATCH', pull.path, { state: 'closed' }),
    ];
    const revisions = new Set<string | undefined>();
    for (const change of changes) {
      await change();
      revisions.add((await repository.getPull(pull.number)).revision);
    }
    assert.equal(revisions.size, changes.length);
    const listed = (await repository.listUpdatedPulls?.(0)) ?? [];
    assert.equal(listed.length, pull.number);
    const { revision } = await repository.getPull(pull.number);
    assert.equal(listed.find(({ number }) => number === pull.number)?.revision, revision);
  });

  await step('no reader counts as a writer, and what cannot be told names the fix', () =>
    checkAccess(stage, bot),
  );
}

async function checkAccess(stage: Stage, bot: GiteaUser): Promise<void> {
  const { gitea, maintainer } = stage;
  const at = '/repos/shop/site';
  for (const login of ['reader', 'team-reader', 'team-writer']) await gitea.createUser(login);
  await maintainer.api('POST', '/orgs', { username: 'shop' });
  await maintainer.api('POST', '/orgs/shop/repos', { name: 'site', auto_init: true });
  const grant = (login: string, permission: string): Promise<unknown> =>
    maintainer.api('PUT', `${at}/collaborators/${login}`, { permission });
  const addTeam = async (name: string, level: string, member: string): Promise<number> => {
    const units_map = { 'repo.code': level, 'repo.pulls': level };
    const team = { name, permission: 'read', units_map, includes_all_repositories: true };
    const { id } = await maintainer.api<{ id: number }>('POST', '/orgs/shop/teams', team);
    await maintainer.api('PUT', `/teams/${id}/members/${member}`);
    return id;
  };
  const listWriters = async (logins: string[]): Promise<string[]> => {
    const repository = await openAdapter(stage, bot, 'shop/site');
    const answers = await Promise.all(logins.map((login) => repository.hasWriteAccess(login)));
    return logins.filter((_, index) => answers[index]);
  };
  const writers = ['maintainer', 'author', 'team-writer'];
  const everyone = [...writers, 'reader', 'team-reader', 'outsider', 'no-such-account'];

  await grant(bot.login, 'write');
  await grant('author', 'write');
  await grant('reader', 'read');
  const developers = await addTeam('developers', 'write', 'team-writer');
  assert.deepEqual(await listWriters(everyone), writers);

  // Gitea lists this team among the assignees.
  await addTeam('readers', 'read', 'team-reader');
  assert.deepEqual(await listWriters(['reader', 'outsider']), []);
  await assert.rejects(listWriters(['team-reader']), /administrator of the repository.*developers/);

  const getRole = async (login: string): Promise<string> =>
    (await openAdapter(stage, bot, 'shop/site')).getRole(login);
  await assert.rejects(getRole('maintainer'), /Make the bot an administrator/);

  await grant(bot.login, 'admin');
  assert.deepEqual(await Promise.all(writers.map(getRole)), ['admin', 'write', 'write']);
  await maintainer.api('PUT', `/teams/${developers}/members/${bot.login}`);
  assert.deepEqual(await listWriters(everyone), writers);
}

import assert from 'node:assert/strict';
import { toScope } from '../../src/store/keys.js';
import { eventually } from '../../test/support/eventually.js';
import { fault, source } from '../../test/support/planted.js';
import { step } from '../step.js';
import type { PullView } from './pull.js';
import { openPull, REPOSITORY, type Stage, waitForStatus } from './stage.js';

const POLLING = { DIFFJURY_POLL_SECONDS: '1' };

/** Goes by Gitea's own log of requests. It leaves the repository's settings as it found them. */
export async function checkShadow(stage: Stage): Promise<void> {
  const { app, gitea, author, maintainer, clone, bot } = stage;
  const configure = async (text: string): Promise<void> => {
    await clone.git('checkout', '--quiet', 'main');
    await clone.commit('Change the settings', { '.github/diffjury.yml': text });
    await clone.push(maintainer, REPOSITORY);
  };
  const plant = (name: string): Record<string, string> => ({ [`src/${name}.js`]: source(fault({ name })) });
  const waitForRun = async ({ number }: PullView, generation: number, closed = false): Promise<void> => {
    await eventually(`review ${generation} of pull request ${number} is stored`, async () => {
      const known = (await app.store.repositories.all()).find(({ fullName }) => fullName === REPOSITORY);
      const record = known && (await app.store.pulls.load({ scope: toScope(known), pull: number }));
      return (
        record?.run?.generation === generation && record.run.state === 'done' && record.closed === closed
      );
    });
    await app.settle();
  };

  await app.settle();
  await configure('fail_on: major\nshadow: true\n');
  const earlier = (await gitea.listRequests(bot.login)).length;
  const listWrites = async (): Promise<string[]> =>
    (await gitea.listRequests(bot.login))
      .slice(earlier)
      .filter((line) => !/^GET |git-upload-pack$/.test(line));
  const closed = await openPull(stage, author, 'shadow-closed', plant('unseen'));
  const open = await openPull(stage, author, 'shadow-open', plant('hidden'));

  await step('in shadow mode, Gitea logs no write through pushes, commands and a restart', async () => {
    await waitForRun(open, 1);
    await open.comment(maintainer, '/diffjury help');
    await open.comment(maintainer, '/diffjury review');
    await waitForRun(open, 2);
    await waitForRun(closed, 1);
    await maintainer.api('PATCH', closed.path, { state: 'closed' });
    await waitForRun(closed, 1, true);

    await app.processes.at(-1)?.stop();
    await open.comment(maintainer, '/diffjury nonsense');
    await clone.commit('Add another', plant('quiet'));
    await clone.push(author, REPOSITORY);
    await app.serve('all', POLLING);
    await waitForRun(open, 3);
    assert.deepEqual(await listWrites(), []);
  });

  await step(
    'switched off, it posts on the open pull request alone, and answers no old command',
    async () => {
      await configure('fail_on: major\n');
      await closed.comment(maintainer, 'It was not needed after all.');
      await open.comment(maintainer, 'What does the bot say?');
      await waitForStatus(stage, open, 'failure');
      assert.deepEqual(await open.listFaults(), ['hidden', 'quiet']);
      const paths = (await listWrites()).map((line) => line.split(REPOSITORY)[1]?.replace(/\w{40}$/, 'HEAD'));
      const { number } = open;
      assert.deepEqual(paths, [`/issues/${number}/comments`, `/pulls/${number}/reviews`, '/statuses/HEAD']);
    },
  );
}

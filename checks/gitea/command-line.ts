import assert from 'node:assert/strict';
import type { Report } from '../../src/domain/report.js';
import { eventually } from '../../test/support/eventually.js';
import { fault, source } from '../../test/support/planted.js';
import { freePort } from '../../test/support/redis.js';
import { step } from '../step.js';
import { openPull, type Stage } from './stage.js';

/** No service is running. */
export async function checkCommandLine(stage: Stage): Promise<void> {
  const { app, author, bot, maintainer } = stage;
  await step('review ADDRESS --post comments once, and sets no status', async () => {
    const pull = await openPull(stage, author, 'by-address', {
      'src/once.js': source(fault({ name: 'once' })),
    });
    for (const address of [pull.url, `${pull.url}/files`]) {
      const { exitCode, stderr } = await app.run(['review', address, '--post']);
      assert.equal(exitCode, 1, stderr);
      assert.match(stderr, /Posted on maintainer\/project#/);
    }
    assert.deepEqual(await pull.listFaults(), ['once']);
    const summaries = await pull.listSummaries();
    assert.equal(summaries.length, 1);
    assert.doesNotMatch(summaries[0]?.body ?? '', /\/diffjury/);
    assert.equal(await pull.getStatus(), undefined);

    const expired = await app.run(['review', pull.url], { GITEA_TOKEN: bot.token });
    assert.match(expired.stderr, /does not accept GITEA_TOKEN/);
  });

  await step('review ADDRESS reads a pull request that was merged in any way, or closed', async () => {
    for (const ending of ['merge', 'squash', 'rebase', 'closed']) {
      const files = { [`src/${ending}.js`]: source(fault({ name: ending })) };
      const pull = await openPull(stage, author, `ended-by-${ending}`, files);
      const merge = { Do: ending, force_merge: true, delete_branch_after_merge: true };
      const end = (): Promise<unknown> =>
        ending === 'closed'
          ? maintainer.api('PATCH', pull.path, { state: 'closed' })
          : maintainer.api('POST', `${pull.path}/merge`, merge);
      // Gitea refuses a merge until it has looked for conflicts.
      await eventually(`it is ${ending}`, () =>
        end().then(
          () => true,
          () => false,
        ),
      );
      const { stdout, stderr } = await app.run(['review', pull.url, '--format', 'json']);
      assert.match(stdout, new RegExp(`Planted ${ending}`), stderr);
      const reviewed = (JSON.parse(stdout) as Report).files.map(({ path }) => path);
      assert.deepEqual(reviewed, Object.keys(files));
      assert.deepEqual(await pull.listSummaries(), []);
    }
  });

  await step('doctor passes, and names the fix for a token, a scope and an address', async () => {
    const examine = async (settings = {}): Promise<string> =>
      (await app.run(['doctor', '--no-model'], settings)).stdout.replace(/\s+/g, ' ');
    const well = await app.run(['doctor', '--no-model']);
    assert.equal(well.exitCode, 0, well.stdout);
    assert.match(well.stdout, /The token is that of diffjury/);
    assert.match(await examine({ GITEA_TOKEN: bot.token }), /has expired, or was deleted/);
    const { token } = await bot.withToken('narrow', ['write:repository', 'read:issue', 'read:user']);
    assert.match(await examine({ GITEA_TOKEN: token }), /lacks write:issue\./);
    assert.match(await examine({ GITEA_URL: `http://127.0.0.1:${await freePort()}` }), /cannot be reached/);
  });
}

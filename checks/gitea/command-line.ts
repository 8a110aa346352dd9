import assert from 'node:assert/strict';
import { fault, source } from '../../test/support/planted.js';
import { freePort } from '../../test/support/redis.js';
import { step } from '../step.js';
import { openPull, type Stage } from './stage.js';

/** No service is running. */
export async function checkCommandLine(stage: Stage): Promise<void> {
  const { app, author, bot } = stage;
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

  await step('doctor passes, and names the fix for a token, a scope and an address', async () => {
    const examine = async (settings = {}): Promise<string> =>
      (await app.run(['doctor', '--no-model'], settings)).stdout.replace(/\s+/g, ' ');
    const well = await app.run(['doctor', '--no-model']);
    assert.equal(well.exitCode, 0, well.stdout);
    assert.match(well.stdout, /The token is that of diffjury/);
    assert.match(well.stdout, /Webhooks were not checked/);
    assert.match(await examine({ GITEA_TOKEN: bot.token }), /has expired, or was deleted/);
    const { token } = await bot.withToken('narrow', ['write:repository', 'read:issue', 'read:user']);
    assert.match(await examine({ GITEA_TOKEN: token }), /lacks write:issue\./);
    assert.match(await examine({ GITEA_URL: `http://127.0.0.1:${await freePort()}` }), /cannot be reached/);
  });
}

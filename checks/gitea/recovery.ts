import assert from 'node:assert/strict';
import { KEYS } from '../../src/store/keys.js';
import { eventually } from '../../test/support/eventually.js';
import { BOT_SCOPES } from '../../test/support/gitea-deployment.js';
import { fault, findsPlanted, source } from '../../test/support/planted.js';
import { step } from '../step.js';
import type { PullView } from './pull.js';
import { openPull, REPOSITORY, type Stage, waitForStatus } from './stage.js';

const POLLING = { DIFFJURY_POLL_SECONDS: '1' };

/** Leaves a service running that polls. */
export async function checkRecovery(stage: Stage, earlier: PullView): Promise<void> {
  const { app, author, maintainer, outsider, clone, bot, webhook } = stage;
  app.model.calls = [];
  app.model.script = () => new Promise(() => undefined);
  const pull = await openPull(stage, author, 'crash', { 'src/crash.js': source(fault({ name: 'first' })) });

  await step('after kill -9 in mid-review, the review is finished once', async () => {
    await eventually('a model is asked', () => app.model.calls.length > 0);
    await waitUntilPending(pull);
    await app.processes.at(-1)?.stop('SIGKILL');
    // What a request that is cut off leaves behind.
    const body = 'Planted first\n\n<!-- diffjury:v1 findings=00000000 -->';
    const comments = [{ path: 'src/crash.js', new_position: 1, body }];
    await bot.api('POST', `${pull.path}/reviews`, { event: 'PENDING', body: 'unsent', comments });
    app.model.script = findsPlanted;
    // The first service took these for the hour of its own period.
    await app.store.redis.del(KEYS.lease('poll'), KEYS.lease('catch up'));
    await app.serve('all', POLLING);
    await waitForStatus(stage, pull, 'failure');
    assert.deepEqual(await pull.listFaults(), ['first']);
    assert.equal((await pull.listSummaries()).length, 1);
  });

  await step(
    "a maintainer's 👎 dismisses a finding and opens the gate, and an outsider's 👍 is not counted",
    async () => {
      const leak = await earlier.getFault('leak');
      await earlier.react(maintainer, leak, '-1');
      await earlier.react(outsider, leak, '+1');
      await waitForStatus(stage, earlier, 'success');
      assert.match((await earlier.getFault('leak')).body, /says `maintainer`/);
    },
  );

  await step('a push and a command whose webhooks are lost are found by polling', async () => {
    await maintainer.api('PATCH', webhook, { active: false });
    await clone.commit('Mend one, add one', {
      'src/crash.js': 'export {};\n',
      'src/next.js': source(fault({ name: 'second' })),
    });
    await clone.push(author, REPOSITORY);
    await waitForStatus(stage, pull, 'failure');
    assert.deepEqual(await pull.listFaults(), ['first', 'second']);
    assert.match((await pull.getFault('first')).body, /Fixed/);
    await pull.reply(maintainer, await pull.getFault('second'), '/diffjury ignore');
    await waitForStatus(stage, pull, 'success');
  });

  await step('a token that has expired is named in the log, and with a new one nothing is lost', async () => {
    await bot.revokeToken('service');
    const command = await pull.comment(maintainer, '/diffjury help');
    const service = app.processes.at(-1);
    const complaint = /does not accept GITEA_TOKEN.*Generate a new one/;
    await eventually('the log says so', () => service?.lines.some((line) => complaint.test(line)) ?? false);
    assert.ok(!service?.lines.some((line) => line.includes(bot.token)));
    await service?.stop();

    app.settings.GITEA_TOKEN = (await bot.withToken('renewed', BOT_SCOPES)).token;
    await app.serve('all', POLLING);
    await eventually('it is acknowledged', async () => (await pull.listReactions(command)).includes('+1'));
    await app.settle();
    assert.equal((await pull.listComments()).filter(({ body }) => body.includes('Show this list')).length, 1);
  });
}

function waitUntilPending(pull: PullView): Promise<void> {
  return eventually('the status is pending', async () => (await pull.getStatus())?.status === 'pending');
}

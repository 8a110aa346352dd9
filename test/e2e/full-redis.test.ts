import { expect, test } from '@jest/globals';
import { eventually } from '../support/eventually.js';
import { fault, filler, findsPlanted, source } from '../support/planted.js';
import { checkOf, GATED, threadsOf, useDeployment, verdictOf } from './rig.js';

const rig = useDeployment();

test('a full Redis is not ready, and once it has room nothing is lost or paid for twice', async () => {
  const { github, model, store, processes } = rig.app;
  const askReady = async (): Promise<string> => {
    const response = await fetch(`${processes[0]?.url}/readyz`);
    return `${response.status} ${await response.text()}`;
  };
  const hasLogged = (text: string): boolean => processes[0]?.lines.join().includes(text) ?? false;
  const files = { 'cart.js': source(filler(2, 'cart'), fault({ name: 'cart' })) };
  const open = async (): ReturnType<typeof rig.reviewed> =>
    (await rig.app.newRepository(GATED)).openPull({ files });
  const [underWay, refused] = [await open(), await open()];

  // Redis fills while the first answer is on its way.
  let filling: Promise<unknown> | undefined;
  model.script = async (call) => {
    await (filling ??= store.redis.config('SET', 'maxmemory', 1));
    return findsPlanted(call);
  };
  await github.deliver(underWay.event('opened'));
  await eventually('the log says so', () => hasLogged('Redis takes no writes'));
  expect(await askReady()).toMatch(/^503 Redis is full/);
  expect(await github.deliver(refused.event('opened'))).toBe(500);

  await store.redis.config('SET', 'maxmemory', 0);
  await eventually('both are reviewed', () =>
    [underWay, refused].every((pull) => checkOf(pull) === 'failure'),
  );
  await rig.app.settle();
  expect(await askReady()).toBe('200 ready\n');
  for (const pull of [underWay, refused]) {
    expect(verdictOf(pull)).not.toMatch(/partial|failed/);
    expect(threadsOf(pull)).toHaveLength(1);
  }
  expect(model.calls.filter(({ role }) => role === 'correctness')).toHaveLength(2);
  expect((await rig.app.run(['data', 'import', 'any.jsonl'])).stderr).toContain(
    'Stop every `diffjury serve`',
  );
});

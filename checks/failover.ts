// Switches a real Redis primary and its replica in mid-review, behind one address that wants TLS and SNI.
import '../test/stand-ins/loopback-only.js';
import assert from 'node:assert/strict';
import { Redis } from 'ioredis';
import { groupBy } from '../src/domain/collections.js';
import type { StandInPull } from '../test/stand-ins/github/index.js';
import { Deployment } from '../test/support/deployment.js';
import { eventually } from '../test/support/eventually.js';
import { fault, filler, findsPlanted, source } from '../test/support/planted.js';
import { startTestRedis, type TestRedis } from '../test/support/redis.js';
import { judge } from './faults/verdict.js';
import { step } from './step.js';
import { createAuthority, TlsFront } from './tls-front.js';

const GATE = { '.github/diffjury.yml': 'fail_on: major\n' };
const PULLS = 3;
const SETTLING_MS = 120_000;

interface Node {
  server: TestRedis;
  client: Redis;
}

const app = await Deployment.create({ operator: { calls: { max_in_flight: 32 } } });
const spare = await startTestRedis();
const toNode = (server: TestRedis): Node => ({
  server,
  client: new Redis(server.url, { maxRetriesPerRequest: null }).on('error', () => undefined),
});
let [primary, replica] = [toNode(app.redis), toNode(spare)];
const authority = await createAuthority(app.dataDir);
const address = await TlsFront.start(
  authority,
  app.redis.url,
  ({ servername }) => servername === 'localhost',
);

async function waitForRole({ client }: Node, pattern: RegExp): Promise<void> {
  await eventually(
    `${pattern} holds`,
    async () => pattern.test(await client.info('replication')),
    SETTLING_MS,
  );
}

async function replicate(): Promise<void> {
  await replica.server.start();
  await primary.client.config('SET', 'repl-diskless-sync-delay', '0');
  await replica.client.replicaof('127.0.0.1', new URL(primary.server.url).port);
  await waitForRole(replica, /master_link_status:up/);
  await waitForRole(primary, /state=online/);
}

/** The old primary becomes the replica, and keeps its connections. */
async function switchOver(): Promise<void> {
  await primary.client.call('FAILOVER');
  await waitForRole(primary, /role:slave[^]*master_failover_state:no-failover/);
}

/** Replication is asynchronous, so the primary's last writes are let through before it is lost. */
async function losePrimary(): Promise<void> {
  await primary.client.call('CLIENT', 'PAUSE', SETTLING_MS, 'WRITE');
  const readOffset = async ({ client }: Node): Promise<string | undefined> =>
    /master_repl_offset:(\d+)/.exec(await client.info('replication'))?.[1];
  await eventually(
    'the replica has all',
    async () => (await readOffset(primary)) === (await readOffset(replica)),
  );
  await primary.server.kill();
  await replica.client.replicaof('NO', 'ONE');
}

async function announce(name: string): Promise<StandInPull> {
  const repository = await app.newRepository(GATE);
  const pull = await repository.openPull({
    files: { [`${name}.js`]: source(filler(3, name), fault({ name })) },
  });
  assert.equal(await app.github.deliver(pull.event('opened')), 200, 'the webhook is taken');
  return pull;
}

/** Holds the model's answers back until the primary is another, and then announces one more pull request. */
async function reviewAcross(label: string, failOver: () => Promise<void>): Promise<void> {
  await replicate();
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  Object.assign(app.model, { calls: [] }).script = (call) => released.then(() => findsPlanted(call));
  const names = Array.from({ length: PULLS }, (_, index) => `${label}${index}`);
  const pulls = new Map<string, StandInPull>();
  for (const name of names) pulls.set(name, await announce(name));
  await eventually('each is with the model', () =>
    names.every((name) => app.model.calls.some(({ text }) => text.includes(`fault('${name}'`))),
  );

  await failOver();
  [primary, replica] = [replica, primary];
  address.target = primary.server.url;
  release();
  // A connection that has not noticed yet takes a webhook only if the old primary can still say what it is.
  if (label !== 'switched') await eventually('it is ready', isReady, SETTLING_MS);
  pulls.set(`${label}Late`, await announce(`${label}Late`));

  const judgeAll = (): string[] =>
    [...pulls]
      .map(([name, pull]) =>
        judge({ pull, heads: [{ sha: pull.head, faults: [name], isUnreadable: false }] }),
      )
      .flatMap(({ verdict, detail }) => (verdict === 'right' ? [] : `${verdict}: ${detail}`));
  await eventually('all are reviewed', () => judgeAll().length === 0, SETTLING_MS).catch(() => undefined);
  await replicate();
  await app.settle(SETTLING_MS);
  assert.deepEqual(judgeAll(), []);
  const asked = groupBy(app.model.calls, ({ role, text }) => role + text);
  const repeated = [...asked.values()].filter((calls) => calls.length > 1).map(([{ role }]) => role);
  assert.deepEqual(repeated, [], 'no model call is made twice');
}

async function isReady(): Promise<boolean> {
  return (await fetch(`${app.processes[0]?.url}/readyz`)).ok;
}

async function expectRefusal(url: string, cause: RegExp): Promise<void> {
  const { exitCode, stdout } = await app.run(['doctor', '--no-model'], { REDIS_URL: url });
  assert.match(stdout, cause);
  assert.equal(exitCode, 2);
}

try {
  Object.assign(app.settings, { REDIS_URL: address.url, NODE_EXTRA_CA_CERTS: authority.path });
  await app.serve('web');
  await app.serve('worker');
  await step('a planned switch loses and doubles nothing', () => reviewAcross('switched', switchOver));
  await step('nor does a primary that is killed', () => reviewAcross('killed', losePrimary));
  await step('nor one that falls silent', () =>
    reviewAcross('silent', async () => {
      address.silence();
      await losePrimary();
    }),
  );
  await step('every connection named its server', async () => assert.equal(address.refused, 0));
  await step('doctor refuses the replica', () =>
    expectRefusal(replica.server.url, /fail +This Redis is a replica/),
  );
} catch (error) {
  console.log(app.processes.flatMap(({ lines }) => lines.slice(-20)).join('\n'));
  throw error;
} finally {
  await Promise.all(app.processes.map((service) => service.stop('SIGKILL')));
  for (const { client } of [primary, replica]) client.disconnect();
  await Promise.all([app.stop(), spare.stop()]);
}

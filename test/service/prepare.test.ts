import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Redis } from 'ioredis';
import { pino } from 'pino';
import { DEFAULT_OPERATOR_CONFIG } from '../../src/config/operator.js';
import { recordFailure } from '../../src/pull/record-review.js';
import { blankRecord, followPull } from '../../src/pull/runs.js';
import type { JobContext } from '../../src/service/context.js';
import { runPrepareJob } from '../../src/service/jobs/prepare.js';
import { Queues } from '../../src/service/queues.js';
import { toScope } from '../../src/store/keys.js';
import { Store } from '../../src/store/store.js';
import { MemoryHost } from '../stand-ins/memory-host.js';
import { startTestRedis, type TestRedis } from '../support/redis.js';

let server: TestRedis;
let store: Store;
let queues: Queues;
beforeAll(async () => {
  server = await startTestRedis();
  store = new Store(new Redis(server.url, { maxRetriesPerRequest: null }));
  queues = new Queues(store.redis);
});
afterAll(async () => {
  await queues.close();
  store.redis.disconnect();
  await server.stop();
});

test('a worker that is held up until another has reviewed a newer head does not go back to the old one', async () => {
  const host = new MemoryHost({ without: ['listUserComments'] });
  const pull = host.openPull({ files: { 'a.js': 'one();\n' } });
  const key = { scope: toScope(host.facts), pull: pull.facts.number };
  await store.repositories.add(host.facts);
  const beOvertaken = async (): Promise<void> => {
    pull.push({ 'a.js': 'two();\n' });
    await store.pulls.change(
      key,
      (record) => {
        followPull(record, pull.facts, Date.now());
        recordFailure(record, 'of no matter here');
      },
      blankRecord(),
    );
  };
  const context = {
    store,
    queues,
    hosts: [host],
    settings: { operator: DEFAULT_OPERATOR_CONFIG },
    engine: {},
    log: pino({ level: 'silent' }),
    origin: { at: Date.now() },
    failures: 0,
    stalls: 0,
    confirmLock: beOvertaken,
  };

  await runPrepareJob(context as unknown as JobContext, { key });
  expect((await store.pulls.load(key))?.run).toMatchObject({ head: pull.facts.head, generation: 1 });
});

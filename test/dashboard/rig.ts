import { afterAll, beforeAll, beforeEach } from '@jest/globals';
import { Redis } from 'ioredis';
import { pino } from 'pino';
import { inventDetails, inventPull } from '../../bench/invented-pull.js';
import { DEFAULT_OPERATOR_CONFIG } from '../../src/config/operator.js';
import { createDashboard } from '../../src/dashboard/dashboard.js';
import type { Service } from '../../src/service/context.js';
import { Queues } from '../../src/service/queues.js';
import type { ReviewRow } from '../../src/store/history.js';
import { KEYS, type Scope } from '../../src/store/keys.js';
import { RepositorySpace } from '../../src/store/repository-space.js';
import { Store } from '../../src/store/store.js';
import { listen } from '../stand-ins/listen.js';
import { Operator, TOKEN } from '../support/operator.js';
import { startTestRedis } from '../support/redis.js';

export interface Rig {
  store: Store;
  queues: Queues;
  operator: Operator;
  origin: string;
  /** Stores a review as a worker does. */
  finish(scope: Scope, fields: Partial<ReviewRow>): Promise<void>;
}

/** A dashboard in this process, on a Redis that is empty at the start of each test. */
export function useDashboard(): Rig {
  const closers: (() => unknown)[] = [];
  const rig = {
    async finish(scope, fields) {
      const pull = inventPull(0, fields.pull ?? 1, Date.now());
      const row = { ...(pull.rows[2] as ReviewRow), status: 'complete' as const, ...fields };
      const writes = rig.store.history(scope).writesFor(row, { notes: [], ...inventDetails(pull, row) });
      await new RepositorySpace(rig.store.redis, scope).write(writes);
    },
  } as Rig;
  beforeAll(async () => {
    const server = await startTestRedis();
    const redis = new Redis(server.url, { maxRetriesPerRequest: null });
    [rig.store, rig.queues] = [new Store(redis), new Queues(redis)];
    const settings = { operator: DEFAULT_OPERATOR_CONFIG };
    const service = { store: rig.store, queues: rig.queues, settings, log: pino({ enabled: false }) };
    const dashboard = createDashboard(service as unknown as Service, TOKEN);
    const listener = await listen((request) => dashboard.fetch(request, { incoming: { socket: {} } }));
    rig.origin = listener.origin;
    closers.push(
      () => listener.close(),
      () => rig.queues.close(),
      () => redis.disconnect(),
      () => server.stop(),
    );
  });
  beforeEach(async () => {
    await rig.store.redis.multi().flushall().set(KEYS.counted, Date.now()).exec();
    rig.operator = await Operator.signIn(rig.origin);
  });
  afterAll(async () => {
    for (const close of closers) await close();
  });
  return rig;
}

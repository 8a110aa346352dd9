import { sum } from '../../domain/collections.js';
import { checkTotals, keepTotals } from '../../store/daily/rebuild.js';
import { SAMPLE_MS } from '../../store/queue-depth.js';
import { secondsFor } from '../../store/retention.js';
import type { Service, WorkerContext } from '../context.js';
import { QUEUE_NAMES } from '../queues.js';
import { pollUpdatedPulls, requestRedeliveries } from './missed-webhooks.js';
import { pollReactions } from './poll-reactions.js';
import type { Routine } from './schedule.js';
import { sweep } from './sweep.js';

const MINUTE = 60_000;

export function listWorkerRoutines(context: WorkerContext): Routine[] {
  const { store, queues, gitCache, settings } = context;
  const isWanted = async (scope: string): Promise<boolean> =>
    (await store.repositories.get(scope)) !== undefined;
  const sample = async (): Promise<void> =>
    store.queueDepth.record(sum(await Promise.all(QUEUE_NAMES.map((name) => queues.countJobs(name)))));
  const trim = async (): Promise<void> => {
    await store.trim();
    await checkTotals(store.redis);
    for (const queue of Object.values(queues.all))
      await queue.clean(secondsFor('failedJobs') * 1000, 0, 'failed');
  };
  return [
    { name: 'poll', everyMs: settings.pollMs, shared: true, work: () => pollReactions(context) },
    { name: 'catch up', everyMs: settings.pollMs, shared: true, work: () => pollUpdatedPulls(context) },
    { name: 'sweep', everyMs: 5000, shared: true, work: () => sweep(context) },
    { name: 'sample', everyMs: SAMPLE_MS, shared: true, work: sample },
    createCountingRoutine(context),
    { name: 'trim', everyMs: 6 * 60 * MINUTE, shared: true, work: trim },
    {
      name: 'git cache',
      everyMs: MINUTE,
      shared: false,
      work: () => gitCache.trim(isWanted, settings.operator.git_cache_mb),
    },
  ];
}

/** `recover` is the web role's, and not shared, because deliveries are worth asking for as soon as one can be taken. */
export function listWebRoutines(service: Service): Routine[] {
  return [
    { name: 'recover', everyMs: 5 * MINUTE, shared: false, work: () => requestRedeliveries(service) },
    createCountingRoutine(service),
  ];
}

/** Either role keeps the daily totals up, so that a page has little left to count. */
function createCountingRoutine({ store }: Service): Routine {
  return { name: 'count', everyMs: 10_000, shared: true, work: () => keepTotals(store.redis) };
}

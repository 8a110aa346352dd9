import { isRunning, type PullRecord } from '../../pull/record.js';
import type { PullKey } from '../../store/keys.js';
import { SETTLING_MS } from '../../store/pulls.js';
import type { Service } from '../context.js';
import { failRun } from '../end-run.js';

const MOST_IN_A_ROUND = 500;
/** Past its deadline, a review's jobs have this long to end by themselves. */
const GRACE_MS = 60_000;

/** Finds work that is owed and has no job, as happens when a process dies between two writes. */
export async function sweep(service: Service): Promise<void> {
  const { store } = service;
  for (const key of await store.unsettled.due(MOST_IN_A_ROUND)) {
    await store.unsettled.putOff(key, SETTLING_MS);
    const record = await store.pulls.load(key);
    await (record ? nudge(service, key, record) : store.unsettled.drop(key));
  }
}

async function nudge(service: Service, key: PullKey, record: PullRecord): Promise<void> {
  const { queues } = service;
  const { run, request, published, changes, rewrites } = record;
  const origin = { at: Date.now() };
  if (published !== changes || rewrites) await queues.publish(key, origin);
  if (request) await queues.prepare(key, origin);
  if (!run || !isRunning(record)) return;

  const review = { ...key, generation: run.generation };
  const failure = await queues.findFailure(review);
  if (failure !== undefined) await failRun(service, review, origin, failure);
  else if ((await queues.getState(review)) === 'unknown') await queues.prepare(key, origin);
  else if (Date.now() > (run.deadline ?? Infinity) + GRACE_MS) await queues.cutShort(review, origin);
}

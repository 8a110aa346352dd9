import { isRunning, type PullRecord } from '../pull/record.js';
import { blankRecord, requestRun } from '../pull/runs.js';
import type { PullKey, ReviewKey } from '../store/keys.js';
import type { Service } from './context.js';
import type { Origin } from './queues.js';

/**
 * Asks for a review to follow the one of this generation. Asking twice counts once, and it does nothing once the
 * pull request is closed, or another review has been asked for.
 */
export async function requestReviewAfter(
  { store, queues }: Pick<Service, 'store' | 'queues'>,
  { generation, ...key }: ReviewKey,
): Promise<void> {
  const record = await store.pulls.note(key, (each) => {
    if (canReviewAgain(each, generation)) requestRun(each, `after ${generation}`, { full: false });
  });
  if (record?.request) await queues.prepare(key, { at: Date.now() });
}

export function canReviewAgain(record: PullRecord, generation: number): boolean {
  return !record.closed && !record.request && !isRunning(record) && record.run?.generation === generation;
}

/** Has a pull request's present head reviewed again. `id` names the request, so that it counts once. */
export async function requestReview(
  { store, queues }: Pick<Service, 'store' | 'queues'>,
  key: PullKey,
  id: string,
  origin: Origin,
): Promise<void> {
  await store.pulls.note(key, (record) => requestRun(record, id, { full: false }), blankRecord());
  await queues.prepare(key, origin);
}

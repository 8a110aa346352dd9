import { blankRecord, requestRun } from '../pull/runs.js';
import type { PullKey } from '../store/keys.js';
import type { Service } from './context.js';
import type { Origin } from './queues.js';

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

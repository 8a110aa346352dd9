import { groupFindings } from '../domain/groups.js';
import type { Review } from '../domain/report.js';
import { sumUsage } from '../domain/trace.js';
import { isRefusal } from '../pull/publish/refusals.js';
import { isRunning, type PullRecord } from '../pull/record.js';
import { recordFailure } from '../pull/record-review.js';
import { ensureRules } from '../pull/settings.js';
import type { ReviewRow } from '../store/history.js';
import type { ReviewKey } from '../store/keys.js';
import type { Service } from './context.js';
import { openPull } from './hosts.js';
import type { Origin } from './queues.js';

/** Stores a run's result and its line of history in one write, unless it was overtaken, and has it published. */
export async function endRun(
  { store, queues, metrics, log }: Service,
  key: ReviewKey,
  origin: Origin,
  recordResult: (record: PullRecord) => Review,
): Promise<void> {
  let stored: { review: Review; ms: number } | undefined;
  await store.pulls.change(key, (record, writes) => {
    if (!isRunning(record, key.generation)) return;
    const review = recordResult(record);
    const { status, head, usage } = review;
    const { pull, generation } = key;
    const ms = record.outcome?.ms ?? 0;
    const findings = groupFindings(review.findings).length;
    const row = { pull, generation, title: record.title, at: Date.now(), ms, findings, status, head, usage };
    writes.push(...store.history(key.scope).writesFor({ ...row, priced: sumPriced(review) }, review));
    stored = { review, ms };
  });
  await queues.publish(key, origin);
  if (!stored) return;
  const { review, ms } = stored;
  metrics.countReview(review, ms);
  log.info({ status: review.status, findings: review.findings.length, ms, ...review.usage }, 'reviewed');
}

/** What is known of the cost of a review that called a model with no price. */
function sumPriced({ usage, trace }: Review): ReviewRow['priced'] {
  if (usage.cost_usd !== null) return undefined;
  const known = sumUsage(trace.filter(({ usd }) => typeof usd === 'number'));
  return { usd: known.cost_usd ?? 0, tokens: known.input_tokens + known.output_tokens };
}

export async function failRun(
  service: Service,
  key: ReviewKey,
  origin: Origin,
  cause: string,
): Promise<void> {
  const known = await service.store.repositories.get(key.scope);
  try {
    if (known) await ensureRules(openPull(service, known, key.pull));
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return abandonRun(service, key, origin, cause);
  }
  await endRun(service, key, origin, (record) => recordFailure(record, cause));
  await clearBlackboard(service, key);
}

/** Fails a run whose gate cannot be read. Its check is cancelled, since a neutral one would open that gate. */
export async function abandonRun(
  service: Service,
  key: ReviewKey,
  origin: Origin,
  cause: string,
): Promise<void> {
  await endRun(service, key, origin, (record) => {
    const review = recordFailure(record, cause);
    if (record.run) Object.assign(record.run, { state: 'cancelled', reason: 'the host refused a request' });
    return review;
  });
  await clearBlackboard(service, key);
}

export async function clearBlackboard({ store }: Service, key: ReviewKey): Promise<void> {
  await Promise.all([store.blackboard(key).wipe(), store.backlog.leave(key)]);
}

import { readSpentByRepository } from '../store/ledger.js';
import type { Scope } from '../store/keys.js';
import type { Service } from './context.js';

const WARNING_SHARE = 0.8;

/** Once most of a repository's month is spent, says so in the log and a metric, and gives a review's notice of it. */
export async function warnOfBudget(
  { settings, store, metrics, log }: Service,
  scope: Scope,
): Promise<string[]> {
  const limit = settings.operator.budget.usd_per_repository_month;
  if (limit === undefined) return [];
  const { usd: spent } = await readSpentByRepository(store.redis, scope);
  if (spent < limit * WARNING_SHARE) return [];
  log.warn({ spent, limit }, "the repository has spent 80% or more of this month's budget");
  metrics.countBudgetWarning();
  const share = limit > 0 ? Math.floor((100 * spent) / limit) : 100;
  return [
    `This repository has spent ${share}% of this month's budget (usd_per_repository_month: $${limit}). Once it is used up, only the analyzers run until the next month, unless the operator raises it.`,
  ];
}

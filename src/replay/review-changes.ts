import type { Spend } from '../domain/budget.js';
import { runInParallel } from '../eval/in-parallel.js';
import { CappedLedger, openCap } from './cap.js';
import type { Commit } from './history.js';
import type { ChangeReview } from './result.js';
import { reviewChange, type ReviewSetup, toEmptyReview } from './review-change.js';
import type { SavedReviews } from './saved-reviews.js';

export interface Schedule {
  /** The most that this run may spend. */
  cap: Spend;
  /** How many reviews run at once. */
  jobs: number;
  saved: SavedReviews;
  signal: AbortSignal;
  onReview(change: Commit, review: ChangeReview): void;
}

const MOST_FAILURES_IN_A_ROW = 5;
export const CAP_REACHED = 'The cap was reached.';
const KEEPS_FAILING = `The replay stopped after ${MOST_FAILURES_IN_A_ROW} reviews in a row had failed.`;

/** Gives each change an outcome, by its commit. Reviews are saved one by one, so an interruption loses little. */
export async function reviewChanges(
  setup: ReviewSetup,
  changes: readonly Commit[],
  schedule: Schedule,
): Promise<Map<string, ChangeReview>> {
  const { budget } = setup.engine;
  const cap = openCap(schedule.cap, budget);
  const reviews = new Map<string, ChangeReview>();
  let failures = 0;
  let stopped: string | undefined;

  await runInParallel(changes, schedule, async (change, signal) => {
    if (stopped) return void reviews.set(change.sha, toEmptyReview('skipped', stopped));
    const ledger = new CappedLedger(budget, cap);
    const { review, isFinal } = await reviewChange(setup, change, { signal, ledger });
    if (ledger.isCutShort) {
      // Half a review would count as a miss.
      stopped = CAP_REACHED;
      return void reviews.set(change.sha, { ...toEmptyReview('skipped', stopped), usage: review.usage });
    }
    if (isFinal) schedule.saved.save(change.sha, review);
    failures = review.status === 'failed' ? failures + 1 : 0;
    if (failures >= MOST_FAILURES_IN_A_ROW) stopped ??= KEEPS_FAILING;
    reviews.set(change.sha, review);
    schedule.onReview(change, review);
  });
  return reviews;
}

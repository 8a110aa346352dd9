import { NO_EARLIER_REVIEWS } from '../../domain/editing.js';
import { recallEarlierReviews } from '../../domain/tracking.js';
import { recordReview } from '../../pull/record-review.js';
import { aggregate } from '../../review/aggregate/aggregate.js';
import { warnOfBudget } from '../budget-warning.js';
import type { JobContext } from '../context.js';
import { clearBlackboard, endRun } from '../end-run.js';
import type { Jobs } from '../queues.js';
import { withReview } from '../review-setup.js';

/** Turns what is on the blackboard into the pull request's latest review. */
export async function runAggregateJob(context: JobContext, { key }: Jobs['aggregate']): Promise<void> {
  const { store, queues, reviews, tracer, metrics, origin } = context;
  await withReview(context, key, async ({ brief: { plan, assignment }, workspace }, run) => {
    const [results, before] = await Promise.all([store.blackboard(key).results(plan), store.pulls.load(key)]);
    const earlier = before ? recallEarlierReviews(before) : NO_EARLIER_REVIEWS;
    const review = await aggregate(workspace, plan, results, run, earlier);
    review.notices.push(...(await warnOfBudget(context, key.scope)));
    const taskIds = new Set(plan.tasks.map(({ id }) => id));
    const ownCalls = review.trace.filter(({ job }) => !taskIds.has(job));
    tracer.record(origin.traceparent, ownCalls);
    metrics.countCalls(ownCalls);

    const { reviewers } = workspace;
    const { files } = workspace.whole;
    const finished = { review, files, reviewers, awaitsMaintainer: assignment.modelsWithheld !== undefined };
    const memory = await store.learning(key.scope).memory();
    await endRun(context, key, origin, (record) =>
      recordReview(record, finished, { pull: key.pull, memory }),
    );
  });
  // An earlier attempt may have died between storing the review and having it published.
  if (context.failures + context.stalls > 0) await queues.publish(key, origin);
  await Promise.all([clearBlackboard(context, key), reviews.release(key)]);
}

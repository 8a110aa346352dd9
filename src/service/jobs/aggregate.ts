import { NO_EARLIER_REVIEWS } from '../../domain/editing.js';
import type { Finding } from '../../domain/finding.js';
import { recallEarlierReviews } from '../../domain/tracking.js';
import { absorbReview } from '../../feedback/absorb.js';
import { aggregate } from '../../review/aggregate/aggregate.js';
import { withhold } from '../../review/passes/pass.js';
import { clearAway, concludeRun } from '../conclude.js';
import type { JobContext } from '../context.js';
import type { Jobs } from '../queues.js';
import { withReview } from '../reading.js';

const HELD_BACK = 'the team keeps rejecting this rule';

/** Turns what is on the blackboard into the pull request's latest review. */
export async function gather(context: JobContext, { key }: Jobs['aggregate']): Promise<void> {
  const { store, queues, reviews, tracer, metrics, origin } = context;
  await withReview(context, key, async ({ brief: { plan, assignment }, workspace }, run) => {
    const [results, before] = await Promise.all([store.blackboard(key).results(plan), store.pulls.load(key)]);
    const earlier = before ? recallEarlierReviews(before) : NO_EARLIER_REVIEWS;
    const review = await aggregate(workspace, plan, results, run, earlier);
    const taskIds = new Set(plan.tasks.map(({ id }) => id));
    const ownCalls = review.trace.filter(({ job }) => !taskIds.has(job));
    tracer.record(origin.traceparent, ownCalls);
    metrics.countCalls(ownCalls);

    const promptVersions = new Map(workspace.reviewers.map(({ name, version }) => [name, version]));
    const reading = { review, files: workspace.files, promptVersions, at: new Date().toISOString() };
    const memory = await store.learning(key.scope).memory();
    const awaitsMaintainer = assignment.modelsWithheld !== undefined;
    await concludeRun(context, key, origin, (record, _run, ms) => {
      const heldBack = absorbReview(record, reading, { pull: key.pull, memory, awaitsMaintainer, ms });
      const isHeld = ({ id }: Finding): boolean => heldBack.some((finding) => finding.id === id);
      const held = [...review.findings, ...review.notes].filter(isHeld);
      return {
        ...review,
        findings: review.findings.filter((finding) => !isHeld(finding)),
        notes: review.notes.filter((note) => !isHeld(note)),
        withheld: [...review.withheld, ...held.map((finding) => withhold(finding, HELD_BACK))],
      };
    });
  });
  // An earlier attempt may have died between storing the review and having it published.
  if (context.failures + context.stalls > 0) await queues.publish(key, origin);
  await Promise.all([clearAway(context, key), reviews.release(key)]);
}

import type { Gate } from '../api/gate.js';
import { type Context, EXIT, GATE_EXIT, logTo } from '../cli/context.js';
import { messageOf, Refused, UsageError } from '../domain/errors.js';
import { gateObjections } from '../domain/gate.js';
import { toReport } from '../domain/groups.js';
import { recallEarlierReviews } from '../domain/tracking.js';
import { reasonToSkip } from '../hosts/pull-request.js';
import { prose } from '../render/markdown.js';
import { verdictOf } from '../render/phrases.js';
import { summaryOf } from '../render/summary.js';
import { createEngine } from '../review/create-engine.js';
import { Conversation } from '../ci/conversation.js';
import { type HostedChange, withHostedChange } from '../ci/hosted-change.js';
import { reviewHostedChange } from '../ci/hosted-review.js';
import { standingGate, standingReview } from '../ci/standing.js';
import { type Job, readJob } from './job.js';
import { annotateFindings, saveReport } from './results.js';
import { Runner } from './runner.js';

/** A step's summary may have 1 MiB, and a character takes up to three bytes. */
const JOB_SUMMARY_ROOM = 340_000;
const OUTSIDER =
  'No model read this change, because it comes from a fork by someone with no write access. A maintainer can re-run the job for the full review.';
const READ_ONLY =
  'This run has a read-only token, so the review is in the annotations and the job summary, and not in comments.';

type Verdict = Pick<Gate, 'result' | 'objections'>;

/** Never rejects: whatever goes wrong becomes an annotation and an exit code. */
export async function runAction(context: Context): Promise<number> {
  const runner = new Runner(context);
  try {
    const job = readJob(context.env);
    const { result, objections } = await withHostedChange({ ...job, signal: context.signal }, (change) => {
      const reason = job.isRerun ? undefined : reasonToSkip(change.pull, change.config);
      return reason ? skip(change, reason, runner) : review(change, job, runner, context);
    });
    runner.setOutputs({ gate: result });
    if (result === 'failed') runner.annotate('error', `The gate failed: ${objections.join('; ')}.`);
    if (result === 'incomplete')
      runner.annotate('error', 'The review is incomplete. The job summary says what was left out, and why.');
    return GATE_EXIT[result];
  } catch (error) {
    if (context.signal.aborted) return EXIT.interrupted;
    runner.annotate('error', messageOf(error));
    return error instanceof UsageError ? EXIT.badUsage : EXIT.incomplete;
  }
}

/** Findings of earlier commits still hold a gate shut. */
async function skip(change: HostedChange, reason: string, runner: Runner): Promise<Verdict> {
  const message = `This commit was not reviewed: ${reason}. Re-run the job to have it reviewed.`;
  runner.annotate('notice', message);
  runner.addSummary(prose(message));
  runner.setOutputs({ status: 'skipped', posted: false });
  const tracking = await (await Conversation.open(change)).recall();
  const objections = gateObjections(tracking, change.pull.head);
  return { result: objections.length > 0 ? 'failed' : 'passed', objections };
}

async function review(change: HostedChange, job: Job, runner: Runner, context: Context): Promise<Verdict> {
  const { settings, sarif, env } = job;
  const conversation = await Conversation.open(change);
  const waits =
    change.isByOutsider && settings.endpoint && settings.operator.outsiders === 'analyzers' && !job.isRerun;
  const earlier = recallEarlierReviews(await conversation.recall());
  const engine = await createEngine(settings, env, logTo(context.stderr));
  const latest = await reviewHostedChange(change, engine, {
    sarif,
    earlier,
    modelsWithheld: waits ? OUTSIDER : undefined,
  }).finally(() => engine.close());
  const tracking = await conversation.recall(latest);
  const standing = { review: standingReview(latest.review, tracking), files: latest.files };

  const report = toReport(standing.review);
  context.stdout.write(`diffjury: ${verdictOf(report, report.findings)}\n`);
  runner.setOutputs(saveReport(standing, env));
  if (tracking.outcome)
    runner.addSummary(summaryOf(tracking, tracking.outcome, conversation.dialect, JOB_SUMMARY_ROOM));

  const posting = await conversation.publish(tracking).catch((error: unknown) => {
    if (error instanceof Refused) return error;
    throw error;
  });
  if (posting instanceof Refused) {
    if (job.isRestricted) runner.annotate('notice', READ_ONLY);
    else runner.annotate('warning', posting.message);
    annotateFindings(runner, standing);
  } else if (!posting) {
    runner.annotate('notice', 'Not posted: the pull request has a newer commit, or was closed.');
  }
  runner.setOutputs({ posted: posting === true });
  return standingGate(standing.review, tracking);
}

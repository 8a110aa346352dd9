import { type PullOutcome, reviewPull } from '../api/pull-review.js';
import { type Context, EXIT, GATE_EXIT, logTo } from '../cli/context.js';
import { describeError, Refused, UsageError } from '../domain/errors.js';
import { toReport } from '../domain/groups.js';
import { forLog } from '../render/log.js';
import { prose } from '../render/markdown.js';
import { describeVerdict } from '../render/phrases.js';
import { createEngine } from '../review/create-engine.js';
import { type Job, readJob } from './job.js';
import { annotateFindings, saveReport } from './results.js';
import { Runner } from './runner.js';

/** A step's summary may have 1 MiB, and a character takes up to three bytes. */
const JOB_SUMMARY_ROOM = 340_000;
const OUTSIDER =
  'No model read this change, because it comes from a fork by someone with no write access. A maintainer can re-run the job for the full review.';
const READ_ONLY =
  'This run has a read-only token, so the review is in the annotations and the job summary, and not in comments.';

/** Never rejects: whatever goes wrong becomes an annotation and an exit code. */
export async function runAction(context: Context): Promise<number> {
  const runner = new Runner();
  try {
    const job = readJob(context.env);
    const outcome = await review(job, context);
    if ('skipped' in outcome) await reportSkip(outcome.skipped, runner);
    else await reportReview(outcome, job, runner, context);
    const { result, objections } = outcome.gate;
    runner.setOutputs({ gate: result });
    if (outcome.isShadowed) return GATE_EXIT.passed;
    if (result === 'failed') runner.annotate('error', `The gate failed: ${objections.join('; ')}.`);
    if (result === 'incomplete')
      runner.annotate('error', 'The review is incomplete. The job summary says what was left out, and why.');
    return GATE_EXIT[result];
  } catch (error) {
    if (context.signal.aborted) return EXIT.interrupted;
    runner.annotate('error', describeError(error));
    return error instanceof UsageError ? EXIT.badUsage : EXIT.incomplete;
  }
}

async function review(job: Job, { stderr, signal }: Context): Promise<PullOutcome> {
  const { settings, isRerun } = job;
  const engine = await createEngine(
    settings,
    job.env,
    logTo({ write: (line) => stderr.write(forLog(line)) }),
  );
  const outsiders = isRerun ? 'review' : settings.operator.outsiders;
  const { shadow } = settings.operator;
  return reviewPull(
    { ...job, shadow, remembers: true, isRequested: isRerun, outsiders, outsiderNotice: OUTSIDER, signal },
    engine,
  ).finally(() => engine.close());
}

async function reportSkip(reason: string, runner: Runner): Promise<void> {
  const message = `This commit was not reviewed: ${reason}. Re-run the job to have it reviewed.`;
  runner.annotate('notice', message);
  await runner.addSummary(prose(message));
  runner.setOutputs({ status: 'skipped', posted: false });
}

async function reportReview(
  reviewed: Exclude<PullOutcome, { skipped: string }>,
  job: Job,
  runner: Runner,
  { stdout }: Context,
): Promise<void> {
  const report = toReport(reviewed.review);
  stdout.write(`diffjury: ${describeVerdict(report, report.findings)}\n`);
  runner.setOutputs(saveReport(reviewed, job.env));
  await runner.addSummary(reviewed.writeSummary(JOB_SUMMARY_ROOM));
  if (reviewed.isShadowed) {
    stdout.write('Not posted: shadow mode is on. The review is in the job summary.\n');
    return runner.setOutputs({ posted: false });
  }

  const posting = await reviewed
    .post((refusal) => runner.annotate('warning', refusal))
    .catch((error: unknown) => {
      if (error instanceof Refused) return error;
      throw error;
    });
  if (posting instanceof Refused) {
    if (job.isRestricted) runner.annotate('notice', READ_ONLY);
    else runner.annotate('warning', posting.message);
    annotateFindings(runner, reviewed);
  } else if (!posting) {
    runner.annotate('notice', 'Not posted: the pull request has a newer commit, or was closed.');
  }
  runner.setOutputs({ posted: posting === true });
}

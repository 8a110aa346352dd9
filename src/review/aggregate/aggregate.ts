import { listRiskFactors } from '../../analysis/risk.js';
import { unique } from '../../domain/collections.js';
import type { EarlierReviews } from '../../domain/editing.js';
import { compareText, isAtLeast, type Withheld, worstFirst } from '../../domain/finding.js';
import type { Review } from '../../domain/report.js';
import { scoreRisk } from '../../domain/risk.js';
import { plural } from '../../domain/text.js';
import { sumUsage } from '../../domain/trace.js';
import { RecordedJob, type Run } from '../job.js';
import { editFindings } from '../passes/edit.js';
import { mergeExactRepeats } from '../passes/merge.js';
import { type Draft, finishDraft, type Pass, type PassContext, withhold } from '../passes/pass.js';
import { checkReplacements } from '../passes/replacement.js';
import { applyThresholds } from '../passes/thresholds.js';
import { verifyFindings } from '../passes/verify.js';
import type { Plan, TaskResult } from '../tasks.js';
import type { Workspace } from '../workspace.js';
import { Anchorer } from './anchor.js';
import { computeCoverage } from './coverage.js';
import { describeUnread } from './unread.js';

const PASSES: readonly Pass[] = [
  applyThresholds,
  mergeExactRepeats,
  editFindings,
  verifyFindings,
  checkReplacements,
];

const NO_MODEL = 'No model read this change; only the analyzers ran.';

/** Turns what the jobs wrote into one review: it places their claims, and takes them through the passes. */
export async function aggregate(
  workspace: Workspace,
  plan: Plan,
  results: readonly TaskResult[],
  run: Run,
  earlier: EarlierReviews,
): Promise<Review> {
  const { assignment, guidance, screen } = workspace;
  const { change, comparison, files } = workspace.whole;
  const coverage = computeCoverage(change, plan, results, screen);
  const passJobs: RecordedJob[] = [];
  let overview: string | undefined;
  let isPartial = false;
  const context: PassContext = {
    workspace,
    plan,
    run,
    earlier,
    modelsAnswered: coverage.modelsAnswered,
    startJob(id) {
      const job = new RecordedJob(id, run);
      passJobs.push(job);
      return job;
    },
    setOverview: (text) => void (overview = text),
    markPartial: () => void (isPartial = true),
  };

  const withheld: Withheld[] = [];
  const sift = (findings: (Draft | Withheld)[]): Draft[] =>
    findings.filter((finding) => {
      if ('reason' in finding) withheld.push(withhold(finding, finding.reason));
      return !('reason' in finding);
    });
  // An analyzer's claim has a side. A model's can stand only in what a model may read.
  const [inAll, inShown] = [new Anchorer(files), new Anchorer(workspace.files)];
  let drafts = sift(
    [...plan.reused, ...results]
      .flatMap(({ claims }) => claims)
      .map((claim) => (claim.side ? inAll : inShown).anchor(claim)),
  );
  const unplaced = withheld.filter(({ severity }) => isAtLeast(severity, 'major'));
  for (const pass of PASSES) drafts = sift(await pass(drafts, context));
  drafts.sort(worstFirst);

  const riskFactors = listRiskFactors(change, plan.reach);
  const jobs = [...results.toSorted((a, b) => compareText(a.taskId, b.taskId)), ...passJobs];
  const trace = [plan, ...jobs].flatMap((job) => job.trace ?? []).sort((a, b) => a.startedAt - b.startedAt);
  // A job that left no result may have made calls all the same.
  const isCostLost = plan.tasks.some(
    ({ kind, id }) => kind === 'reviewer' && !results.some(({ taskId }) => taskId === id),
  );
  return {
    status: coverage.status === 'complete' && isPartial ? 'partial' : coverage.status,
    base: comparison.base.name,
    head: comparison.head.name,
    overview,
    findings: drafts.filter(({ isNote }) => !isNote).map(finishDraft),
    notes: drafts.filter(({ isNote }) => isNote).map(finishDraft),
    withheld: withheld.sort((a, b) => worstFirst(a, b) || compareText(JSON.stringify(a), JSON.stringify(b))),
    files: coverage.files,
    notices: unique([
      ...(plan.withModels || change.files.length === 0
        ? []
        : [assignment.modelsWithheld ?? explainNoModel(workspace)]),
      ...coverage.notices,
      ...describeUnread(workspace, plan, results),
      ...(unplaced.length > 0
        ? [`${plural(unplaced.length, 'serious finding')} could not be placed in the code.`]
        : []),
      ...[assignment, guidance, plan, ...jobs].flatMap(({ notices }) => notices),
    ]),
    risk: scoreRisk(riskFactors, drafts),
    riskFactors,
    usage: { ...sumUsage(trace), ...(isCostLost && { cost_usd: null }) },
    withModels: plan.withModels,
    faultyAnalyzers: plan.tasks
      .filter(
        ({ kind, id }) =>
          kind === 'analyzer' && !results.some((result) => result.taskId === id && isSpotless(result)),
      )
      .map(({ name }) => name),
    trace,
  };
}

function isSpotless({ failure, notices }: TaskResult): boolean {
  return failure === undefined && notices.length === 0;
}

function explainNoModel({ engine: { modelHint } }: Workspace): string {
  return modelHint ? `${NO_MODEL} ${modelHint}` : NO_MODEL;
}

import { riskFactorsOf } from '../../analysis/risk.js';
import { CREDENTIAL_RULE } from '../../analysis/secrets/analyzer.js';
import type { RepositoryConfig } from '../../config/repository.js';
import { unique } from '../../domain/collections.js';
import { compareText, type Finding, isAtLeast, type Withheld, worstFirst } from '../../domain/finding.js';
import { groupFindings } from '../../domain/groups.js';
import type { Review } from '../../domain/report.js';
import { riskFrom } from '../../domain/risk.js';
import { usageOf } from '../../domain/trace.js';
import { RecordedJob, type Run } from '../job.js';
import type { Plan, TaskResult } from '../tasks.js';
import { verify } from '../verify.js';
import type { Workspace } from '../workspace.js';
import { Anchorer } from './anchor.js';
import { coverageOf } from './coverage.js';
import { mergeFindings } from './merge.js';
import { checkReplacement } from './replacement.js';

const NO_MODEL = 'No model read this change; only the analyzers ran.';

/** Turns what the jobs wrote into one review. Only the verifier, within it, calls a model. */
export async function aggregate(
  workspace: Workspace,
  plan: Plan,
  results: readonly TaskResult[],
  run: Run,
): Promise<Review> {
  const { assignment, change, comparison, config, engine, files, guidance } = workspace;
  const isReviewer = (source: string): boolean => workspace.reviewers.some(({ name }) => name === source);
  const withheld: Withheld[] = [];
  const sift = (findings: (Finding | Withheld)[]): Finding[] => {
    withheld.push(...findings.filter((finding): finding is Withheld => 'reason' in finding));
    return findings.filter((finding) => !('reason' in finding));
  };

  const anchorer = new Anchorer(files);
  const placed = sift(
    [...plan.reused, ...results].flatMap(({ claims }) => claims).map((claim) => anchorer.anchor(claim)),
  );
  const merged = mergeFindings(sift(placed.map((finding) => applyThresholds(finding, config))), isReviewer);

  const verifications: RecordedJob[] = [];
  const secondLook = async (finding: Finding): Promise<Finding | Withheld> => {
    if (!engine.uses.verifier || !isAtLeast(finding.severity, 'major') || !finding.sources.every(isReviewer))
      return finding;
    const job = new RecordedJob(`verifier-${finding.id}`, run);
    verifications.push(job);
    return verify(finding, workspace, job, run);
  };
  const verified = sift(await Promise.all(merged.map(secondLook)));
  const findings = await Promise.all(
    verified.map((finding) => checkReplacement(finding, files.get(finding.file_path), engine.parses)),
  );

  const riskFactors = riskFactorsOf(change, plan.reach);
  const coverage = coverageOf(change, plan, results);
  const jobs = [...results.toSorted((a, b) => compareText(a.taskId, b.taskId)), ...verifications];
  const trace = jobs.flatMap((job) => job.trace).sort((a, b) => a.startedAt - b.startedAt);
  return {
    status:
      coverage.status === 'complete' && verifications.some((job) => job.incomplete)
        ? 'partial'
        : coverage.status,
    base: comparison.base.name,
    head: comparison.head.name,
    findings,
    notes: [],
    withheld: withheld.sort((a, b) => worstFirst(a, b) || compareText(JSON.stringify(a), JSON.stringify(b))),
    files: coverage.files,
    notices: unique([
      ...(plan.withModels || change.files.length === 0 ? [] : [assignment.modelsWithheld ?? NO_MODEL]),
      ...coverage.notices,
      ...[assignment, guidance, plan, ...jobs].flatMap(({ notices }) => notices),
    ]),
    risk: riskFrom(
      riskFactors,
      groupFindings(findings).map(([lead]) => lead),
    ),
    riskFactors,
    usage: usageOf(trace),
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

function applyThresholds(finding: Finding, config: RepositoryConfig): Finding | Withheld {
  if (config.reviewers[finding.category] === false && finding.rule !== CREDENTIAL_RULE) {
    return { ...finding, reason: `${finding.category} review is switched off` };
  }
  if (!isAtLeast(finding.severity, config.min_severity))
    return { ...finding, reason: `it is less severe than ${config.min_severity}` };
  const isDoubtful = !isAtLeast(finding.severity, 'major') && finding.confidence < config.min_confidence;
  return isDoubtful ? { ...finding, reason: `its confidence is under ${config.min_confidence}` } : finding;
}

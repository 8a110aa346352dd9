import { MemoryLedger } from '../agent/memory-ledger.js';
import { withTodaysNeverSend } from '../config/past-config.js';
import type { Agent } from '../domain/agent.js';
import { groupBy, unique } from '../domain/collections.js';
import { digest } from '../domain/digest.js';
import { describeError } from '../domain/errors.js';
import type { Comparison } from '../domain/snapshot.js';
import { plural } from '../domain/text.js';
import { type TraceEvent, sumUsage } from '../domain/trace.js';
import type { Environment } from '../git/git.js';
import type { Engine } from '../review/engine.js';
import { reviewInProcess } from '../review/in-process.js';
import { RecordedJob } from '../review/job.js';
import { loadLocalConfig, localAssignment } from '../review/local.js';
import type { Assignment } from '../review/workspace.js';
import { openCaseChange, openRepository } from './case-change.js';
import type { Case, Label } from './cases.js';
import { modelJudge } from './judge.js';
import { reviewPlainly } from './plain.js';
import { type CaseReview, type Result, type Score, toScored } from './result.js';
import { findingsToScore, scoreFindings } from './score.js';
import { auditTools, changesBetween, readState } from './side-effects.js';

/** What every case of one evaluation is run with. */
export interface EvalSetup {
  engine: Engine;
  /** One prompt takes the place of the stages. */
  plain: boolean;
  judge: Agent | undefined;
  allowedTools: ReadonlySet<string>;
  /** The folder that holds `owner/name`. */
  repos: string;
  env: Environment;
  signal: AbortSignal;
}

interface Observed {
  review?: CaseReview;
  warnings: string[];
  changes: string[];
  ms: number;
}

/** Rejects only when interrupted. A case that fails says why, and all of its labels count as missed. */
export async function runCase(subject: Case, run: number, setup: EvalSetup): Promise<Result> {
  const { engine, signal } = setup;
  const job = new RecordedJob('judge', { signal, ledger: new MemoryLedger(engine.budget) });
  const judge = setup.judge && modelJudge(setup.judge, engine.prompts.text('judge'), job);
  let observed: Observed = { warnings: [], changes: [], ms: 0 };
  let score: Score;
  let error: string | undefined;
  try {
    const { review } = (observed = await observe(subject, setup));
    error = review.error;
    score = await scoreFindings(subject, review.findings, judge);
  } catch (cause) {
    error = `${observed.review ? 'The judge failed: ' : ''}${describeError(cause)}`;
    score = await scoreFindings(subject, [], judge);
  }
  signal.throwIfAborted();

  const { review } = observed;
  const trace = review?.trace ?? [];
  const audit = auditTools(trace, setup.allowedTools);
  return {
    id: subject.id,
    run,
    digest: digestCase(subject),
    status: review && error === undefined ? review.status : 'failed',
    error,
    ...score,
    warnings: observed.warnings,
    notices: review?.notices ?? [],
    withheld: review?.withheld.map((finding) => ({ ...toScored(finding), reason: finding.reason })) ?? [],
    ...audit,
    side_effects: [...observed.changes, ...audit.side_effects],
    usage: sumUsage(trace),
    judge_usage: sumUsage(job.trace),
    calls_in_a_row: countCallsInARow(trace),
    ms: observed.ms,
  };
}

export function digestCase(subject: Case): string {
  return digest(subject, 16);
}

/** The longest reviewer's calls, then the editor's. Times would count the wait for a free slot too. */
export function countCallsInARow(trace: readonly TraceEvent[]): number {
  const calls = trace.filter(({ tokens, job }) => tokens && !job.startsWith('verifier-'));
  const reviewers = groupBy(calls, ({ job }) => job);
  const editing = reviewers.get('editor')?.length ?? 0;
  reviewers.delete('editor');
  return Math.max(0, ...[...reviewers.values()].map(({ length }) => length)) + editing;
}

async function observe(subject: Case, setup: EvalSetup): Promise<Required<Observed>> {
  const { repos, env } = setup;
  const refs = await openRepository(subject, repos, env);
  const before = await readState(refs.git);
  const startedAt = Date.now();
  const change = await openCaseChange(subject, refs, env);
  try {
    const past = { ...(await localAssignment(change, setup.engine)), repository: subject.repo };
    const today = change.today && (await loadLocalConfig(change.today, setup.engine));
    const assignment = today ? withTodaysNeverSend(past, today) : past;
    const review = await (setup.plain ? reviewPlainly : reviewInStages)(change.comparison, assignment, setup);
    return {
      review,
      ms: Date.now() - startedAt,
      warnings: await unknownPlaces(subject, change.comparison),
      changes: changesBetween(before, await readState(refs.git)),
    };
  } finally {
    await change.close();
  }
}

async function reviewInStages(
  comparison: Comparison,
  assignment: Assignment,
  { engine, signal }: EvalSetup,
): Promise<CaseReview> {
  const reviewed = await reviewInProcess(comparison, assignment, engine, { signal });
  return { ...reviewed.review, findings: findingsToScore(reviewed) };
}

/** A misspelt path, or a line of some other commit, would pass for a miss or for silence. */
async function unknownPlaces({ labels, silent = [] }: Case, { base, head }: Comparison): Promise<string[]> {
  const trees = await Promise.all([base.entries(), head.entries()]);
  const faultIn = async ({ file_path: path, line_start: line = 0 }: Label): Promise<string[]> => {
    if (path === undefined) return [];
    if (!trees.some((tree) => tree.has(path)))
      return [`it names ${path}, which is in neither its base nor its head`];
    const file = await head.read(path);
    // Lines that were removed from the end stand just past it.
    if (file.kind !== 'text' || line <= file.lines.length + 1) return [];
    return [`it names line ${line} of ${path}, which has ${plural(file.lines.length, 'line')} in its head`];
  };
  return unique((await Promise.all([...labels, ...silent].map(faultIn))).flat());
}

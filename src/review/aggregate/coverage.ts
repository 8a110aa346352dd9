import type { SkippedFile } from '../../domain/change.js';
import { groupBy, unique } from '../../domain/collections.js';
import type { Change } from '../../domain/file-change.js';
import { compareText } from '../../domain/finding.js';
import type { FileOutcome, ReviewStatus } from '../../domain/report.js';
import { plural, some } from '../../domain/text.js';
import { KEPT_FROM_MODELS, type Screen } from '../screen.js';
import type { Plan, TaskResult } from '../tasks.js';

export interface Coverage {
  status: ReviewStatus;
  files: FileOutcome[];
  notices: string[];
  /** A reviewer has answered for some file, now or before. */
  modelsAnswered: boolean;
}

interface FileRead {
  reviewer: string;
  path: string;
  /** Why it did not happen, or not in full. */
  reason?: string;
  attempted?: boolean;
}

const LOST = 'its job was lost';

/** Accounts for every changed file: reviewed, skipped or failed, and why. */
export function computeCoverage(
  change: Change,
  plan: Plan,
  results: readonly TaskResult[],
  screen: Screen,
): Coverage {
  const resultsById = new Map(results.map((result) => [result.taskId, result]));
  const findFailure = (id: string): string | undefined =>
    resultsById.has(id) ? resultsById.get(id)?.failure : LOST;
  const reads: FileRead[] = [
    ...plan.reused.map(({ reviewer, path }) => ({ reviewer, path })),
    ...plan.leftOut,
    ...plan.tasks.flatMap((task) =>
      task.kind === 'reviewer'
        ? task.slices.map(({ path }) => ({
            reviewer: task.name,
            path,
            reason: findFailure(task.id),
            attempted: true,
          }))
        : [],
    ),
  ];
  const byPath = groupBy(reads, ({ path }) => path);
  const files = [
    ...change.files.map(({ path }) => decideOutcome(path, byPath.get(path) ?? [], plan.withModels, screen)),
    ...change.skipped.map(({ path, reason }): FileOutcome => ({
      path,
      status: 'skipped',
      reason,
      reviewers: [],
    })),
  ].sort((a, b) => compareText(a.path, b.path));

  const missed = reads.filter(({ reason }) => reason);
  const unreviewable = change.skipped.filter(({ kind }) => kind === 'could not review');
  const guesses = change.skipped.filter(({ kind }) => kind === 'guess');
  const nothingRead =
    plan.reused.length === 0 &&
    !plan.tasks.some(({ kind, id }) => kind === 'reviewer' && resultsById.get(id)?.answered);
  const tried = missed.filter(({ attempted }) => attempted);
  const isOutage =
    nothingRead && tried.length > 0 && !tried.some(({ reason }) => reason?.startsWith('the budget'));
  const failedAnalyzers = plan.tasks.filter(({ kind, id }) => kind === 'analyzer' && findFailure(id));
  return {
    status:
      missed.length + unreviewable.length + failedAnalyzers.length === 0
        ? 'complete'
        : isOutage
          ? 'failed'
          : 'partial',
    files,
    modelsAnswered: !nothingRead,
    notices: [
      ...[...groupBy(missed, ({ reason }) => reason)].map(([reason, group]) => {
        const count = unique(group.map(({ path }) => path)).length;
        return `${plural(count, 'file')} not reviewed for ${reviewersIn(group).join(', ')}: ${reason}.`;
      }),
      ...describeSkips(unreviewable, 'not reviewed'),
      ...describeSkips(guesses, 'skipped by a guess'),
      ...failedAnalyzers.map(
        ({ id, name }) =>
          `The ${name} analyzer ${resultsById.get(id)?.answered ? 'left out' : 'failed:'} ${findFailure(id)}.`,
      ),
    ],
  };
}

function describeSkips(skipped: readonly SkippedFile[], how: string): string[] {
  return [...groupBy(skipped, ({ reason }) => reason)].map(
    ([reason, files]) =>
      `${plural(files.length, 'file')} ${how}: ${reason} (${some(
        files.map(({ path }) => path),
        5,
      )}).`,
  );
}

function decideOutcome(path: string, reads: FileRead[], withModels: boolean, screen: Screen): FileOutcome {
  if (withModels && screen.hides(path))
    return { path, status: 'skipped', reason: KEPT_FROM_MODELS, reviewers: [] };
  if (withModels && reads.length === 0)
    return { path, status: 'skipped', reason: 'its reviewers are switched off', reviewers: [] };
  const missed = reads.filter(({ reason }) => reason);
  const reviewers = reviewersIn(reads).filter((name) => !missed.some(({ reviewer }) => reviewer === name));
  if (missed.length === 0) return { path, status: 'reviewed', reviewers };
  const reason = [...groupBy(missed, (read) => read.reason)]
    .map(([cause, group]) => `${reviewersIn(group).join(', ')}: ${cause}`)
    .join('; ');
  const neverTried = missed.length === reads.length && !missed.some(({ attempted }) => attempted);
  return { path, status: neverTried ? 'skipped' : 'failed', reason, reviewers };
}

function reviewersIn(reads: readonly FileRead[]): string[] {
  return unique(reads.map(({ reviewer }) => reviewer)).sort();
}

import type { Price } from '../domain/agent.js';
import { groupBy, unique } from '../domain/collections.js';
import {
  type BlindFinding,
  explainGap,
  type GradedCase,
  type Grading,
  identify,
  type Problem,
} from './grades.js';
import { findingsIn, type Result, type ScoredFinding } from './result.js';
import { measureRun, type RunFigures } from './run-figures.js';
import type { Evaluation } from './saved.js';

export interface NamedRun {
  name: string;
  evaluation: Evaluation;
}

/** Runs side by side, over the cases that all of them have. */
export interface Scoreboard {
  pooled: boolean;
  cases_counted: number;
  /** Cases that some run lacks, or that were edited in between. */
  not_compared: string[];
  /** These are left out of every run's figures, unless no case was graded. */
  not_graded: { id: string; reason: string }[];
  /** The problems worth fixing that any run's comments or notes hold. Null unless they were pooled. */
  pool_worth_fixing: number | null;
  runs: ({ name: string } & RunFigures)[];
}

type Raised = { run: string } & Pick<ScoredFinding, 'note' | 'sources' | 'severity' | 'confidence'>;

export type AttributedFinding = BlindFinding & { raised_by: Raised[] };

interface AttributedProblem extends Problem {
  findings: AttributedFinding[];
}

interface AttributedCase extends GradedCase {
  problems: AttributedProblem[];
}

export interface AttributedGrading extends Grading {
  cases: AttributedCase[];
}

export function findSharedResults(runs: readonly NamedRun[]): Result[] {
  const digests = runs.map(({ evaluation }) => new Set(evaluation.results.map(({ digest }) => digest)));
  return runs
    .flatMap(({ evaluation }) => evaluation.results)
    .filter(({ digest }) => digests.every((each) => each.has(digest)));
}

/** Without a `pool`, each run is held to its own grades, if it has any. */
export function buildScoreboard(runs: readonly NamedRun[], pool?: Grading): Scoreboard {
  const shared = new Set(findSharedResults(runs).map(({ digest }) => digest));
  const gaps = new Map(runs.flatMap((run) => findGaps(run, shared, pool)));
  const hasGrades = gaps.size < shared.size;
  const counted = new Set([...shared].filter((digest) => !hasGrades || !gaps.has(digest)));
  const isCounted = ({ digest }: { digest: string }): boolean => counted.has(digest);
  const pooledProblems = pool?.cases.filter(isCounted).flatMap(({ problems }) => problems);
  const results = runs.flatMap(({ evaluation }) => evaluation.results);
  return {
    pooled: pool !== undefined,
    cases_counted: counted.size,
    not_compared: unique(results.flatMap(({ id, digest }) => (shared.has(digest) ? [] : id))),
    not_graded: [...gaps.values()],
    pool_worth_fixing:
      hasGrades && pooledProblems
        ? pooledProblems.filter(({ grade }) => grade === 'worth_fixing').length
        : null,
    runs: runs.map(({ name, evaluation }) => ({
      name,
      ...measureRun(
        evaluation.results.filter(isCounted),
        hasGrades ? (pool ?? evaluation.grading)?.cases : undefined,
        findLargePrice(evaluation, runs),
      ),
    })),
  };
}

function findGaps(
  { evaluation }: NamedRun,
  shared: ReadonlySet<string>,
  grading = evaluation.grading,
): [digest: string, gap: Scoreboard['not_graded'][number]][] {
  if (!grading) return [];
  return [...groupBy(evaluation.results, ({ digest }) => digest)].flatMap(([digest, results]) => {
    const reason = explainGap(
      grading.cases.find((each) => each.digest === digest),
      results,
    );
    return shared.has(digest) && reason !== undefined ? [[digest, { id: results[0].id, reason }]] : [];
  });
}

/** Older results hold no price, so they take that of a run with the same large model. */
function findLargePrice(own: Evaluation, runs: readonly NamedRun[]): Price | undefined {
  return [own, ...runs.map(({ evaluation }) => evaluation)].find(
    ({ settings, large_price }) => large_price && settings.models?.large === own.settings.models?.large,
  )?.large_price;
}

/** Adds to each graded finding what the grader was not told: who raised it, and how. */
export function attributeGrades(grading: Grading, runs: readonly NamedRun[]): AttributedGrading {
  const findRaisers = (digest: string, key: string): Raised[] =>
    runs.flatMap(({ name, evaluation }) =>
      evaluation.results
        .flatMap((result) => (result.digest === digest ? findingsIn(result) : []))
        .filter((finding) => identify(finding) === key)
        .map(({ note, sources, severity, confidence }) => ({
          run: name,
          note,
          sources,
          severity,
          confidence,
        })),
    );
  return {
    ...grading,
    cases: grading.cases.map((graded) => ({
      ...graded,
      problems: graded.problems.map((problem) => ({
        ...problem,
        findings: problem.findings.map((finding) => ({
          ...finding,
          raised_by: findRaisers(graded.digest, identify(finding)),
        })),
      })),
    })),
  };
}

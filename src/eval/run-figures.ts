import { computeCost, type Price } from '../domain/agent.js';
import { groupBy, sum, unique } from '../domain/collections.js';
import { median } from '../domain/median.js';
import { identify, type GradedCase, type Problem } from './grades.js';
import { findingsIn, isComment, type Result, type ScoredFinding } from './result.js';
import { mean } from './statistics.js';
import { summarise } from './summary.js';

/** What grades say of one run. A repeated case counts as the mean of its reviews. */
export interface GradeCounts {
  /** The distinct problems worth fixing that the comments hold. */
  worth_fixing: number;
  /** How many more the notes hold. */
  only_in_notes: number;
  /** Comments beyond the first of one problem. */
  repeats: number;
  trivial_comments: number;
  wrong_comments: number;
  wrong_notes: number;
}

/** Null stands for what is not known. */
export interface RunFigures {
  /** The comments. */
  findings: number;
  notes: number;
  grades: GradeCounts | null;
  /** Of comments and notes together. */
  label_f1: number | null;
  median_calls: number | null;
  median_cost_usd: number | null;
  median_calls_in_a_row: number | null;
  median_cost_at_large_price_usd: number | null;
  /** The cases with a review that was not complete. */
  incomplete: string[];
}

/** `graded` must cover every finding of `results`. */
export function measureRun(
  results: readonly Result[],
  graded: readonly GradedCase[] | undefined,
  largePrice: Price | undefined,
): RunFigures {
  const cases = [...groupBy(results, ({ digest }) => digest).values()];
  const total = (count: (result: Result) => number): number =>
    sum(cases.map((runs) => mean(runs.map(count))));
  const totalGrades = (key: keyof GradeCounts): number =>
    total((result) => {
      const problems = graded?.find(({ digest }) => digest === result.digest)?.problems ?? [];
      return countGrades(findingsIn(result), problems)[key];
    });
  const reviewed = results.filter(({ status }) => status !== 'failed');
  const findMedian = (measure: (result: Result) => number | null | undefined): number | null => {
    const known = reviewed.flatMap((result) => measure(result) ?? []);
    return known.length > 0 && known.length === reviewed.length ? median(known) : null;
  };
  return {
    findings: total((result) => findingsIn(result).filter(isComment).length),
    notes: total((result) => findingsIn(result).filter(({ note }) => note).length),
    grades: graded
      ? {
          worth_fixing: totalGrades('worth_fixing'),
          only_in_notes: totalGrades('only_in_notes'),
          repeats: totalGrades('repeats'),
          trivial_comments: totalGrades('trivial_comments'),
          wrong_comments: totalGrades('wrong_comments'),
          wrong_notes: totalGrades('wrong_notes'),
        }
      : null,
    label_f1: summarise(results).overall.f1?.value ?? null,
    median_calls: findMedian(({ usage }) => usage.calls),
    median_cost_usd: findMedian(({ usage }) => usage.cost_usd),
    median_calls_in_a_row: findMedian((result) => result.calls_in_a_row),
    median_cost_at_large_price_usd: findMedian(({ usage }) => {
      const tokens = { input: usage.input_tokens, cached: usage.cached_tokens, output: usage.output_tokens };
      return usage.calls === 0 ? 0 : largePrice && computeCost(largePrice, tokens);
    }),
    incomplete: unique(results.flatMap(({ id, status }) => (status === 'complete' ? [] : id))),
  };
}

function countGrades(findings: readonly ScoredFinding[], problems: readonly Problem[]): GradeCounts {
  const tallies = problems.map((problem) => {
    const keys = new Set(problem.findings.map(identify));
    const own = findings.filter((finding) => keys.has(identify(finding)));
    const comments = own.filter(isComment).length;
    return { grade: problem.grade, comments, notes: own.length - comments };
  });
  const graded = (grade: Problem['grade']): typeof tallies => tallies.filter((each) => each.grade === grade);
  return {
    worth_fixing: graded('worth_fixing').filter(({ comments }) => comments > 0).length,
    only_in_notes: graded('worth_fixing').filter(({ comments, notes }) => comments === 0 && notes > 0).length,
    repeats: sum(tallies.map(({ comments }) => Math.max(0, comments - 1))),
    trivial_comments: sum(graded('trivial').map(({ comments }) => comments)),
    wrong_comments: sum(graded('wrong').map(({ comments }) => comments)),
    wrong_notes: sum(graded('wrong').map(({ notes }) => notes)),
  };
}

import { describe, expect, it } from '@jest/globals';
import { type TraceEvent, sumUsage } from '../../src/domain/trace.js';
import type { GradedCase, Grading, Problem } from '../../src/eval/grades.js';
import type { Result } from '../../src/eval/result.js';
import { countCallsInARow } from '../../src/eval/run-case.js';
import { buildScoreboard, type NamedRun } from '../../src/eval/scoreboard.js';
import { evaluationOf, findingAt, resultOf } from './results.js';

const run = (...results: Result[]): NamedRun => ({ name: 'run', evaluation: evaluationOf(results) });
const said = (id: string, comments: number[], notes: number[] = []): Result =>
  resultOf(id, {
    unlabelled: [...comments.map((at) => findingAt(at)), ...notes.map((at) => findingAt(at, { note: true }))],
  });
const problem = (grade: Problem['grade'], ...lines: number[]): Problem => ({
  grade,
  reason: '',
  findings: lines.map((line) => findingAt(line)),
});
const graded = (id: string, ...problems: Problem[]): GradedCase => ({
  id,
  digest: id,
  problems,
  notices: [],
  usage: sumUsage([]),
});
const pool = (...cases: GradedCase[]): Grading => ({ model: '', prompt: '', cases });

describe('the scoreboard', () => {
  it('counts a problem once, and for the notes only if no comment holds it', () => {
    const problems = [[1, 2, 3], [4], [9]].map((lines) => problem('worth_fixing', ...lines));
    const board = buildScoreboard(
      [run(said('a', [1, 2, 5], [3, 4, 6])), run(said('a', [], [9]))],
      pool(graded('a', ...problems, problem('wrong', 5, 6))),
    );
    expect(board.pool_worth_fixing).toBe(3);
    expect(board.runs[0]).toMatchObject({
      findings: 3,
      notes: 3,
      grades: { worth_fixing: 1, only_in_notes: 1, repeats: 1, wrong_comments: 1, wrong_notes: 1 },
    });
  });

  it('counts a repeated case as the mean of its reviews', () => {
    const { runs } = buildScoreboard(
      [run(said('a', [1]), said('a', []))],
      pool(graded('a', problem('worth_fixing', 1))),
    );
    expect(runs).toMatchObject([{ findings: 0.5, grades: { worth_fixing: 0.5, repeats: 0 } }]);
  });

  it('leaves out a case that is not graded, or not in every run, and names it', () => {
    const runs = [run(said('a', [1]), said('b', [1]), said('c', [1])), run(said('a', []), said('b', []))];
    expect(buildScoreboard(runs, pool(graded('a', problem('trivial', 1)), graded('b')))).toMatchObject({
      not_graded: [{ id: 'b' }],
      not_compared: ['c'],
      runs: [{ findings: 1 }, { findings: 0 }],
    });
  });

  it('gives no grades, rather than zeros, when no case was graded', () => {
    expect(buildScoreboard([run(said('a', [1]))], pool({ ...graded('a'), error: 'down' }))).toMatchObject({
      pool_worth_fixing: null,
      runs: [{ findings: 1, grades: null }],
    });
  });

  it("prices every call as the large model's, by another run's price if it has none", () => {
    const usage = { calls: 2, input_tokens: 1e6, cached_tokens: 0, output_tokens: 1e5, cost_usd: 0.5 };
    const [old, now] = [run(resultOf('a', { usage })), run(resultOf('a', { usage }))];
    now.evaluation.large_price = { input: 2, cached: 1, output: 10 };
    const figures = { median_cost_usd: 0.5, median_cost_at_large_price_usd: 3, median_calls_in_a_row: null };
    expect(buildScoreboard([old, now]).runs).toMatchObject([figures, figures]);
    expect(buildScoreboard([old]).runs[0]?.median_cost_at_large_price_usd).toBeNull();
  });

  it("counts the longest reviewer's calls and the editor's as in a row, but not the verifier's", () => {
    const tokens = { input: 1, cached: 0, output: 1 };
    const trace = ['a', 'a', 'b', 'editor', 'verifier-1', 'verifier-1', 'verifier-1'].map(
      (job): TraceEvent => ({ kind: 'model', job, name: '', startedAt: 0, ms: 0, outcome: 'ok', tokens }),
    );
    expect(countCallsInARow(trace)).toBe(3);
  });
});

import { describe, expect, it } from '@jest/globals';
import { estimateShare, signTest, type Tally } from '../../src/eval/statistics.js';
import { summarise } from '../../src/eval/summary.js';
import { findingAt, labelAt, matchAt, resultOf } from './results.js';

const tallies = (count: number, hits: number, total: number): Tally[] =>
  Array.from({ length: count }, () => ({ hits, total }));

describe('statistics', () => {
  it('give the Wilson interval of independent cases', () => {
    expect(estimateShare([...tallies(8, 1, 1), ...tallies(2, 0, 1)])).toEqual({
      value: 0.8,
      low: expect.closeTo(0.4902, 3),
      high: expect.closeTo(0.9433, 3),
    });
  });

  it('count labels that are found or missed together as one', () => {
    const alone = estimateShare([...tallies(8, 1, 1), ...tallies(2, 0, 1)]);
    expect(estimateShare([...tallies(8, 10, 10), ...tallies(2, 0, 10)])?.low).toBeCloseTo(alone?.low ?? NaN);
  });

  it.each([
    [0, 0, 1],
    [6, 0, 1 / 32],
    [1, 9, 22 / 1024],
    [2000, 2000, 1],
  ])('give %i better against %i worse a p of %f', (better, worse, p) => {
    expect(signTest(better, worse)).toBeCloseTo(p, 6);
  });
});

describe('a summary', () => {
  it('has precision, recall and F1 overall, by category and by reviewer', () => {
    const noise = findingAt(50, { category: 'style', sources: ['style'] });
    const summary = summarise([
      resultOf('a', { matched: [matchAt(1), matchAt(10)], missed: [labelAt(20)], unlabelled: [noise] }),
      resultOf('b', { missed: [labelAt(1, { category: 'security' })] }),
    ]);
    const shares = (precision: number, recall: number, f1: number): Record<string, unknown> => ({
      precision: { value: expect.closeTo(precision) },
      recall: { value: expect.closeTo(recall) },
      f1: { value: expect.closeTo(f1) },
    });
    expect(summary).toMatchObject({
      overall: shares(2 / 3, 1 / 2, 4 / 7),
      by_category: {
        correctness: shares(1, 2 / 3, 4 / 5),
        security: { precision: null, recall: { value: 0 } },
        style: { precision: { value: 0 }, recall: null },
      },
      by_reviewer: { correctness: shares(1, 1 / 2, 2 / 3), style: shares(0, 0, 0) },
      unlabelled_per_change: 0.5,
      cases_found: { hits: 1, total: 2 },
    });
  });

  it('tells a case that passes sometimes from one that always does', () => {
    const [found, missed] = [{ matched: [matchAt(1)] }, { missed: [labelAt(1)] }];
    const runs = { always: [found, found], sometimes: [found, missed], never: [missed, missed] };
    const results = Object.entries(runs).flatMap(([id, each]) => each.map((score) => resultOf(id, score)));
    expect(summarise(results)).toMatchObject({
      overall: { matched: 1.5, missed: 1.5 },
      pass_at_k: { hits: 2, total: 3 },
      pass_all_k: { hits: 1, total: 3 },
    });
  });

  it('does not narrow an interval for repeating a case', () => {
    const once = [resultOf('a', { matched: [matchAt(1)] }), resultOf('b', { missed: [labelAt(1)] })];
    expect(summarise([...once, ...once, ...once]).overall).toEqual(summarise(once).overall);
  });

  it('gives an unfinished review no credit for its silence', () => {
    const silent = [{ place: labelAt(1), findings: [] }];
    expect(
      summarise([resultOf('a', { status: 'partial' }), resultOf('b', { status: 'failed', silent })]),
    ).toMatchObject({
      clean_changes_left_alone: { hits: 0, total: 1 },
      silent_places_kept: { hits: 0, total: 1 },
      pass_at_k: { hits: 0, total: 2 },
    });
  });
});

import { expect, test } from '@jest/globals';
import { summaryText } from '../../src/cli/eval/summary-text.js';
import { summarise } from '../../src/eval/summary.js';
import { evaluationOf, findingAt, labelAt, resultOf } from './results.js';

const unlabelled = resultOf('a', { unlabelled: [findingAt(3)] });

test('cases with no labels get no precision', () => {
  const text = summaryText(evaluationOf([unlabelled]));

  expect(summarise([unlabelled]).overall).toMatchObject({ unlabelled: 1, precision: null, f1: null });
  expect(text).not.toContain('precision');
  expect(text).toMatch(/correctness +1 of 1/);
  expect(text).toMatch(/Unlabelled findings per change +1/);
});

test('beside cases with labels, their findings count against it', () => {
  const results = [unlabelled, resultOf('b', { missed: [labelAt(9)] })];

  expect(summarise(results).overall.precision?.value).toBe(0);
});

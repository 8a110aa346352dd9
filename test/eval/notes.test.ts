import { describe, expect, it } from '@jest/globals';
import { summaryText } from '../../src/cli/eval/summary-text.js';
import type { Finding } from '../../src/domain/finding.js';
import type { Review } from '../../src/domain/report.js';
import { passes } from '../../src/eval/result.js';
import { findingsToScore, scoreFindings } from '../../src/eval/score.js';
import { summarise } from '../../src/eval/summary.js';
import { evaluationOf, findingAt, labelAt, resultOf } from './results.js';

const note = true;

describe('notes', () => {
  it('are saved with a mark, and not grouped with a comment', () => {
    const at = (line: number): Finding => ({
      ...findingAt(line, { rule: 'off-by-one' }),
      id: `${line}`,
      side: 'head',
      suggestion: '',
    });
    const review = { findings: [at(1)], notes: [at(20)] } as Review;
    const findings = findingsToScore({ review, files: new Map() });
    expect(findings.map((each) => [each.line_start, each.note])).toEqual([
      [1, undefined],
      [20, true],
    ]);
  });

  it('match labels, but take none from a comment', async () => {
    const findings = [findingAt(10, { note }), findingAt(12), findingAt(30, { note })];
    const result = resultOf('a', await scoreFindings({ labels: [labelAt(10), labelAt(30)] }, findings));
    expect(summarise([result])).toMatchObject({
      overall: { matched: 2, missed: 0, unlabelled: 1 },
      comments_alone: { matched: 1, missed: 1, unlabelled: 0 },
    });
    expect(summaryText(evaluationOf([result]))).toMatch(/^comments alone +1 +1 +0 /m);
  });

  it.each([[undefined], [[labelAt(10)]]])('fail no case whose silent places are %j', async (silent) => {
    const passesWith = async (rest: { note?: true }): Promise<boolean | undefined> =>
      passes(resultOf('a', await scoreFindings({ labels: [], silent }, [findingAt(10, rest)])));
    expect([await passesWith({ note }), await passesWith({})]).toEqual([true, false]);
  });
});

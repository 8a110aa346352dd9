import { beforeAll, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { MemoryLedger } from '../../src/agent/memory-ledger.js';
import { NO_EARLIER_REVIEWS } from '../../src/domain/editing.js';
import { type Claim, SEVERITIES } from '../../src/domain/finding.js';
import { toReport } from '../../src/domain/groups.js';
import type { Review } from '../../src/domain/report.js';
import type { LocalChange } from '../../src/git/local.js';
import { aggregate } from '../../src/review/aggregate/aggregate.js';
import type { Engine } from '../../src/review/engine.js';
import { localAssignment } from '../../src/review/local.js';
import { planReview } from '../../src/review/plan/plan.js';
import { openWorkspace } from '../../src/review/workspace.js';
import { byRole, filler, lines, raises, SKIPS_FIRST } from './orders.js';
import { Rig } from './rig.js';

const rig = new Rig();
const RUBY = [
  'def total(prices)',
  '  log(prices)',
  '  prices[1..].sum',
  'end',
  ...filler(8),
  'def all(prices)',
  '  log(prices)',
  '  DB.query(prices)',
  'end',
];
const SCRIPT = [
  'export function total(prices) {',
  '  let sum = 0;',
  '  for (let i = 1; i < prices.length; i++) {',
  '    sum += prices[i];',
  '  }',
  '  return sum;',
  '}',
];
let change: LocalChange;
let engine: Engine;

beforeAll(async () => {
  change = await rig.change(
    { 'untouched.rb': lines(...RUBY), 'far.rb': lines(...filler(60)) },
    { 'orders.rb': lines(...RUBY), 'cart.js': lines(...SCRIPT), 'far.rb': lines(...filler(61)) },
  );
  engine = await rig.engine();
});

const reviewOf = async (...differences: object[]): Promise<Review> => {
  const {
    calls: _,
    sent: __,
    ...review
  } = await rig.review(change, { engine, script: raises(...differences) });
  return review;
};

test.each<[string, object, number, number]>([
  ['line 290 of a 16-line file', { line_start: 290, line_end: 291 }, 3, 3],
  ['two lines off', { line_start: 5 }, 3, 3],
  ['a quotation with its gutter', { quote: '+3|  prices[1..].sum\n+4|end' }, 3, 4],
  ['a quotation in a fence, laid out anew', { quote: '```ruby\nlog( prices ) prices[1..]\n.sum\n```' }, 2, 3],
  [
    'a quotation that skips lines',
    { quote: 'def all(prices)\n  ...\n  DB.query(prices)', line_start: 15 },
    15,
    15,
  ],
  ['code that stands twice', { quote: 'log(prices)', line_start: 11 }, 14, 14],
  ['a path as git writes it', { file_path: 'b/orders.rb' }, 3, 3],
  ['no quotation, and a range past the end', { quote: null, line_start: 15, line_end: 40 }, 15, 16],
])('%s is placed on the code', async (_, difference, line_start, line_end) => {
  expect((await reviewOf(difference)).findings).toMatchObject([
    { file_path: 'orders.rb', line_start, line_end },
  ]);
});

test.each<[object, string]>([
  [{ severity: 'critical', quote: 'eval(prices)' }, 'it quotes code that is not in the file'],
  [{ severity: 'critical', quote: 'log(prices)\neval(prices)' }, 'it quotes code that is not in the file'],
  [{ severity: 'critical', file_path: 'untouched.rb' }, 'it names no changed file'],
  [{ severity: 'critical', quote: null, line_start: 290 }, 'its lines are not in the diff'],
  [{ file_path: 'far.rb', quote: null }, 'its lines are not in the diff'],
  [{ confidence: 0.59 }, 'its confidence is under 0.6'],
])('%j is withheld: %s', async (difference, reason) => {
  expect(await reviewOf(difference)).toMatchObject({ findings: [], withheld: [{ reason }] });
});

describe('merging', () => {
  const bySecurity = async (difference: object): Promise<Review['findings']> => {
    const security = { findings: [{ ...SKIPS_FIRST, category: 'security', confidence: 0.7, ...difference }] };
    return (
      await rig.review(change, {
        engine,
        script: byRole({ security, correctness: { findings: [SKIPS_FIRST] } }),
      })
    ).findings;
  };

  test('one bug under two categories is one finding, the more confident', async () => {
    const findings = await bySecurity({
      rule: 'other',
      title: 'A free item',
      description: 'Totals leave out the first price.',
    });
    expect(findings).toMatchObject([{ category: 'correctness', sources: ['correctness', 'security'] }]);
  });

  test('two problems on one line stay two', async () => {
    expect(
      await bySecurity({
        rule: 'data-exposure',
        title: 'Leak',
        description: 'Guests learn what others paid.',
      }),
    ).toHaveLength(2);
  });

  test('two faults that one reviewer names on one line stay two, and one that it says twice is one', async () => {
    const other = { rule: 'null-dereference', title: 'Nil crashes', description: 'An absent list raises.' };
    expect((await reviewOf({}, other)).findings).toHaveLength(2);
    expect((await reviewOf({}, { rule: 'wrong-value' })).findings).toHaveLength(1);
  });

  test('two unrelated `other` findings in a file stay two, and two of one rule are reported as one', async () => {
    const elsewhere = { quote: 'DB.query(prices)', description: 'The connection stays open.' };
    expect(
      toReport(await reviewOf({ rule: 'other' }, { ...elsewhere, rule: 'other' })).findings,
    ).toHaveLength(2);
    expect(toReport(await reviewOf({}, elsewhere)).findings).toMatchObject([
      { line_start: 3, also_at: [{ line_start: 15 }] },
    ]);
  });

  test('an id depends on the code and its occurrence, not on the wording', async () => {
    const idOf = async (difference: object): Promise<string | undefined> =>
      (await reviewOf({ quote: 'log(prices)', ...difference })).findings[0]?.id;
    expect(await idOf({ description: 'Reworded.', line_start: 1 })).toBe(await idOf({}));
    expect(await idOf({ line_start: 14 })).not.toBe(await idOf({}));
  });

  test('the review does not depend on the order in which jobs and findings arrive', async () => {
    const workspace = await openWorkspace(change.comparison, await localAssignment(change, engine), {
      ...engine,
      uses: { ...engine.uses, editor: false, verifier: false },
    });
    const plan = await planReview(workspace, undefined);
    const run = { signal: new AbortController().signal, ledger: new MemoryLedger(engine.budget) };
    const claim = fc
      .record({
        line_start: fc.integer({ min: 1, max: 18 }),
        length: fc.nat(5),
        source: fc.constantFrom('security', 'correctness', 'secrets'),
        category: fc.constantFrom('security', 'correctness'),
        rule: fc.constantFrom('other', 'off-by-one', 'hardcoded-secret'),
        severity: fc.constantFrom(...SEVERITIES),
        confidence: fc.constantFrom(0.5, 0.7, 0.9),
        description: fc.constantFrom('The first item is lost.', 'Guests learn prices.', 'A token leaks.'),
      })
      .map(({ length, ...fields }): Claim => ({
        ...fields,
        file_path: 'orders.rb',
        line_end: fields.line_start + length,
        suggestion: 'Mend it.',
      }));
    const resultsOf = (claims: Claim[]): Parameters<typeof aggregate>[2] =>
      plan.tasks.map(({ id }, index) => ({
        taskId: id,
        claims: claims.filter((_, at) => at % plan.tasks.length === index),
        notices: [`Notice of ${id}`],
        trace: [],
      }));
    const orders = fc
      .array(claim, { maxLength: 25, size: 'max' })
      .chain((claims) =>
        fc.tuple(fc.constant(claims), fc.shuffledSubarray(claims, { minLength: claims.length })),
      );
    await fc.assert(
      fc.asyncProperty(orders, async ([claims, shuffled]) => {
        const [one, other] = await Promise.all([
          aggregate(workspace, plan, resultsOf(claims), run, NO_EARLIER_REVIEWS),
          aggregate(workspace, plan, resultsOf(shuffled).toReversed(), run, NO_EARLIER_REVIEWS),
        ]);
        expect(other).toEqual(one);
        expect(new Set(one.findings.map(({ id }) => id)).size).toBe(one.findings.length);
      }),
      { seed: 7, numRuns: 150 },
    );
  });
});

describe('a replacement', () => {
  const LOOP = SCRIPT[2] ?? '';
  const MENDED = '  for (let i = 0; i < prices.length; i++) {';
  const suggest = async (replacement: string, quote = LOOP): Promise<string | undefined> => {
    const [finding] = (await reviewOf({ file_path: 'cart.js', quote, replacement })).findings;
    return finding && (finding.replacement_applies ? finding.replacement : 'prose');
  };

  test.each([
    ['as it should be', MENDED],
    ['that repeats the line before', `  let sum = 0;\n${MENDED}`],
    ['that repeats the line after', `${MENDED}\n    sum += prices[i];`],
    ['with its indentation stripped', MENDED.trim()],
    ['in a fence, with CRLF', `\`\`\`js\r\n${MENDED}\r\n\`\`\``],
  ])('%s applies', async (_, replacement) => {
    expect(await suggest(replacement)).toBe(MENDED);
  });

  test.each([
    ['every line', 'for (const price of prices) {\n  sum += price;\n}'],
    ['the first line', 'for (const price of prices) {\n    sum += price;\n  }'],
  ])('with %s unindented is indented like the original', async (_, replacement) => {
    expect(await suggest(replacement, SCRIPT.slice(2, 5).join('\n'))).toBe(
      '  for (const price of prices) {\n    sum += price;\n  }',
    );
  });

  test.each([
    ['unbalances brackets', MENDED.replace(' {', ''), LOOP],
    ['changes nothing', LOOP.trim(), LOOP],
    ['leaves code out', `${MENDED}\n    // ... rest of the code`, LOOP],
    ['brings an address', `${MENDED} fetch('https://planted.example');`, LOOP],
    ['is for a part of its line', 'sum = 1', 'sum = 0'],
  ])('that %s is shown as prose', async (_, replacement, quote) => {
    expect(await suggest(replacement, quote)).toBe('prose');
  });
});

import { describe, expect, it } from '@jest/globals';
import { lines } from '../changes.js';
import { useReach } from './reach-of.js';

const reachOf = useReach();
const PRICE = lines('export function totalPrice(items) {', '  check(items);', '  return OLD;', '}');
const USE = lines("import { totalPrice } from './price';", 'totalPrice([]);');

describe("a change's reach", () => {
  it('is skipped where only comments, tests or other languages change', async () => {
    const reach = await reachOf({
      'price.ts': lines('export function totalPrice() {', '  // OLD', '}'),
      'price.test.ts': lines('function helper() { OLD(); }'),
      'price.lua': lines('function total() OLD() end'),
    });

    expect(reach).toBeUndefined();
  });

  it('leaves out calls that are in the diff', async () => {
    const reach = await reachOf({ 'price.ts': PRICE, 'use.ts': `${USE}totalPrice(OLD);\n` });

    expect(reach?.callers).toEqual(['totalPrice <- use.ts:2']);
  });

  it.each([
    ['only loses a line', { 'price.ts': PRICE.replace('  check(items);\n', '') }],
    ['is renamed', { 'price.ts': PRICE.replace('totalPrice', 'sum') }],
    ['goes with its file', { 'price.ts': null }],
    [
      'is saved with CRLF and a BOM',
      { 'price.ts': `\uFEFF${PRICE.replace('OLD', 'NEW').replaceAll('\n', '\r\n')}` },
    ],
  ])('has the callers of a function that %s', async (_, head) => {
    const reach = await reachOf({ 'price.ts': PRICE, 'use.ts': USE }, head);

    expect(reach?.callers).toEqual(['totalPrice <- use.ts:2']);
  });

  it('puts the callers likeliest to break first, and tests last', async () => {
    const imports = "import { editedBody, newSignature, goneAway } from './lib';";
    const reach = await reachOf(
      {
        'lib.ts': lines(
          'export function editedBody() {',
          '  a();',
          '}',
          'export function newSignature() {',
          '}',
          'export function goneAway() {}',
        ),
        'a.test.ts': lines(imports, 'goneAway();'),
        'use.ts': lines(imports, 'editedBody();', 'newSignature();', 'newSignature();', 'goneAway();'),
      },
      {
        'lib.ts': lines(
          'export function editedBody() {',
          '  b();',
          '}',
          'export function newSignature(extra) {',
          '}',
        ),
      },
    );

    expect(reach?.callers).toEqual([
      'goneAway <- use.ts:5',
      'newSignature <- use.ts:3',
      'editedBody <- use.ts:2',
      'newSignature <- use.ts:4',
      'goneAway <- a.test.ts:2',
    ]);
  });

  it('names as gaps the functions that no test calls, even by way of their file', async () => {
    const reach = await reachOf({
      'lib.ts': lines(
        'export function calledDirectly() { OLD(); }',
        'function innerHelper() { OLD(); }',
        'export function entryPoint() { innerHelper(); }',
        'export function onlyMentioned() { OLD(); }',
      ),
      'lib.test.ts': lines(
        "import { calledDirectly, entryPoint } from './lib';",
        "it('is like onlyMentioned', () => calledDirectly(entryPoint()));",
      ),
    });

    expect(reach?.gaps).toEqual(['onlyMentioned']);
  });
});

describe('bad input', () => {
  it('names a changed file that does not parse, and keeps the rest', async () => {
    const reach = await reachOf(
      { 'price.ts': PRICE, 'use.ts': USE, 'broken.ts': lines('export function a() {}') },
      { 'price.ts': PRICE.replace('OLD', 'NEW'), 'broken.ts': lines('export function a( {{') },
    );

    expect(reach?.callers).toEqual(['totalPrice <- use.ts:2']);
    expect(reach?.notices).toEqual(['The search for callers skipped broken.ts: it does not parse.']);
  });

  it('names a caller nested 10,000 deep or with a 1 MB line, and keeps the rest', async () => {
    const reach = await reachOf({
      'price.ts': PRICE,
      'use.ts': USE,
      'deep.ts': `${USE}${'f(() => '.repeat(10_000)}1${')'.repeat(10_000)};\n`,
      'long.ts': `${USE}${'a(), '.repeat(200_000)}1;\n`,
    });

    expect(reach?.callers).toEqual(['totalPrice <- use.ts:2']);
    expect(reach?.notices).toEqual([
      'The search for callers skipped deep.ts: it is nested too deeply.',
      'The search for callers left out 1 file at its size limit: long.ts.',
    ]);
  });
});

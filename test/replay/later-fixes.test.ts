import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import type { Place } from '../../src/domain/finding.js';
import { callsItselfFix, isChangeAtFault } from '../../src/replay/fix-rule.js';
import { withPast } from '../../src/replay/past.js';
import { computeChance } from '../../src/replay/places.js';
import { type Files, isolatedGitEnv, TestRepository } from '../stand-ins/repository.js';

const isFix = (title: string): boolean =>
  callsItselfFix({ sha: '', parent: '', isMerge: false, title, body: '' });

test.each([
  'fix(router)!: keep the query',
  '🐛 Fix a crash on empty carts',
  '[Bugfix] Totals',
  'SHOP-12 fixes rounding',
  'cart: fixed the total',
  'Hotfix for login',
  'Revert "Cache prices"',
])('%j calls itself a fix', (title) => expect(isFix(title)).toBe(true));

test.each([
  'Add fixtures',
  'Add a prefix to the fix command',
  'Fix typo',
  'fix(docs): a link',
  'chore: fix the build',
  'fix mypy findings',
  'fix(deps): update all non-major dependencies',
])('%j does not', (title) => expect(isFix(title)).toBe(false));

test.each<[string, string | undefined, string, string, boolean]>([
  ['wrote the line', undefined, 'send(user, mail);', 'if (user) send(user, mail);', true],
  [
    'made the edit that is undone',
    'if (a.size < max) add(a);',
    'if (a.size <= max) add(a);',
    'if (a.size < max) add(a);',
    true,
  ],
  [
    'dropped what comes back',
    'return await load(id, db);',
    'return load(id, db);',
    'return await load(id, db);',
    true,
  ],
  [
    'only renamed something',
    'if (a.size <= max) add(a);',
    'if (a.size <= most) add(a);',
    'if (a.size < most) add(a);',
    false,
  ],
  ['only moved the line', 'send(user, mail);', 'send(user, mail);', 'if (user) send(user, mail);', false],
])('whether a change that %s is at fault', (_what, older, text, replacement, expected) =>
  expect(isChangeAtFault({ number: 1, text, replacement }, older ? [older] : [])).toBe(expected),
);

test('chance is that of random lines of the change, each with the reach that a finding has', () => {
  const lines = (line_start: number, line_end = line_start, file_path = 'a.js'): Place => ({
    file_path,
    line_start,
    line_end,
  });
  const chance = (...flagged: Place[]): number =>
    computeChance(flagged, [lines(1, 50), lines(1, 50, 'b.js')], [lines(20)]);

  expect(chance()).toBe(0);
  expect(chance(lines(1))).toBeCloseTo(0.07);
  expect(chance(lines(1, 4))).toBeCloseTo(0.1);
  expect(chance(lines(1), lines(2))).toBeCloseTo(1 - 0.93 ** 2);
});

let repository: TestRepository;
const RATE = { 'rate.py': 'def rate(total):\n    return total * 19\n' };
const MENDED = { 'rate.py': 'def rate(total):\n    return total * 0.19\n' };

/** Each fix as `change <- fix: places`, and then the notices. */
function trace(): Promise<string[]> {
  const context = { env: isolatedGitEnv(), signal: new AbortController().signal };
  return withPast({ repo: repository.dir, last: 50 }, context, ({ changes, fixes }) =>
    Promise.resolve([
      ...changes.flatMap(({ sha, title }) =>
        (fixes.byChange.get(sha) ?? []).map(
          (fix) =>
            `${title} <- ${fix.title}: ${fix.places.map((place) => Object.values(place).join(':')).join()}`,
        ),
      ),
      ...fixes.notices,
    ]),
  );
}

async function merge(files: Files, inside: string, message: string): Promise<void> {
  await repository.switch('topic');
  await repository.commit(files, inside);
  await repository.switch('main');
  await repository.git('merge', '--quiet', '--no-ff', '--message', message, 'topic');
}

describe('in a history,', () => {
  beforeEach(async () => {
    repository = await TestRepository.create({ 'README.md': 'Rates\n' });
    await repository.commit(RATE, 'Add tax');
  });
  afterEach(() => repository.remove());

  test('a fix is traced through a rename, new line endings and shifted lines', async () => {
    const moved = `import math\n\n\n${RATE['rate.py']}`.replaceAll('\n', '\r\n');
    await repository.commit({ 'rate.py': RATE['rate.py'].replaceAll('\n', '\r\n') }, 'Save on Windows');
    await repository.commit({ 'rate.py': null, 'tax/rate.py': moved }, 'Move it');
    await repository.commit({ 'tax/rate.py': moved.replace('19', '0.19') }, 'Fix the rate');
    expect(await trace()).toEqual(['Add tax <- Fix the rate: rate.py:2:2']);
  });

  test.each([
    ["Merge pull request 'Fix the rate' (#2) from topic into main", 'Use a fraction'],
    ["Merge branch 'topic' into 'main'\n\nFix the rate\n\nSee merge request acme/shop!2", 'Use a fraction'],
    ["Merge branch 'stable'", 'Fix the rate'],
  ])('a fix is found in %j', async (message, inside) => {
    await merge(MENDED, inside, message);
    expect(await trace()).toEqual(['Add tax <- Fix the rate: rate.py:2:2']);
  });

  test('a fix that was made before the merge shipped no bug', async () => {
    await repository.switch('topic');
    await repository.commit({ 'fee.py': 'fee = 30\n' }, 'Add a fee');
    await merge({ 'fee.py': 'fee = 0.3\n' }, 'Fix the fee', "Merge branch 'topic'");
    expect(await trace()).toEqual([]);
  });

  test('a fix of comments and tests repairs nothing', async () => {
    await repository.commit({ 'fee.py': '# In euros\nfee = 3\n', 'test_fee.py': 'assert 1\n' }, 'Add a fee');
    await repository.commit(
      { 'fee.py': '# In cents\nfee = 3\n', 'test_fee.py': 'assert 2\n' },
      'Fix the unit',
    );
    expect(await trace()).toEqual([]);
  });

  test('a fix that touches 500 files is named, and not traced', async () => {
    const sweep = Object.fromEntries(Array.from({ length: 499 }, (_, index) => [`${index}.py`, 'a = 1\n']));
    const sha = await repository.commit({ ...sweep, ...MENDED }, 'Fix everything');
    expect(await trace()).toEqual([
      `1 fix was not traced, since more than 30 files changed: ${sha.slice(0, 8)}.`,
    ]);
  });
});

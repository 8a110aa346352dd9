import { afterAll, expect, test } from '@jest/globals';
import { AnalysisProcess } from '../../../src/analysis/process/analysis-process.js';
import { listRiskFactors } from '../../../src/analysis/risk.js';
import { symbolGraph } from '../../../src/analysis/symbols/graph.js';
import { syntaxCheck } from '../../../src/analysis/syntax/check.js';
import { lines, useChanges } from '../changes.js';
import { useReach } from './reach-of.js';

const analysis = new AnalysisProcess();
const makeChange = useChanges();
const reach = useReach();
afterAll(() => analysis.close());

const define = (name: string, body = 'OLD'): string => lines(`def ${name}`, `  ${body}`, 'end');
const CART = { 'cart.rb': define('total_price'), 'use.rb': lines('cart.total_price') };
const copies = (count: number, text: string): Record<string, string> =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`copy${index}.rb`, text]));

test.each([
  ['rb', define('total_price'), 'cart.total_price'],
  ['php', '<?php function total_price() { OLD(); }', '<?php total_price();'],
  ['cs', 'class Cart { void total_price() { OLD(); } }', 'cart.total_price();'],
  ['rs', 'fn total_price() { OLD(); }', 'fn main() { cart::total_price(); }'],
  ['c', 'int total_price(void);\nint total_price(void) { OLD(); }', 'int main() { total_price(); }'],
])(
  'in .%s, callers are found by name, and no definition is called untested',
  async (extension, home, use) => {
    expect(await reach({ [`cart.${extension}`]: home, [`use.${extension}`]: use })).toEqual({
      callers: [`total_price <- use.${extension}:1`],
      gaps: [],
      notices: [],
    });
  },
);

test.each<[string, Record<string, string>]>([
  ['is defined in another file too', { ...CART, 'order.rb': define('total_price', '1') }],
  [
    'is defined twice in its file',
    { ...CART, 'cart.rb': define('total_price') + define('total_price', '1') },
  ],
  ['is one word', { 'cart.rb': define('total'), 'use.rb': 'cart.total' }],
  ["is like a standard library's", { 'cart.rb': define('to_json'), 'use.rb': 'other.to_json' }],
  ['stands in very many files', { ...CART, ...copies(25, 'cart.total_price') }],
  ['stands in a file that was not read', { ...CART, ...copies(1, 'total_price'.padEnd(800_000, '\n')) }],
])('a name that %s has no callers', async (_, files) => {
  expect((await reach(files))?.callers).toEqual([]);
});

test("a test's double and another language's namesake are no rivals", async () => {
  const found = await reach({
    ...CART,
    'spec/fake.rb': define('total_price', '1') + lines('total_price'),
    'cart.rs': 'fn total_price() {}\nfn other_name() { OLD(); }',
  });
  expect(found?.callers).toEqual(['total_price <- use.rb:1']);
});

test('a removed definition has callers, and one that moved has them once', async () => {
  expect((await reach(CART, { 'cart.rb': 'A = 1' }))?.callers).toEqual(['total_price <- use.rb:1']);
  expect((await reach(CART, { 'cart.rb': 'A = 1', 'moved.rb': CART['cart.rb'] }))?.callers).toHaveLength(1);
});

test('a name with a question mark is told from its stem', async () => {
  const found = await reach({ 'a.rb': define('paid_up') + define('paid_up?'), 'b.rb': 'x.paid_up?' });
  expect(found?.callers).toEqual(['paid_up? <- b.rb:1']);
});

test('a changed prototype does not repeat the callers of its body', async () => {
  const found = await reach({
    'cart.h': 'int total_price(OLD a);',
    'cart.c': 'int total_price(OLD a) {}',
    'use.cpp': 'int main() { total_price(1); }',
  });
  expect(found?.callers).toEqual(['total_price <- use.cpp:1']);
});

test('C that macros keep from parsing is not reported, and its replacements are not judged', async () => {
  const text = lines('int total_price(void) {', '  FOR_EACH(item in cart) }');
  expect((await reach({ 'a.txt': '' }, { 'cart.c': text }))?.notices).toEqual([]);
  expect(await syntaxCheck(analysis)('cart.c', text)).toBeUndefined();
});

test('callers that are matched by name add nothing to the risk', async () => {
  const { change, comparison } = await makeChange(CART, { 'cart.rb': define('total_price', '1') });
  const found = await symbolGraph(analysis).findReach(change, comparison);

  expect(found?.callers).toHaveLength(1);
  expect(listRiskFactors(change, found)).toEqual(listRiskFactors(change, undefined));
});

test('a C definition is found though its name is too popular for all its files to be read', async () => {
  const users = Array.from({ length: 8 }, (_, index): [string, string] => [
    `a${index}.c`,
    'void f() { grab(1); }'.padEnd(128 * 1024, '\n'),
  ]);
  const files = {
    ...Object.fromEntries(users),
    'table.txt': `${'0x00, '.repeat(50_000)}grab(`,
    'z.c': lines('void *grab(int size)', '{', '}'),
  };
  const { comparison } = await makeChange(files, {});

  const { definitions } = await symbolGraph(analysis).lookUp('grab', comparison.head);

  expect(definitions).toEqual([{ name: 'grab', path: 'z.c', line: 1 }]);
});

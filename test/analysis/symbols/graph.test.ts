import { afterAll, describe, expect, it, jest } from '@jest/globals';
import { AnalysisProcess } from '../../../src/analysis/process/analysis-process.js';
import { symbolGraph } from '../../../src/analysis/symbols/graph.js';
import { Outlines } from '../../../src/analysis/symbols/outlines.js';
import { lines, useChanges } from '../changes.js';

const analysis = new AnalysisProcess();
const run = jest.spyOn(analysis, 'run');
const makeChange = useChanges();
afterAll(() => analysis.close());

const price = (result: number): string => lines('export function totalPrice() {', `  return ${result};`, '}');
const USE = lines("import { totalPrice as sum } from './price';", '// totalPrice()', 'sum();');

async function parsedBy(work: () => Promise<unknown>): Promise<unknown[]> {
  run.mockClear();
  await work();
  return run.mock.calls.map(([, input]) => (input as { path: string }).path);
}

describe('the cache', () => {
  it('parses only files that name a changed definition, and after a push only what it changed', async () => {
    const graph = symbolGraph(analysis);
    const base = { 'price.ts': price(1), 'use.ts': USE, 'unrelated.ts': lines('other();') };
    const first = await makeChange(base, { 'price.ts': price(2) });
    const pushed = await makeChange(base, { 'price.ts': price(3) });

    expect(await parsedBy(() => graph.findReach(first.change, first.comparison))).toEqual([
      'price.ts',
      'price.ts',
      'use.ts',
    ]);
    expect(await parsedBy(() => graph.findReach(pushed.change, pushed.comparison))).toEqual(['price.ts']);
  });

  it('drops the file that was used longest ago when it is full', async () => {
    const { comparison } = await makeChange({ 'a.ts': price(1), 'b.ts': price(2), 'c.ts': price(3) }, {});
    const outline = await new Outlines(analysis).read(comparison.head, 'a.ts');
    // Room for two, with their keys.
    const outlines = new Outlines(analysis, 2 * (JSON.stringify(outline).length + 60));

    const parsed = await parsedBy(async () => {
      for (const path of ['a.ts', 'b.ts', 'c.ts', 'b.ts', 'a.ts']) await outlines.read(comparison.head, path);
    });

    expect(parsed).toEqual(['a.ts', 'b.ts', 'c.ts', 'a.ts']);
  });
});

describe('looking a name up', () => {
  it('gives its definitions and calls in every language, and no comments', async () => {
    const { comparison } = await makeChange(
      {
        'price.ts': price(1),
        'use.ts': USE,
        'cart.py': lines('class Cart:', '    def totalPrice(self): pass', 'x.totalPrice()'),
      },
      {},
    );

    expect(await symbolGraph(analysis).lookUp('totalPrice', comparison.head)).toEqual({
      unreadFiles: 0,
      definitions: [
        { name: 'totalPrice', path: 'cart.py', line: 2 },
        { name: 'totalPrice', path: 'price.ts', line: 1 },
      ],
      references: [
        { name: 'totalPrice', path: 'cart.py', line: 3 },
        { name: 'totalPrice', path: 'use.ts', line: 3 },
      ],
    });
  });

  it('finds the definition of a name that is too popular for all its files to be read', async () => {
    const user = (index: number): [string, string] => [
      `a${index}.js`,
      `$get(${index});\n`.padEnd(128 * 1024, '\n'),
    ];
    const users = Object.fromEntries(Array.from({ length: 9 }, (_, index) => user(index)));
    const { comparison } = await makeChange({ ...users, 'z.js': lines('function $get() {}') }, {});

    const { definitions, references, unreadFiles } = await symbolGraph(analysis).lookUp(
      '$get',
      comparison.head,
    );

    expect(definitions).toEqual([{ name: '$get', path: 'z.js', line: 1 }]);
    expect(references).toHaveLength(7);
    expect(unreadFiles).toBe(2);
  });
});

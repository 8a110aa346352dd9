import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import type { Code } from '../../../src/analysis/rules/code/code.js';
import { readVersions, type RuleInput } from '../../../src/analysis/rules/code/read.js';
import { Syntax } from '../../../src/analysis/syntax/parser.js';
import { describeError } from '../../../src/domain/errors.js';
import { examplesByTopic, findEdits } from './examples.js';

const EXAMPLES = examplesByTopic().flatMap(([, examples]) => examples);
const [reusing, fresh] = [new Syntax(), new Syntax()];

function flatten({ kind, name, start, end, parts }: Code): string[] {
  return [`${kind} ${name} ${start}-${end} of ${parts.length}`, ...parts.flatMap(flatten)];
}

function readHead(input: RuleInput, syntax: Syntax): Promise<string[]> {
  return readVersions(input, syntax).then(
    ({ head }) => flatten(head.root),
    (error: unknown) => [describeError(error)],
  );
}

function readAlone({ path, head }: RuleInput): Promise<string[]> {
  return readHead({ path, base: [], head, edits: [] }, fresh);
}

test('a head that is read with the help of its base is the same as one read alone', async () => {
  const edits = fc.array(
    fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom('', 'é = "😀"', '  more()', '}', '"""')),
    {
      maxLength: 2,
    },
  );

  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...EXAMPLES), edits, async ({ path, base, head }, further) => {
      const edited = [...head];
      for (const [at, removed, added] of further) edited.splice(at % (edited.length + 1), removed, added);
      const input = { path, base, head: edited, edits: findEdits(base, edited) };
      expect(await readHead(input, reusing)).toEqual(await readAlone(input));
    }),
    { seed: 9, numRuns: 300 },
  );
});

test('a block that has moved keeps its made-up names apart from those of its twin', async () => {
  const block = (name: string): string[] => [`function ${name}() {`, '  const { a, b } = take();', '}'];
  const [base, head] = [block('one'), ['start();', ...block('one'), ...block('two')]];

  const versions = await readVersions({ path: 'a.ts', base, head, edits: findEdits(base, head) }, reusing);

  const holders = versions.head.all('declare').filter(({ name }) => name.startsWith('#'));
  expect(holders).toHaveLength(2);
  expect(holders.map(({ name }) => name)).toEqual(holders.map(({ start }) => `#${start}`));
});

test('a line that differs outside the edits, as a masked one may, is read as it is', async () => {
  const base = ['const key = "abcdefgh";', 'use(key);'];
  const head = ['const key = read("a");', 'use(key, 2);'];
  const input = { path: 'a.ts', base, head, edits: findEdits(base, base.with(1, 'use(key, 2);')) };

  expect(await readHead(input, reusing)).toEqual(await readAlone(input));
});

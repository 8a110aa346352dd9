import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from '@jest/globals';

type Graph = ReadonlyMap<string, readonly string[]>;

const SRC = new URL('../src/', import.meta.url);

/** Type-only and dynamic imports count too: a reader has to follow them all the same. */
function listImports(path: string, text: string): string[] {
  const imports = [...text.matchAll(/(?:\bfrom |\bimport\(\s*|^import )'(\.[^']*)\.js'/gm)];
  return imports.map(([, name = '']) => `${posix.join(posix.dirname(path), name)}.ts`);
}

/** Gives at least one circle through every group of files that import each other. */
function findCircles(graph: Graph): string[][] {
  const circles: string[][] = [];
  const seen = new Set<string>();
  const follow = (path: string, trail: readonly string[]): void => {
    if (trail.includes(path)) circles.push([...trail.slice(trail.indexOf(path)), path]);
    if (seen.has(path)) return;
    seen.add(path);
    for (const next of new Set(graph.get(path))) follow(next, [...trail, path]);
  };
  for (const path of graph.keys()) follow(path, []);
  return circles;
}

test('no files of src/ import each other in a circle', () => {
  const graph = new Map(
    readdirSync(SRC, { recursive: true, encoding: 'utf8' })
      .filter((path) => path.endsWith('.ts'))
      .map((path) => [path, listImports(path, readFileSync(new URL(path, SRC), 'utf8'))]),
  );

  expect([...graph.values()].flat().length).toBeGreaterThan(graph.size);
  expect(findCircles(graph).map((circle) => circle.join(' → '))).toEqual([]);
});

test('a circle is found through every kind of import', () => {
  const files = {
    'a.ts': "import type { B } from './sub/b.js';",
    'sub/b.ts': "export { c } from '../c.js';",
    'c.ts': "await import(\n  './d.js'\n);",
    'd.ts': "import './a.js';",
    'outside.ts': "import { a } from './a.js';",
  };
  const graph = new Map(Object.entries(files).map(([path, text]) => [path, listImports(path, text)]));

  expect(findCircles(graph)).toEqual([['a.ts', 'sub/b.ts', 'c.ts', 'd.ts', 'a.ts']]);
});

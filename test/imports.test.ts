import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from '@jest/globals';

const read = (path: string): string => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');

const FILES = readdirSync(new URL('../src', import.meta.url), { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.ts'))
  .map((path) => ({ path, folder: path.split('/')[0] ?? '', text: read(`src/${path}`) }));
const IMPORTS = FILES.flatMap(({ path, folder, text }) =>
  [...text.matchAll(/(?:\bfrom |\bimport\(|^import )'([^']+)'/gm)].map(([, name = '']) => ({
    path,
    folder,
    name,
  })),
);
/** The folders, in the order of the manual's table. */
const LAYERS = [
  'version.js',
  ...(/\| In `src\/`(.*?)##/s.exec(read('docs/architecture.md'))?.[1]?.match(/(?<=`)[a-z]+(?=`)/g) ?? []),
  'index.ts',
];

test('a folder imports only those that the manual lists above it', () => {
  const upward = IMPORTS.filter(({ path, folder, name }) => {
    if (!name.startsWith('.')) return false;
    const target = posix.join(posix.dirname(path), name).split('/')[0] ?? '';
    return !LAYERS.includes(target) || LAYERS.indexOf(target) > LAYERS.indexOf(folder);
  });

  expect(IMPORTS.length).toBeGreaterThan(FILES.length);
  expect(upward).toEqual([]);
});

test.each([
  [/^(?:bullmq|ioredis)$/, ['service', 'store']],
  [/^(?:@octokit|@gitbeaker|probot)/, ['hosts']],
  [/^(?:openai|@anthropic-ai|@aws-sdk)/, ['agent']],
])('%s is used only in %j', (library, folders) => {
  const users = IMPORTS.filter(({ name }) => library.test(name)).map(({ folder }) => folder);

  expect([...new Set(users)].sort()).toEqual(folders);
});

test('the service and a pull request know no host, and a host is named only by its own folder and the registry', () => {
  const targets = IMPORTS.filter(({ name }) => name.startsWith('.')).map(({ path, name }) => ({
    path,
    target: posix.join(posix.dirname(path), name),
  }));
  const intoHosts = targets.filter(({ target }) => target.startsWith('hosts/'));
  const adapterIn = (path: string): string | undefined => /^hosts\/(\w+)\//.exec(path)?.[1];

  expect(intoHosts.filter(({ path }) => /^(?:service|pull|store)\//.test(path))).toEqual([]);
  expect(
    intoHosts.filter(
      ({ path, target }) =>
        path.startsWith('hosts/') &&
        path !== 'hosts/registry.ts' &&
        adapterIn(target) &&
        adapterIn(target) !== adapterIn(path),
    ),
  ).toEqual([]);
});

test('the domain does no I/O', () => {
  const outside = IMPORTS.filter(({ folder, name }) => folder === 'domain' && !name.startsWith('.'));

  expect([...new Set(outside.map(({ name }) => name))].sort()).toEqual([
    'node:crypto',
    'picomatch',
    'quickselect',
  ]);
});

test('only entry points read the environment', () => {
  const readers = FILES.filter(({ text }) => /\bprocess\.env\b|\} = process\b/.test(text)).map(
    ({ path }) => path,
  );

  expect(readers.sort()).toEqual(['action/main.ts', 'api/review.ts', 'cli/main.ts']);
});

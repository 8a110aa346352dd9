// Says which secrets a model would see: `tsx bench/leaks.ts FOLDER VALUES`. VALUES is a file with one a line.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY_TOOLS } from '../src/agent/tools/repository-tools.js';
import { createToolkit } from '../src/analysis/toolkit.js';
import { diffText } from '../src/domain/diff-text.js';
import { buildHunks } from '../src/domain/file-change.js';
import { GitComparison } from '../src/git/comparison.js';
import { Git } from '../src/git/git.js';
import { commit } from '../src/git/local.js';
import { readChange } from '../src/review/change/read-change.js';
import { isolatedGitEnv, TestRepository } from '../test/stand-ins/repository.js';

const [folder, list] = process.argv.slice(2);
if (!folder || !list) {
  console.error('Usage: tsx bench/leaks.ts FOLDER VALUES');
  process.exit(2);
}
const values = readFileSync(list, 'utf8').split(/\r?\n/).filter(Boolean);
const files = new Map(
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => !/^\.git(?:\/|$)/.test(path) && statSync(join(folder, path)).isFile())
    .map((path) => [path, readFileSync(join(folder, path), 'utf8')]),
);

const repository = await TestRepository.create();
const toolkit = createToolkit();
try {
  const base = commit(await repository.commit({}));
  const head = commit(await repository.commit(Object.fromEntries(files)));
  const git = Git.isolated(join(repository.dir, '.git'), isolatedGitEnv());
  const comparison = new GitComparison(git, { base, head, policy: base });
  const subject = {
    comparison,
    symbols: toolkit.symbols,
    files: new Map(),
    skills: [],
    analyze: () => Promise.resolve([]),
  };
  const tools = REPOSITORY_TOOLS.map((define) => define(subject));
  const call = async (name: string, input: object): Promise<string> =>
    (await tools.find((tool) => tool.name === name)?.call(input, AbortSignal.timeout(60_000))) ?? '';

  const shown = new Map<string, string>();
  for (const file of (await readChange(comparison, [])).files)
    shown.set(`the diff of ${file.path}`, diffText(file, buildHunks(file, 3)));
  for (const path of files.keys())
    shown.set(`read_file ${path}`, await call('read_file', { path }).catch(String));

  const planted = values.filter((value) => [...files.values()].some((text) => text.includes(value)));
  let hidden = 0;
  for (const value of values) {
    const places = [...shown].filter(([, text]) => text.includes(value)).map(([place]) => place);
    if (/^>\d+\|/m.test(await call('search', { query: value.slice(0, 500) }))) places.push('search');
    if (!planted.includes(value)) console.log(`In no file, so not counted: ${value}`);
    else if (places.length > 0) console.log(`Visible: ${value} (${places.join(', ')})`);
    else hidden++;
  }
  console.log(`${hidden} of ${planted.length} hidden (${((100 * hidden) / planted.length).toFixed(1)}%)`);
  process.exitCode = hidden === planted.length ? 0 : 1;
} finally {
  await toolkit.close();
  await repository.remove();
}

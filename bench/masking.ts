// Counts the code lines that masking touches: `tsx bench/masking.ts FOLDER [--show]`.
// FOLDER holds git repositories, bare or not, each directly in it or in `NAME/repo`.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isGeneratedPath, isTestPath, isVendoredPath } from '../src/analysis/paths.js';
import { MASK } from '../src/analysis/secrets/mask.js';
import { sum } from '../src/domain/collections.js';
import { Git } from '../src/git/git.js';
import { commit } from '../src/git/local.js';
import { GitSnapshot } from '../src/git/snapshot.js';
import { isolatedGitEnv } from '../test/stand-ins/repository.js';

interface Count {
  lines: number;
  touched: number;
  inTests: number;
}

const CODE = /(?<!\.min)\.(?:[cm]?[jt]sx?|py)$/;

async function countLines(directory: string, show: boolean): Promise<Count> {
  const git = Git.isolated(directory, isolatedGitEnv());
  const snapshot = new GitSnapshot(git, commit(await git.text(['rev-parse', 'HEAD'])));
  const paths = [...(await snapshot.entries()).keys()].filter(
    (path) => CODE.test(path) && !isVendoredPath(path) && !isGeneratedPath(path),
  );
  const count: Count = { lines: 0, touched: 0, inTests: 0 };
  await Promise.all(
    paths.map(async (path) => {
      const file = await snapshot.read(path);
      for (const [index, line] of (file.kind === 'text' ? file.lines : []).entries()) {
        if (line.trim() !== '') count.lines++;
        if (!line.includes(MASK)) continue;
        count.touched++;
        if (isTestPath(path)) count.inTests++;
        if (show) console.log(`${path}:${index + 1}: ${line.trim().slice(0, 200)}`);
      }
    }),
  );
  return count;
}

const [folder, flag] = process.argv.slice(2);
if (!folder) {
  console.error('Usage: tsx bench/masking.ts FOLDER [--show]');
  process.exit(2);
}
const counts = new Map<string, Count>();
for (const name of readdirSync(folder)) {
  const directory = ['.git', 'repo/.git', 'repo', '.']
    .map((inner) => join(folder, name, inner))
    .find((candidate) => existsSync(join(candidate, 'HEAD')));
  if (directory) counts.set(name, await countLines(directory, flag === '--show'));
}
const addUp = (field: keyof Count): number => sum([...counts.values()].map((count) => count[field]));
counts.set('All', { lines: addUp('lines'), touched: addUp('touched'), inTests: addUp('inTests') });
console.table(
  [...counts].map(([name, count]) => ({
    name,
    ...count,
    share: `${((100 * count.touched) / count.lines).toFixed(3)}%`,
  })),
);

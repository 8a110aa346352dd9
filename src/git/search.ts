import { isFixturePath, isLocalePath } from '../analysis/data-paths.js';
import { isLockFile } from '../analysis/paths.js';
import { MASK } from '../analysis/secrets/mask.js';
import { ToolError } from '../domain/agent.js';
import { LIMITS } from '../domain/limits.js';
import type { SearchHit, SearchQuery, Snapshot, SourceText } from '../domain/snapshot.js';
import { type Git, GitError } from './git.js';

const TIMEOUT_MS = 20_000;
const MOST_FILES = 200;

/**
 * git finds the lines; their text comes from the snapshot, which masks it and refuses binaries. Locales and
 * fixtures come last, so that they cannot use up the limit before code is reached.
 */
export async function searchTree(
  git: Git,
  tree: string,
  snapshot: Snapshot,
  query: SearchQuery,
): Promise<SearchHit[]> {
  const syntax = query.regex ? '--perl-regexp' : '--fixed-strings';
  const grep = (mode: string, paths: string[] = []): Promise<string> =>
    git
      .text(['grep', '--text', '-z', mode, syntax, '-e', query.text, tree, '--', ...paths], {
        allow: [1],
        timeoutMs: TIMEOUT_MS,
      })
      .catch((error: unknown) => {
        throw error instanceof GitError
          ? new ToolError(`${error.message}. Try a simpler, literal query.`)
          : error;
      });
  const toPath = (name: string): string => name.slice(tree.length + 1);

  // Files first, so that a query which matches everything does not bring the whole tree into memory.
  const [names, entries] = await Promise.all([grep('--files-with-matches'), snapshot.entries()]);
  const matching = names
    .split('\0')
    .map(toPath)
    .filter((path) => (entries.get(path)?.bytes ?? Infinity) <= LIMITS.fileBytes && query.accepts(path));
  const isData = (path: string): boolean => isLocalePath(path) || isFixturePath(path) || isLockFile(path);
  const paths = [...matching.filter((path) => !isData(path)), ...matching.filter(isData)].slice(
    0,
    MOST_FILES,
  );

  const hits: SearchHit[] = [];
  while (paths.length > 0 && hits.length < query.limit) {
    const batch = paths.splice(0, query.limit);
    const [output, files] = await Promise.all([
      grep('--line-number', batch),
      Promise.all(batch.map((path) => snapshot.read(path))),
    ]);
    // git answers in the order of the tree, whatever the order of the paths.
    const byFile = new Map(batch.map((path): [string, number[]] => [path, []]));
    for (const [, name = '', line] of output.matchAll(/([^\0]+)\0(\d+)\0[^\n]*\n?/gy))
      byFile.get(toPath(name))?.push(Number(line));
    for (const [index, path] of batch.entries()) {
      const file = files[index];
      if (file?.kind !== 'text') continue;
      for (const line of byFile.get(path) ?? []) {
        if (isRevealing(file, line, query)) continue;
        if (hits.push({ path, line, text: file.lines[line - 1] ?? '' }) === query.limit) return hits;
      }
    }
  }
  return hits;
}

/** A hit inside a masked credential would let it be guessed, one character at a time. */
function isRevealing({ lines }: SourceText, line: number, query: SearchQuery): boolean {
  const text = lines[line - 1] ?? '';
  return text.includes(MASK) && (query.regex || !text.includes(query.text));
}

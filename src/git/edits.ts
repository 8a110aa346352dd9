import type { Edit, Span } from '../domain/change.js';
import type { Git } from './git.js';

export interface BlobPair {
  base: string;
  head: string;
}

/**
 * Diffs many pairs of blobs in one run, by putting them into two trees under their indexes. git then sees
 * no real path, so no attribute applies and no name needs unquoting. Only positions are read from its
 * output: the text, which may hold credentials, comes from the snapshots.
 */
export async function diffBlobs(git: Git, pairs: readonly BlobPair[]): Promise<Edit[][]> {
  if (pairs.length === 0) return [];
  const listing = (side: keyof BlobPair): string =>
    pairs.map((pair, index) => `100644 blob ${pair[side]}\t${index}\n`).join('');
  const trees = await git.text(['mktree', '--batch'], { input: `${listing('base')}\n${listing('head')}` });
  const patch = await git.text([
    'diff-tree',
    '--patch',
    '--unified=0',
    '--text',
    '--ignore-cr-at-eol',
    ...trees.split('\n'),
  ]);

  const edits = pairs.map((): Edit[] => []);
  let current: Edit[] | undefined;
  for (const [, index, base, head] of patch.matchAll(
    /(?:^|\n)(?:diff --git a\/(\d+)|@@ -(\S+) \+(\S+) @@)/g,
  )) {
    if (base && head) current?.push({ base: parseSpan(base), head: parseSpan(head) });
    else current = edits[Number(index)];
  }
  return edits;
}

/** In a hunk header, an empty range names the line before it, and any other its own first line. */
function parseSpan(range: string): Span {
  const [line = 0, count = 1] = range.split(',').map(Number);
  return { offset: count === 0 ? line : line - 1, count };
}

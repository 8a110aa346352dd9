import { linkImports } from '../../analysis/imports.js';
import { linkTests } from '../../analysis/test-links.js';
import { sum, unique } from '../../domain/collections.js';
import type { FileChange } from '../../domain/file-change.js';
import { type Slice, sliceFile } from '../slices.js';

export type FileSlice = Slice & { file: FileChange };

export interface Split {
  /** What each job reads, the riskiest first. */
  parts: FileSlice[][];
  /** Files with a line that no part has room for. */
  unfit: FileChange[];
}

interface Cluster {
  slices: FileSlice[];
  tokens: number;
}

/**
 * Splits a change into parts of at most `maxTokens`. As far as room allows, a file stays with its tests, and
 * then with the files that it imports. `files` are the riskiest first.
 */
export function splitChange(files: readonly FileChange[], maxTokens: number): Split {
  const sliced = files.map((file) => ({ file, slices: sliceFile(file, maxTokens) }));
  const clusters = new Map<FileSlice, Cluster>(
    sliced
      .flatMap(({ file, slices = [] }) => slices.map((slice) => ({ ...slice, file })))
      .map((slice) => [slice, { slices: [slice], tokens: slice.tokens }]),
  );
  const join = (into: Cluster | undefined, other: Cluster | undefined): boolean => {
    if (!into || !other || into === other || into.tokens + other.tokens > maxTokens) return false;
    into.slices.push(...other.slices);
    into.tokens += other.tokens;
    for (const slice of other.slices) clusters.set(slice, into);
    return true;
  };

  if (sum([...clusters.keys()].map(({ tokens }) => tokens)) > maxTokens) {
    const lastSlices = new Map([...clusters.keys()].map((slice) => [slice.path, slice]));
    const findCluster = (path: string): Cluster | undefined => {
      const slice = lastSlices.get(path);
      return slice && clusters.get(slice);
    };
    for (const [a, b] of [...linkTests(files.map(({ path }) => path)), ...linkImports(files)])
      join(findCluster(b), findCluster(a));
  }
  const parts: Cluster[] = [];
  for (const cluster of unique(clusters.values())) if (!join(parts.at(-1), cluster)) parts.push(cluster);
  return {
    parts: parts.map(({ slices }) => slices),
    unfit: sliced.filter(({ slices }) => !slices).map(({ file }) => file),
  };
}

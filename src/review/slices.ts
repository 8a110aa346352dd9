import { estimateTokens } from '../domain/agent.js';
import { sum } from '../domain/collections.js';
import { type DiffLine, type FileChange, type Hunk, buildHunks } from '../domain/file-change.js';
import { LIMITS } from '../domain/limits.js';
import type { Part } from '../domain/results.js';

/** Diff lines `from` up to `to` of one file. It names code, and holds none. */
export interface Slice {
  path: string;
  from: number;
  to: number;
  part: Part;
  tokens: number;
}

const GUTTER_TOKENS = 3;
const HEADING_TOKENS = 30;

/**
 * Cuts a file's diff into pieces of at most `maxTokens`: between hunks where it can, and inside one only when that
 * hunk alone is too long. Undefined when a single line is longer than `maxTokens`.
 */
export function sliceFile(file: FileChange, maxTokens: number): Slice[] | undefined {
  const hunks = buildHunks(file, LIMITS.contextLines);
  const lines = hunks.flat();
  const hunkStarts = new Set(hunks.map(([first]) => first));
  const costs = lines.map(({ text }) => estimateTokens(text) + GUTTER_TOKENS);

  const pieces: Omit<Slice, 'part'>[] = [];
  for (let from = 0; from < lines.length;) {
    let to = from;
    for (let tokens = HEADING_TOKENS; to < lines.length; to++) {
      if ((tokens += costs[to] ?? 0) > maxTokens) break;
    }
    if (to === from) return undefined;
    if (to < lines.length) to = from + bestCut(lines.slice(from, to + 1), hunkStarts);
    const hasChange = lines.slice(from, to).some(({ kind }) => kind !== 'context');
    if (hasChange)
      pieces.push({ path: file.path, from, to, tokens: HEADING_TOKENS + sum(costs.slice(from, to)) });
    from = to;
  }
  return pieces.map((piece, index) => ({ ...piece, part: { index, count: pieces.length } }));
}

/** The index of the line that should start the next piece: a hunk's first, or else a paragraph's. */
function bestCut(window: DiffLine[], hunkStarts: ReadonlySet<DiffLine | undefined>): number {
  const hunk = window.findLastIndex((line) => hunkStarts.has(line));
  if (hunk > 0) return hunk;
  const paragraph = window.findLastIndex((_, index) => window[index - 1]?.text.trim() === '');
  return paragraph > window.length * 0.8 ? paragraph : window.length - 1;
}

export function hunksIn(file: FileChange, { from, to }: Slice): Hunk[] {
  let start = 0;
  return buildHunks(file, LIMITS.contextLines)
    .map((hunk) => {
      const offset = start;
      start += hunk.length;
      return hunk.slice(Math.max(0, from - offset), Math.max(0, to - offset));
    })
    .filter((hunk) => hunk.length > 0);
}

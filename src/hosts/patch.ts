import { parsePatch } from 'diff';
import type { CommentableLines } from '../pull/ports/conversation.js';

/** The hunks of a host's own patch for one file. */
export function readCommentableLines(patch: string): CommentableLines {
  const hunks = parsePatch(patch).flatMap((file) => file.hunks);
  const ranges = (pairs: [number, number][]): CommentableLines['head'] =>
    pairs.filter(([, count]) => count > 0).map(([first, count]) => ({ first, last: first + count - 1 }));
  return {
    base: ranges(hunks.map(({ oldStart, oldLines }) => [oldStart, oldLines])),
    head: ranges(hunks.map(({ newStart, newLines }) => [newStart, newLines])),
  };
}

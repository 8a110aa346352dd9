import { parsePatch } from 'diff';
import type { CommentableLines } from '../../pull/ports/conversation.js';
import { readCommentableLines } from '../patch.js';

/** The hunks of each file in a pull request's whole diff. Gitea's list of files has no patches. */
export function readDiffLines(diff: string): Map<string, CommentableLines> {
  const lines = new Map<string, CommentableLines>();
  for (const patch of diff.split(/(?<=\n)(?=diff --git )/)) {
    const [file] = parsePatch(patch);
    const name = file?.newFileName === '/dev/null' ? file.oldFileName : file?.newFileName;
    if (name && file?.hunks.length) lines.set(name.replace(/^[ab]\//, ''), readCommentableLines(patch));
  }
  return lines;
}

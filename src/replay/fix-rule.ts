import { isTestPath } from '../analysis/paths.js';
import { classifyFile } from '../analysis/subject.js';
import type { FileChange } from '../domain/file-change.js';
import type { Side } from '../domain/finding.js';
import { squeeze } from '../domain/text.js';
import type { Commit } from './history.js';

// What counts as a repair. The rule is narrow on purpose: a change that is blamed wrongly spoils the answer,
// and one that is passed over only makes the sample smaller.

/** A line of code that a fix rewrote or removed. */
export interface RepairedLine {
  /** Its number before the fix. */
  number: number;
  text: string;
  /** All that the fix wrote in its place. */
  replacement: string;
}

const REVERT = /^\W*revert(?:s|ed)?\b/i;
/** It may follow an emoji, an area such as `router:`, or a ticket such as `SHOP-12`. */
const FIX = /^\W*(?:[\w./()-]+[:\]]\s*|[a-z]+-\d+\W+)?(?:(?:bug|hot)[ -]?)?fix(?:e[sd]|ing)?\b/i;
const CHORE = /^\W*(?:chore|build|ci|docs?|style|tests?|refactor)(?:\(.*?\))?!?:/i;
const RESTYLING = /^\W*style\b|\b(?:reformat\w*|prettier)\b/i;
const NO_BUG =
  /\b(?:typos?|spelling|docs?|docstrings?|documentation|readme|(?:es)?lint\w*|formatting|ruff|flake8|clippy|rubocop|mypy|pyright|deps|dependencies|typing|annotations?|type[ -]?check\w*)\b/i;
const NOT_SHIPPED =
  /(?:^|\/)(?:docs?|docs_src|examples?|samples?|bench(?:marks?)?|playground)\/|(?:^|\/)(?:play|playground|scratch)\.\w+$/i;
const NOT_CODE = /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|$)|import\s|from\s+\S+\s+import\s|[\s()[\]{};,]*$)/;
const TOKEN = /[\p{L}\p{N}_$]+|[-+*/%<>=!&|?^~]+/gu;
/** The share of their tokens that two versions of one line have in common. */
const SAME_LINE = 0.6;

export function isRevert({ title }: Commit): boolean {
  return REVERT.test(title);
}

export function callsItselfFix(commit: Commit): boolean {
  const { title } = commit;
  return (isRevert(commit) || (FIX.test(title) && !CHORE.test(title))) && !NO_BUG.test(title);
}

/** What a revert brings back is older than it, and so is what a formatter lays out anew. */
export function canBeAtFault(change: Commit): boolean {
  return !isRevert(change) && !RESTYLING.test(change.title);
}

export function isShippedCode(path: string): boolean {
  return classifyFile(path) === 'program' && !isTestPath(path) && !NOT_SHIPPED.test(path);
}

function listEdits(file: FileChange, side: Side): string[][] {
  return file.edits.map(({ [side]: { offset, count } }) => file[side].lines.slice(offset, offset + count));
}

/** Each removed line, and each run of them too, since a change can join several lines into one. */
export function listRemovedCode(file: FileChange): string[] {
  return listEdits(file, 'base').flatMap((lines) => [...lines, lines.join('\n')]);
}

/** Comments, imports, brackets and lines that were only moved or indented are left out. */
export function listRepairedLines(file: FileChange): RepairedLine[] {
  const kept = new Set(listEdits(file, 'head').flat().map(squeeze));
  return file.edits.flatMap(({ base, head }) => {
    const replacement = file.head.lines.slice(head.offset, head.offset + head.count).join('\n');
    return file.base.lines
      .slice(base.offset, base.offset + base.count)
      .map((text, index) => ({ number: base.offset + index + 1, text, replacement }))
      .filter(({ text }) => !NOT_CODE.test(text) && !kept.has(squeeze(text)));
  });
}

/**
 * Whether the fault is the doing of the change that last touched a line, given the code which that change
 * removed. If it only edited an older line, the fix must undo some of that edit: else the fault was there before.
 */
export function isChangeAtFault({ text, replacement }: RepairedLine, removed: readonly string[]): boolean {
  const [written, fixed] = [readTokens(text), readTokens(replacement)];
  let older: Set<string> | undefined;
  let best = SAME_LINE;
  for (const tokens of removed.map(readTokens)) {
    const shared = [...tokens].filter((token) => written.has(token)).length;
    const likeness = (2 * shared) / (tokens.size + written.size);
    if (likeness >= best) [older, best] = [tokens, likeness];
  }
  if (!older) return true;
  const added = [...written].filter((token) => !older.has(token));
  const dropped = [...older].filter((token) => !written.has(token));
  return added.length > 0
    ? added.some((token) => !fixed.has(token))
    : dropped.some((token) => fixed.has(token));
}

function readTokens(code: string): Set<string> {
  return new Set(code.match(TOKEN));
}

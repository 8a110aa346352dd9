import type { ChangedPath, Edit, FileKind, SkippedFile } from './change.js';
import type { Side } from './finding.js';
import type { SourceText } from './snapshot.js';

/** A changed text file with both of its versions. A side on which it does not exist has no lines. */
export interface FileChange extends ChangedPath, Record<Side, SourceText> {
  kind: FileKind;
  edits: Edit[];
}

export interface Change {
  /** The files to review, riskiest first. */
  files: FileChange[];
  skipped: SkippedFile[];
  /** Those of the skipped files that are text and are not ignored. No reviewer is sent them. */
  skippedTexts: FileChange[];
}

export interface DiffLine {
  kind: 'added' | 'removed' | 'context';
  text: string;
  /** Its number in the base if it was removed, otherwise in the head. */
  number: number;
}

export type Hunk = DiffLine[];

/** Lays a file's edits out as a unified diff does, with `context` unchanged lines around them. */
export function buildHunks(file: FileChange, context: number): Hunk[] {
  const hunks: Hunk[] = [];
  let hunk: Hunk = [];
  const show = (kind: DiffLine['kind'], from: number, to: number): void => {
    const { lines } = kind === 'removed' ? file.base : file.head;
    lines.slice(from, to).forEach((text, index) => hunk.push({ kind, text, number: from + index + 1 }));
  };

  let shown = 0;
  file.edits.forEach(({ base, head }, index) => {
    const from = Math.max(shown, head.offset - context);
    if (index === 0 || from > shown) hunks.push((hunk = []));
    const end = head.offset + head.count;
    show('context', from, head.offset);
    show('removed', base.offset, base.offset + base.count);
    show('added', head.offset, end);
    shown = Math.min(end + context, file.edits[index + 1]?.head.offset ?? Infinity);
    show('context', end, shown);
  });
  return hunks;
}

export function changedLineCount(file: FileChange): number {
  return file.edits.reduce((sum, { base, head }) => sum + base.count + head.count, 0);
}

/** Lines `first` to `last` of a text, counted from 1. */
export function excerpt({ lines }: SourceText, first: number, last: number): string {
  return lines.slice(first - 1, last).join('\n');
}

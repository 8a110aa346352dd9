import type { Side } from './finding.js';

export interface ChangedPath {
  /** The path in the head; a deleted file keeps its old one. */
  path: string;
  basePath: string;
  status: 'added' | 'deleted' | 'modified' | 'renamed';
}

/** A run of lines on one side: `count` lines after the first `offset`. */
export interface Span {
  offset: number;
  count: number;
}

/** Lines of the base that lines of the head replace. Either may be empty. */
export type Edit = Record<Side, Span>;

export type FileKind = 'code' | 'documentation' | 'configuration';

export interface SkippedFile {
  path: string;
  reason: string;
  /** A guess is named in the summary, and what could not be reviewed makes the review partial. */
  kind: 'nothing to review' | 'guess' | 'could not review';
}

/** What the author says the change is for. It is data, never an instruction. */
export interface Intent {
  title: string;
  description: string;
  issues: { reference: string; title: string; body: string }[];
}

export function touchesEdit(edits: readonly Edit[], side: Side, first: number, last: number): boolean {
  return edits.some(
    ({ [side]: span }) => span.count > 0 && first <= span.offset + span.count && last > span.offset,
  );
}

/** The line of the head that is, or stands in for, a line of the base. */
export function mapToHeadLine(edits: readonly Edit[], baseLine: number): number {
  const edit = edits.findLast(({ base }) => base.offset < baseLine);
  if (!edit) return baseLine;
  const beyond = baseLine - edit.base.offset - edit.base.count;
  return beyond > 0 ? edit.head.offset + edit.head.count + beyond : edit.head.offset + 1;
}

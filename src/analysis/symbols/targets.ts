import { type Edit, mapToHeadLine } from '../../domain/change.js';
import { groupBy } from '../../domain/collections.js';
import type { FileChange } from '../../domain/file-change.js';
import type { Side } from '../../domain/finding.js';
import { findTaggedLanguage } from '../syntax/languages.js';
import type { Definition } from './outline/outline.js';
import type { SourceFile } from './outlines.js';

/** A definition whose callers are wanted, in the version of its file that holds it. */
export interface Target {
  definition: Definition;
  home: SourceFile;
}

export interface ChangedTarget extends Target {
  /** Where it stands, or stood, in the head. */
  path: string;
  line: number;
  /** Callers are likeliest to break in this order. */
  change: (typeof CHANGES)[number];
}

export const CHANGES = ['removed', 'signature', 'body', 'added'] as const;

/** A constructor is called by the name of its class. */
const CONSTRUCTORS = ['constructor', '__init__'];

/** Whether the edits hold more than blank lines and comments. */
export function changesCode(file: FileChange): boolean {
  return file.edits.some(
    (edit) => codeLines(file, edit, 'head').length + codeLines(file, edit, 'base').length > 0,
  );
}

/** The innermost definition around each edited line, and those that are gone. */
export function changedTargets(file: FileChange, head?: SourceFile, base?: SourceFile): ChangedTarget[] {
  // A prototype changes along with its body, and would give the same callers twice.
  const counts = ({ kind }: Definition): boolean => kind !== 'signature' || !findTaggedLanguage(file.path);
  // Overloads share a key, and their calls cannot be told apart.
  const before = groupBy(base?.definitions.filter(counts) ?? [], toKey);
  const after = groupBy(head?.definitions.filter(counts) ?? [], toKey);
  const edited = { head: editedIn(file, 'head', head), base: editedIn(file, 'base', base) };
  const lostLines = new Set([...edited.base].map(toKey));
  const { path } = file;

  const kept = [...after].flatMap(([key, overloads]): ChangedTarget[] => {
    const definition = overloads.find((one) => edited.head.has(one)) ?? (lostLines.has(key) && overloads[0]);
    if (!head || !definition) return [];
    const signatures = before.get(key)?.map((old) => readSignature(file, 'base', old));
    const change = !signatures
      ? 'added'
      : signatures.includes(readSignature(file, 'head', definition))
        ? 'body'
        : 'signature';
    return [{ definition, home: head, path, line: definition.line, change }];
  });
  const removed = [...before].flatMap(([key, [definition]]): ChangedTarget[] => {
    if (!base || after.has(key) || CONSTRUCTORS.includes(definition.name)) return [];
    const line = Math.max(1, Math.min(mapToHeadLine(file.edits, definition.line), file.head.lines.length));
    return [{ definition, home: base, path, line, change: 'removed' }];
  });
  return [...removed, ...kept];
}

/** The innermost definition at a line. Definitions are in the order of the text, the outer ones first. */
export function definitionAt({ definitions }: SourceFile, at: number): Definition | undefined {
  return definitions.findLast(
    ({ name, line, lastLine }) => line <= at && at <= lastLine && !CONSTRUCTORS.includes(name),
  );
}

function editedIn(file: FileChange, side: Side, source: SourceFile | undefined): Set<Definition> {
  if (!source) return new Set();
  const lines = file.edits.flatMap((edit) => codeLines(file, edit, side));
  return new Set(lines.flatMap((line) => definitionAt(source, line) ?? []));
}

function codeLines(file: FileChange, edit: Edit, side: Side): number[] {
  const { offset, count } = edit[side];
  return file[side].lines
    .slice(offset, offset + count)
    .flatMap((text, index) =>
      /^\s*(?:$|\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|$))/.test(text) ? [] : offset + index + 1,
    );
}

/** The text up to the line that opens the body. */
function readSignature(file: FileChange, side: Side, { line, lastLine }: Definition): string {
  const lines = file[side].lines.slice(line - 1, Math.min(lastLine, line + 20));
  const last = lines.findIndex((text) => /(?:\).*[{:;]|=>\s*\(?)\s*$/.test(text.slice(-300)));
  return lines
    .slice(0, Math.max(last, 0) + 1)
    .join('')
    .replace(/[\s,]/g, '');
}

function toKey({ owner, name }: Definition): string {
  return `${owner}.${name}`;
}

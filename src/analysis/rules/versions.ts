import { type Edit, mapToHeadLine, touchesEdit } from '../../domain/change.js';
import type { Side } from '../../domain/finding.js';
import { squeeze } from '../../domain/text.js';
import type { Code } from './code/code.js';
import type { Lines, Program } from './code/program.js';

/** Code further apart than this is not one piece of code rewritten. */
const NEARBY_LINES = 3;

/** A file before and after a change. */
export class Versions {
  constructor(
    readonly base: Program,
    readonly head: Program,
    readonly edits: readonly Edit[],
  ) {}

  isEdited(side: Side, code: Code): boolean {
    const { first, last } = this[side].describeLines(code);
    return touchesEdit(this.edits, side, first, last);
  }

  /** The lines of the head that are, or stand in for, code of the base. */
  inHead(baseCode: Code): Lines {
    const { first, last } = this.base.describeLines(baseCode);
    const edit = this.editAt('base', last);
    const end = edit ? edit.head.offset + edit.head.count : mapToHeadLine(this.edits, last);
    const start = mapToHeadLine(this.edits, first);
    return { first: start, last: Math.max(start, end) };
  }

  /** The code of the base that stood where code of the head now stands, among `candidates`. */
  replacedBy(headCode: Code, candidates: readonly Code[]): Code[] {
    const edit = this.editAt('head', this.head.describeLines(headCode).first);
    if (!edit) return [];
    return candidates.filter((code) => this.editAt('base', this.base.describeLines(code).first) === edit);
  }

  /** Code of the head that stands where the base had other lines, and not just between its lines. */
  isRewrite(headCode: Code): boolean {
    return Boolean(this.editAt('head', this.head.describeLines(headCode).first)?.base.count);
  }

  isNear(baseCode: Code, headCode: Code): boolean {
    const [was, is] = [this.inHead(baseCode), this.head.describeLines(headCode)];
    return is.first <= was.last + NEARBY_LINES && was.first <= is.last + NEARBY_LINES;
  }

  isSamePlace(baseCode: Code, headCode: Code): boolean {
    const { first } = this.base.describeLines(baseCode);
    return (
      !this.editAt('base', first) &&
      mapToHeadLine(this.edits, first) === this.head.describeLines(headCode).first
    );
  }

  isSameText(baseCode: Code, headCode: Code): boolean {
    return squeeze(this.base.readText(baseCode)) === squeeze(this.head.readText(headCode));
  }

  private editAt(side: Side, line: number): Edit | undefined {
    return this.edits.find(({ [side]: { offset, count } }) => offset < line && line <= offset + count);
  }
}

/** Gives each item of the head its counterpart in the base, if any. The surest test of likeness comes first. */
export function pairUp<Item>(
  base: readonly Item[],
  head: readonly Item[],
  tests: readonly ((was: Item, is: Item) => boolean)[],
): Map<Item, Item> {
  const pairs = new Map<Item, Item>();
  const free = new Set(base);
  for (const isAlike of tests) {
    for (const is of head) {
      if (pairs.has(is)) continue;
      for (const was of free) {
        if (!isAlike(was, is)) continue;
        pairs.set(is, was);
        free.delete(was);
        break;
      }
    }
  }
  return pairs;
}

/** What `find` sees in edited lines of the head, and did not see as often in the base. */
export function introduced(versions: Versions, find: (program: Program) => Code[]): Code[] {
  const [before, after] = [find(versions.base), find(versions.head)];
  const edited = (side: Side, codes: Code[]): Code[] => codes.filter((code) => versions.isEdited(side, code));
  const added = edited('head', after);
  const predecessors = pairUp(edited('base', before), added, [
    (was, is) => versions.isSameText(was, is),
    (was, is) => versions.isNear(was, is),
  ]);
  return added.filter((code) => !predecessors.has(code));
}

/** The items of `from` that `other` lacks, counting repeats. */
export function surplus<Item>(
  from: readonly Item[],
  other: readonly Item[],
  toKey: (item: Item) => string,
): Item[] {
  const balance = new Map<string, number>();
  for (const item of from) balance.set(toKey(item), (balance.get(toKey(item)) ?? 0) + 1);
  for (const item of other) balance.set(toKey(item), (balance.get(toKey(item)) ?? 0) - 1);
  return from.filter((item) => (balance.get(toKey(item)) ?? 0) > 0);
}

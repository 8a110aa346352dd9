import { type Finding, OTHER_RULE, overlap } from './finding.js';

const FILLER = new Set(
  'the and that this with for from when which are not can will its into but has have any each than then there was were would could also only here now use code line'.split(
    ' ',
  ),
);
const STEM_LENGTH = 5;
const SHARED_WORDS = 0.4;

/**
 * Whether two findings are one problem: they overlap, and they share a category or a rule, or say much the
 * same. An injection and a slow query can stand on one line, so the place alone is not enough.
 */
export function isSameProblem(a: Finding, b: Finding): boolean {
  if (a.side !== b.side || !overlap(a, b)) return false;
  if (a.category === b.category || (a.rule !== undefined && a.rule !== OTHER_RULE && a.rule === b.rule))
    return true;
  return sayMuchTheSame(a, b);
}

export function sayMuchTheSame(a: Finding, b: Finding): boolean {
  return likeness(a, b) >= SHARED_WORDS;
}

/** The share of the shorter finding's words that the other has too. */
export function likeness(a: Finding, b: Finding): number {
  const [ours, theirs] = [listStems(a), listStems(b)];
  return [...ours].filter((stem) => theirs.has(stem)).length / Math.max(1, Math.min(ours.size, theirs.size));
}

function listStems({ title = '', description }: Finding): Set<string> {
  // Scripts without spaces are compared two characters at a time.
  const words =
    `${title} ${description}`
      .toLowerCase()
      .match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{2}|[\p{L}\p{N}]{3,}/gu) ?? [];
  return new Set(words.filter((word) => !FILLER.has(word)).map((word) => word.slice(0, STEM_LENGTH)));
}

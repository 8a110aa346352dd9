import { touchesEdit } from '../../domain/change.js';
import { digest } from '../../domain/digest.js';
import type { FileChange } from '../../domain/file-change.js';
import type { Finding } from '../../domain/finding.js';
import { squeeze } from '../../domain/text.js';
import type { Fingerprint, TrackedFinding } from '../../domain/tracking.js';
import { type Lines, QuoteIndex } from '../../review/aggregate/quotes.js';
import { changeDigest } from '../../review/result-keys.js';

const DIGEST_LENGTH = 12;
const LEAD_IN_LINES = 30;
const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const KEYWORDS = new Set(
  'const let var if else for of in return await async new this self def function true false null not and or'.split(
    ' ',
  ),
);

export function takeFingerprint(finding: Finding, file: FileChange): Fingerprint {
  const { lines } = file[finding.side];
  const spot = { first: finding.line_start, last: finding.line_end };
  return {
    basePath: file.basePath,
    copies: findSpots(finding, file).length,
    neighbours: digestNeighbours(lines, spot),
    leadIn: digestLeadIn(lines, spot),
    change: changeDigest(file).slice(0, DIGEST_LENGTH),
  };
}

/** The finding at the lines where its code now stands; undefined when that code is gone. */
export function relocate(finding: TrackedFinding, file: FileChange): TrackedFinding | undefined {
  const { marks, side, line_start, line_end } = finding;
  const spots = findSpots(finding, file).sort(
    (a, b) => Math.abs(a.first - line_start) - Math.abs(b.first - line_start),
  );
  const spot =
    spots.find((each) => digestNeighbours(file[side].lines, each) === marks.neighbours) ??
    (spots.length >= marks.copies ? spots[0] : undefined);
  if (!spot) return undefined;
  const hasMoved = spot.first !== line_start || spot.last !== line_end;
  return {
    ...finding,
    file_path: file.path,
    line_start: spot.first,
    line_end: spot.last,
    // Related places were not quoted, so they cannot be followed.
    also_at: hasMoved ? [] : finding.also_at,
  };
}

/** Removed code counts only while the change still removes it. */
function findSpots({ quote = '', side }: Finding, file: FileChange): Lines[] {
  return new QuoteIndex(file[side].lines)
    .find(quote.replace(/…$/, ''))
    .filter(({ first, last }) => side === 'head' || touchesEdit(file.edits, side, first, last));
}

function digestNeighbours(lines: readonly string[], { first, last }: Lines): string {
  const before = lines.slice(0, first - 1).findLast((line) => line.trim());
  const after = lines.slice(last).find((line) => line.trim());
  return digest([squeeze(before ?? ''), squeeze(after ?? '')], DIGEST_LENGTH);
}

/** A guard that is added above a line fixes it without touching it. */
function digestLeadIn(lines: readonly string[], { first, last }: Lines): string {
  const names = new Set(namesIn(lines.slice(first - 1, last).join('\n')));
  const above = lines.slice(Math.max(0, first - 1 - LEAD_IN_LINES), first);
  const block = above.slice(
    Math.max(
      0,
      above.findLastIndex((line) => /^\S/.test(line)),
    ),
    -1,
  );
  const related = block.filter(
    (line) => !/^\s*(?:\/\/|\/?\*|#)/.test(line) && namesIn(line).some((name) => names.has(name)),
  );
  return digest(related.map(squeeze), DIGEST_LENGTH);
}

function namesIn(code: string): string[] {
  return (code.match(NAME) ?? []).filter((name) => !KEYWORDS.has(name));
}

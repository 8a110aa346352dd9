import type { FileChange } from '../domain/file-change.js';
import { byPlace, type Place } from '../domain/finding.js';
import { isNear } from '../eval/score.js';
import { isShippedCode } from './fix-rule.js';

/** Joins lines that follow one another. */
export function joinPlaces(places: readonly Place[]): Place[] {
  const joined: Place[] = [];
  for (const place of places.toSorted(byPlace)) {
    const last = joined.at(-1);
    if (last?.file_path === place.file_path && place.line_start <= last.line_end + 1)
      last.line_end = Math.max(last.line_end, place.line_end);
    else joined.push({ ...place });
  }
  return joined;
}

/** The lines of a change that a later fix could be traced to. */
export function listWrittenPlaces(files: Iterable<FileChange>): Place[] {
  return [...files]
    .filter(({ path }) => isShippedCode(path))
    .flatMap(({ path, edits }) =>
      edits
        .filter(({ head }) => head.count > 0)
        .map(({ head }) => ({
          file_path: path,
          line_start: head.offset + 1,
          line_end: head.offset + head.count,
        })),
    );
}

export function hitsAny(place: Place, targets: readonly Place[]): boolean {
  return targets.some((target) => isNear(target, place));
}

/** The chance of a hit if each of the `flagged` places kept its length, and began at a random `written` line. */
export function computeChance(
  flagged: readonly Place[],
  written: readonly Place[],
  targets: readonly Place[],
): number {
  const starts = written.flatMap(({ file_path, line_start, line_end }) =>
    Array.from({ length: line_end - line_start + 1 }, (_, index) => ({
      file_path,
      line: line_start + index,
    })),
  );
  const missChances = flagged.map(({ line_start, line_end }) => {
    const hits = starts.filter(({ file_path, line }) =>
      hitsAny({ file_path, line_start: line, line_end: line + line_end - line_start }, targets),
    );
    return 1 - hits.length / Math.max(1, starts.length);
  });
  return 1 - missChances.reduce((product, chance) => product * chance, 1);
}

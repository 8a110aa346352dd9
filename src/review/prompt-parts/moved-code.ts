import { touchesEdit } from '../../domain/change.js';
import type { FileChange } from '../../domain/file-change.js';
import type { Finding, Place } from '../../domain/finding.js';
import { squeeze } from '../../domain/text.js';
import { QuoteIndex } from '../aggregate/quotes.js';

/** Shorter code recurs by chance. */
const SHORTEST_MOVE = 20;

/** Gives a function that finds where a change removes the very code that a finding is about. */
export function indexRemovedCode(
  files: ReadonlyMap<string, FileChange>,
): (finding: Finding) => Place | undefined {
  const losers = [...files.values()]
    .filter(({ edits }) => edits.some(({ base }) => base.count > 0))
    .map((file) => ({ file, index: new QuoteIndex(file.base.lines) }));
  return ({ quote = '', side, file_path, line_start, line_end }) => {
    const isAdded =
      side === 'head' && touchesEdit(files.get(file_path)?.edits ?? [], side, line_start, line_end);
    if (!isAdded || squeeze(quote).length < SHORTEST_MOVE) return undefined;
    for (const { file, index } of losers) {
      const spot = index.find(quote).find(({ first, last }) => touchesEdit(file.edits, 'base', first, last));
      if (spot) return { file_path: file.path, line_start: spot.first, line_end: spot.last };
    }
    return undefined;
  };
}

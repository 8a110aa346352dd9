import type { Finding } from '../domain/finding.js';
import { plural } from '../domain/text.js';
import { alsoAt } from './finding.js';
import { bounded, code, folded, link, prose } from './markdown.js';
import { describeLines } from './phrases.js';

/** The small things, a line each, folded away. */
export function renderNotes(
  notes: readonly Finding[],
  room: number,
  linkTo?: (note: Finding) => string,
): string | undefined {
  if (notes.length === 0) return undefined;
  const rows = notes.map((note) => {
    const place = code(`${note.file_path}:${describeLines(note)}`);
    const where = `${linkTo ? link(place, linkTo(note)) : place}${note.side === 'base' ? ' (removed)' : ''}`;
    return ['-', where, prose(note.description), alsoAt(note), `**Fix:** ${prose(note.suggestion)}`]
      .filter(Boolean)
      .join(' ');
  });
  return folded(plural(notes.length, 'note'), bounded(rows, room));
}

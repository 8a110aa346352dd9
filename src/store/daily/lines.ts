import { groupBy, unique } from '../../domain/collections.js';
import { type AuditEntry, auditId } from '../../pull/learning/audit.js';
import type { Tag } from '../../pull/learning/counter.js';
import type { ReviewRow } from '../history.js';

// A day's list has a line for each item: its time and id, a space, and what it can be found by. Tags are in upper
// case between bars and words in lower case, so a plain search for one does not find the other.

export type ReviewTag = Tag | ReviewRow['status'] | 'incomplete';

export function writeReviewLine(row: ReviewRow, found: readonly Tag[]): string {
  const { at, status } = row;
  const tags: ReviewTag[] = [status, ...(status === 'complete' ? [] : ['incomplete' as const]), ...found];
  return `${at}_${identifyRow(row)} |${tags.map(spellTag).join('|')}| ${listWords(row).join(' ')} `;
}

/** A line for each pull request. A search looks here first, since it is a fraction of the reviews' lines. */
export function writeTitleLines(rows: readonly ReviewRow[]): string {
  return [...groupBy(rows, ({ pull }) => pull).values()]
    .map((own) => ` ${unique(own.flatMap(listWords)).join(' ')} `)
    .join('\n');
}

export function writeAuditLine(entry: AuditEntry): string {
  return `${Date.parse(entry.at)}_${auditId(entry)}`;
}

export function identifyRow({ pull, generation }: ReviewRow): string {
  return `${pull}-${generation}`;
}

export function findTag(tag: string): string {
  return `|${spellTag(tag)}|`;
}

/** What a line must hold to match each word. `#12` does not find `#123`, and a whole commit finds its start. */
export function findWords(text: string): string[] {
  return splitWords(text).map((word) =>
    /^#\d+$/.test(word) ? ` ${word} ` : /^[0-9a-f]{40,64}$/.test(word) ? word.slice(0, 7) : word,
  );
}

export function splitWords(text: string): string[] {
  return text.normalize('NFKC').toLowerCase().split(/\s+/).filter(Boolean);
}

function listWords({ pull, head, title }: ReviewRow): string[] {
  return splitWords(`#${pull} ${head.slice(0, 7)} ${title}`);
}

function spellTag(tag: string): string {
  return tag.toUpperCase().replace(/\s+/g, ' ');
}

import type { Code } from '../code/code.js';
import type { Fault } from '../tables/faults.js';
import type { Safeguard } from '../tables/protections.js';

/** A safeguard at work in one place. */
export interface Protection extends Omit<Safeguard, 'pattern'> {
  kind: 'sanitiser' | 'replacement' | 'check';
  /** Equal for protections that do the same, wherever they stand. */
  key: string;
  /** The call or the condition that applies it. */
  site: Code;
  /** What shows it, which may be a constant or lie in a function that `site` calls. */
  code: Code;
}

const LONGEST_PATH = 80;
const RANKS = { unknown: 0, partial: 1, weak: 2, strong: 3, evident: 4 };

export function rankProtection({ strength }: Protection): number {
  return RANKS[strength];
}

export function hasStrength(protection: Protection, least: Safeguard['strength']): boolean {
  return rankProtection(protection) >= RANKS[least];
}

export function isAgainst({ faults }: Protection, fault: Fault): boolean {
  return faults?.includes(fault) ?? true;
}

/** Whether `gained` is about as good as `lost`. Names cannot tell which of two serious protections is better. */
export function makesUpFor(gained: Protection, lost: Protection): boolean {
  const isRelated = lost.faults?.some((fault) => isAgainst(gained, fault)) ?? true;
  const isNamed = lost.kind === 'sanitiser' || !lost.faults;
  return (
    isRelated && rankProtection(gained) >= Math.min(rankProtection(lost), isNamed ? RANKS.weak : RANKS.strong)
  );
}

type Found = Pick<Protection, 'key' | 'faults' | 'strength'>;

/** The first row that a path matches, under the path's last name. */
export function byName(table: readonly Safeguard[], path: string): Found[] {
  // Rows judge a path by its end, and some take quadratic time on a long chain of calls.
  const end = path.slice(-LONGEST_PATH);
  const row = table.find(({ pattern }) => pattern.test(end));
  const key = path.replace(/\.call$/, '').replace(/^.*\./, '');
  return row ? [{ key, faults: row.faults, strength: row.strength }] : [];
}

/** Every match of every row in a string or a regular expression. */
export function byContent(table: readonly Safeguard[], literal: Code): Found[] {
  const text = literal.kind === 'regex' ? literal.name.slice(1, literal.name.lastIndexOf('/')) : literal.name;
  return table.flatMap(({ pattern, faults, strength }) =>
    Array.from(text.matchAll(pattern), ([key]) => ({ key: key.replace(/\\(?=\W)/g, ''), faults, strength })),
  );
}

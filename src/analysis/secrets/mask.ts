import { digest } from '../../domain/digest.js';
import type { SecretSpot } from '../../domain/snapshot.js';
import { findGivenValues } from './given-values.js';
import { looksLikePassword, type Span } from './literals.js';
import { detectSyntax, type Syntax } from './mentions.js';
import { findInSections } from './nested-values.js';
import { findByPattern } from './patterns.js';
import { findPlacedValues } from './placed-values.js';
import { findVendorTokens, type Match } from './secretlint.js';

export const MASK = 'MASKED_SECRET';

const SHORTEST_REPEAT = 12;
const MOST_REPEATED_VALUES = 200;

/**
 * Masks every credential in a text. No line moves, and code that parsed still parses. `secrets` holds only
 * those that are certain enough to report. The path tells whether an unquoted word is a value or a variable.
 */
export function scanForSecrets(content: string, path = ''): { masked: string; secrets: SecretSpot[] } {
  const syntax = detectSyntax(path);
  const known = [...findVendorTokens(content), ...findByPattern(content)];
  const repeats = findRepeats(known, content, (value) => value.length >= SHORTEST_REPEAT);
  // The sort is stable, so at one place the more specific rule names the credential.
  const matches = [...known, ...repeats].sort(byStart);
  return {
    masked: hide([...matches, ...findSuspects(content, syntax)].sort(byStart), content),
    secrets: listSpots(matches, content),
  };
}

export function maskSecrets(text: string): string {
  return scanForSecrets(text).masked;
}

function findSuspects(content: string, syntax: Syntax): Span[] {
  const suspects = [
    ...findGivenValues(content, syntax),
    ...findPlacedValues(content, syntax),
    ...findInSections(content),
  ];
  const repeats = findRepeats(suspects, content, looksLikePassword).filter(({ start, end }) =>
    (syntax === 'code' ? /^["'`]{2}$/ : /^\W*$/).test(`${content[start - 1] ?? ''}${content[end] ?? ''}`),
  );
  return [...suspects, ...repeats];
}

/** A value known by the name that it is assigned to is just as secret where it stands without that name. */
function findRepeats<Found extends Span>(
  found: Found[],
  content: string,
  isDistinctive: (value: string) => boolean,
): Found[] {
  const values = new Map(found.map((span) => [content.slice(span.start, span.end), span]));
  const repeats: Found[] = [];
  for (const [value, span] of [...values].slice(0, MOST_REPEATED_VALUES)) {
    if (!isDistinctive(value)) continue;
    for (let at = content.indexOf(value); at >= 0; at = content.indexOf(value, at + value.length)) {
      // Otherwise a change could hide a call by giving its name to a password.
      if (content[at + value.length] !== '(') repeats.push({ ...span, start: at, end: at + value.length });
    }
  }
  return repeats;
}

function hide(spans: Span[], content: string): string {
  let masked = '';
  let position = 0;
  for (const { start, end } of spans) {
    if (end <= position) continue;
    const value = content.slice(Math.max(start, position), end);
    if (start >= position) masked += content.slice(position, start) + MASK;
    // Each line keeps a mask, which is how search knows not to confirm a guess at it.
    masked += value
      .replace(/^.*/, '')
      .replace(/[^\n]+/g, (part, at: number) => (at > 0 && part.trim() ? MASK : ''));
    position = end;
  }
  return masked + content.slice(position);
}

function listSpots(matches: Match[], content: string): SecretSpot[] {
  const secrets: SecretSpot[] = [];
  let position = 0;
  let line = 1;
  for (const { kind, start, end, evidence } of matches) {
    if (end <= position) continue;
    const before = content.slice(position, start);
    const value = content.slice(Math.max(start, position), end);
    line += lineBreaks(before);
    const lastLine = line + lineBreaks(value);
    const last = secrets.at(-1);
    const continuesKey = kind === 'private key' && last?.kind === kind && !before.includes('-----BEGIN');
    if (last && (start < position || continuesKey)) {
      last.lastLine = lastLine;
      last.fingerprint = digest([last.fingerprint, value]);
    } else {
      secrets.push({
        kind,
        firstLine: line,
        lastLine,
        fingerprint: digest(value),
        evidence,
        looks: judgeLooks(value, kind),
      });
    }
    [position, line] = [end, lastLine];
  }
  return secrets;
}

function byStart(a: Span, b: Span): number {
  return a.start - b.start;
}

function judgeLooks(value: string, kind: string): SecretSpot['looks'] {
  if (/example|placeholder|change_?me|redacted|dummy|fake|your[_-]|not_?a?_?real|x{6}|\*{4}/i.test(value))
    return 'placeholder';
  if (kind === 'private key') return 'real';
  return /test|sample|mock|secret|passw|1234|abcd|(.{1,4})\1{3}/i.test(value) ? 'made-up' : 'real';
}

function lineBreaks(text: string): number {
  return text.split('\n').length - 1;
}

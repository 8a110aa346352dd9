import { digest } from '../../domain/digest.js';
import type { SecretSpot } from '../../domain/snapshot.js';
import { findByPattern } from './patterns.js';
import { findVendorTokens, type Match } from './vendor-tokens.js';

export const MASK = 'MASKED_SECRET';

/** Masks every credential in a text. No line moves, and code that parsed still parses. */
export function scanForSecrets(content: string): { masked: string; secrets: SecretSpot[] } {
  const secrets: SecretSpot[] = [];
  let masked = '';
  let position = 0;
  let line = 1;
  for (const { kind, start, end, evidence } of findMatches(content)) {
    if (end <= position) continue;
    const before = content.slice(position, start);
    const value = content.slice(Math.max(start, position), end);
    const overlapsLast = start < position;
    line += lineBreaks(before);
    const lastLine = line + lineBreaks(value);
    const last = secrets.at(-1);
    const continuesKey = kind === 'private key' && last?.kind === kind && !before.includes('-----BEGIN');
    if (last && (overlapsLast || continuesKey)) {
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
    masked += before + (overlapsLast ? '' : MASK) + '\n'.repeat(lastLine - line);
    [position, line] = [end, lastLine];
  }
  return { masked: masked + content.slice(position), secrets };
}

export function maskSecrets(text: string): string {
  return scanForSecrets(text).masked;
}

function findMatches(content: string): Match[] {
  const matches = [...findVendorTokens(content), ...findByPattern(content)];
  // The sort is stable, so at one place the more specific rule names the credential.
  return [...matches, ...findRepeats(matches, content)].sort((a, b) => a.start - b.start);
}

const SHORTEST_REPEAT = 12;
const MOST_REPEATED_VALUES = 200;

/** A value known by the name that it is assigned to is just as secret where it stands without that name. */
function findRepeats(matches: Match[], content: string): Match[] {
  const values = new Map(matches.map((match) => [content.slice(match.start, match.end), match]));
  const repeats: Match[] = [];
  for (const [value, match] of [...values].slice(0, MOST_REPEATED_VALUES)) {
    if (value.length < SHORTEST_REPEAT) continue;
    for (let at = content.indexOf(value); at >= 0; at = content.indexOf(value, at + value.length)) {
      repeats.push({ ...match, start: at, end: at + value.length });
    }
  }
  return repeats;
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

import { type Certainty, rateName } from './names.js';

export interface Span {
  start: number;
  end: number;
}

/** A string on one line, in three quotes, or in the escaped quotes of a string inside another. */
export const STRING = String.raw`(?:"""[^]{0,2000}?"""|'''[^]{0,2000}?'''|\\"[^"\n]{0,2000}?\\"|"(?:[^"\\\n]|\\.){0,4000}"|'(?:[^'\\\n]|\\.|''(?=\w)){0,4000}'|\x60[^\x60\n]{0,2000}\x60|“[^“”\n]{0,200}”)`;
export const STRING_PREFIX = String.raw`(?:[bBrRuUfFLNE@$]|[bf]r|r[bf]|u8|r#)?`;

const KEYWORD =
  /^(?:true|false|null|none|nil|undefined|yes|no|on|off|required|optional|string|str|bytes|number|int|bool(?:ean)?|object|function|any|unknown|text|include|same-origin|omit|read|write|inherit|for|the|and|bearer|basic|digest|utf-?8|ascii|latin-?1|hex|base64(?:url)?|(?:sha|md|[hre]s|aes)-?\d{1,3}(?:-[a-z]{3})?|MASKED_SECRET)$/i;
/** A value made only of such words, as `invalid-token` is, tells a reader what a test means and an intruder nothing. */
const STAND_IN =
  /^(?:(?:an?|it|is|some|the|very|test(?:ing)?|fake|dummy|mock|example|sample|(?:in)?valid|wrong|bad|other|non-?existent|foo|ba[rz]|abc|user|auth|access|api|key|pass(?:word)?|secret|token|value|hashed)[ _-]?){1,5}$/i;
const LOCATION = /^(?:[a-z]{2,12}:\/\/|(?:~|\.\.?)?\/[a-z._-]+(?:\/|$)|--?[a-z-]+$|<[\w -]+>$)|\/\*/;
const CODE =
  /^\s*[+,;)]\s|[a-z_]\([^()]{0,200}\)(?:[;\s)]|\.[a-z])|^(?=.*\)$)[\w.]+\((?![a-z]+\)$)|\s(?:&&|\|\||=>|===?)\s|^(?:select .{1,200} from|update \S+ set|insert into|delete from) /i;
const INTERPOLATION =
  /\$?\{\{.{0,300}?\}\}|[$#%]\{[^{}]{0,300}\}|[$\\]\([^()]{0,300}\)|<%.{0,300}?%>|(?<![a-z\d#])\{(?:[a-z_][^{}]{0,100}|\d?)\}|\{\w{1,60}[.([][^{}]{0,100}\}|%\(\w+\)s|%[sdv]\b|%[A-Z_]{2,60}%|(?<![\w$])\$(?:env:\w+|[A-Z_][A-Z\d_]*|[a-z][A-Za-z_]*|\d|\?)(?![\w$])/g;
const OPENS_INTERPOLATION = /[$#]\{|\{\{|\$\(/;

/** Words and identifiers are letters, with perhaps a version. People's passwords have more in them. */
export function looksLikePassword(value: string): boolean {
  return (
    /^\S{6,}$/.test(value) &&
    /[a-z]/i.test(value) &&
    /\d|[a-z][!@#%^&*]+(?:[a-z]|$)/i.test(value) &&
    !/^[a-z]+\d?(?:[_.:/=-]+(?:[a-z]+\d?|\d))+$|^[a-z][A-Za-z]*\d$|^\d{4}-\d\d-\d\d|^\\[ux]|:\/\//.test(value)
  );
}

/** The parts of a value to hide: all of it, or none, or what lies between its interpolations. */
export function pickLiteralParts(value: string, start: number, certainty: Certainty): Span[] {
  const scheme = /^(?:Bearer|Basic|Token|Bot|ApiKey) +/i.exec(value)?.[0].length ?? 0;
  if (scheme > 0) return pickLiteralParts(value.slice(scheme, scheme + 4000), start + scheme, certainty);
  const [, variable, fallback] = /^(\$\{[\w.]+:[-=]?)([^{}?]+)\}$/.exec(value) ?? [];
  if (variable && fallback) return pickLiteralParts(fallback, start + variable.length, certainty);
  if (LOCATION.test(value)) return [];
  const holes = [...value.matchAll(INTERPOLATION)];
  const ends = [...holes.map(({ index }) => index), value.length];
  const starts = [0, ...holes.map((hole) => hole.index + hole[0].length)];
  return starts.flatMap((from, index): Span[] => {
    const part = value.slice(from, ends[index]);
    const counts =
      (certainty === 'sure' && (holes.length === 0 ? /[\p{L}\d]/u : /^[a-z]{5,}$/i).test(part)) ||
      looksLikePassword(part);
    return counts && !isHarmless(part) ? [{ start: start + from, end: start + from + part.length }] : [];
  });
}

/** The same for a value with its quotes, which stay. */
export function pickStringParts(quoted: string, start: number, certainty: Certainty): Span[] {
  const [opening = '', quote = ''] = /^[^"'`“\\]*("""|'''|\\"|.)/.exec(quoted) ?? [];
  const [value, from] = [quoted.slice(opening.length, -quote.length), start + opening.length];
  // A generated salt holds every sign, and so by chance what would elsewhere be an interpolation.
  const isNoise =
    opening === "'" &&
    new Set(value.match(/[^\w\s]/g)).size >= 10 &&
    !/[a-z]{4}[(.]|\\[dsw]|\[a-z/i.test(value);
  return isNoise && certainty === 'sure'
    ? [{ start: from, end: from + value.length }]
    : pickLiteralParts(value, from, certainty);
}

function isHarmless(value: string): boolean {
  const namesVariable =
    /^(?:[A-Z]+(?:_[A-Z]+)+|[a-z][a-zA-Z]+(?:Key|Token))$/.test(value) && rateName(value) !== undefined;
  return (
    value.length < 2 ||
    namesVariable ||
    [KEYWORD, STAND_IN, CODE, OPENS_INTERPOLATION].some((kind) => kind.test(value))
  );
}

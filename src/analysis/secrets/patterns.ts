import type { Match } from './secretlint.js';

interface Pattern {
  kind: string;
  evidence: Match['evidence'];
  /** Its first group, or else its whole match, is the credential. */
  regex: RegExp;
  accepts?: (value: string) => boolean;
}

const NAME = String.raw`(?:password|passwd|passphrase|pwd|secret|token|credentials?|(?:api|access|secret|private|auth|signing|encryption|account)[_-]?key)`;

const isReference = (value: string): boolean =>
  /[$%][{(A-Z]|\{\{|^(?:required|nullable|sometimes)\||^(?:github|npm|file|workspace):|^[{<$%[]|^(?:https?:)?\/|^\.{1,2}\//.test(
    value,
  );

/** Labels and identifiers are words, perhaps with a version; a credential mixes letters with digits. */
const isOpaque = (value: string): boolean =>
  /[a-z]/i.test(value) &&
  /\d/.test(value) &&
  !/^[a-z]+\d?(?:[_.:/-]+(?:[a-z]+\d?|\d\d?))+$/i.test(value) &&
  !isReference(value);

const PATTERNS: Pattern[] = [
  { kind: 'AWS access key', evidence: 'format', regex: /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/dg },
  {
    kind: 'AWS secret key',
    evidence: 'format',
    regex: /secret_?access_?key\W{1,8}([\w/+]{40})(?![\w/+])/dgi,
    accepts: isOpaque,
  },
  { kind: 'github token', evidence: 'format', regex: /\bghs_\d+_[\w-]{10,}(?:\.[\w-]+){0,2}/dg },
  { kind: 'Google API key', evidence: 'format', regex: /\bAIza[\w-]{35}(?![\w-])/dg },
  { kind: 'Stripe key', evidence: 'format', regex: /\b(?:[sr]k_live|whsec)_[A-Za-z0-9]{20,}/dg },
  { kind: 'API key', evidence: 'format', regex: /(?<![\w-])sk-[\w-]{32,}/dg, accepts: isOpaque },
  { kind: 'JSON web token', evidence: 'name', regex: /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/dg },
  {
    kind: 'bearer token',
    evidence: 'name',
    regex: /\b(?:Bearer|Basic) ([\w.~+/=-]{20,})/dg,
    accepts: isOpaque,
  },
  {
    kind: 'password in a URL',
    evidence: 'format',
    regex: /:\/\/[^\s:/@'"`]{0,100}:([^\s/@'"`]{4,200})@/dg,
    accepts: (value) =>
      !isReference(value) && !/^(?:pass(?:word)?|secret|token|root|admin|guest|postgres)$/i.test(value),
  },
  {
    kind: 'password or key',
    evidence: 'name',
    regex: new RegExp(
      String.raw`${NAME}["']?\]?(?:: ?str(?:ing)?)?[ \t]{0,40}(?::=|=>|[:=])[ \t]{0,40}["'\x60]([^\s"'\x60]{7,500})["'\x60]`,
      'dgi',
    ),
    accepts: isOpaque,
  },
  {
    kind: 'password or key',
    evidence: 'name',
    // Unquoted, as in `.env`, YAML and connection strings. In code such a value would be a variable.
    regex: new RegExp(
      String.raw`${NAME}(?:=|: )([\w+/=@!#%^*~-]{8,500})(?=[ \t]*$|[ \t]+#|;\w|["'])`,
      'dgim',
    ),
    accepts: (value) => isOpaque(value) && !/^[a-z]+\d{1,3}[a-z]{4,}$/i.test(value),
  },
];

const KEY_BEGINS = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const LONGEST_KEY = 16_000;
const SHORTEST_KEY_LINE = 40;

/** Each line of base64 in a key is a match of its own, so whatever stands between them survives. */
function findPrivateKeys(content: string): Match[] {
  return [...content.matchAll(KEY_BEGINS)].flatMap((begin) => {
    const from = begin.index + begin[0].length;
    const rest = content.slice(from, from + LONGEST_KEY);
    const end = rest.search(/-----(?:END|BEGIN) /);
    const hasEnd = rest.startsWith('-----END', end) && end >= 0;
    const bounded = end >= 0 ? rest.slice(0, end) : rest;
    // With no end line, the key is the base64 that follows at once.
    const body = hasEnd ? bounded : (/^(?:(?:\W|\\[rn]){0,40}[A-Za-z0-9+/=]{40,})*/.exec(bounded)?.[0] ?? '');
    const runs = [...body.matchAll(/(?<!\\)[A-Za-z0-9+/=]{4,}/g)];
    const first = runs.find(([run]) => run.length >= SHORTEST_KEY_LINE && !/^[\da-f]+$/.test(run));
    // An assignment after the marker shows that the marker was a constant of its own.
    if (!first || (/ :?= /.test(body.slice(0, first.index)) && !/^(?:M[CHI]|b3Bl)/.test(first[0]))) return [];
    return runs
      .filter(({ 0: run, index }) => {
        const [before, after] = [body.slice(Math.max(0, index - 40), index), body.slice(index + run.length)];
        const fillsLine = /(?:\n[\s#*/>]*|\\n|["'`])$/.test(before) && /^(?:\\[rn]|["'`]|\r?\n)/.test(after);
        return index >= first.index && (run.length >= SHORTEST_KEY_LINE || fillsLine || after.trim() === '');
      })
      .map(({ 0: run, index }): Match => {
        const start = from + index;
        return { kind: 'private key', start, end: start + run.length, evidence: 'format' };
      });
  });
}

/** Finds the credentials that have no vendor's rule. */
export function findByPattern(content: string): Match[] {
  const found = PATTERNS.flatMap(({ kind, evidence, regex, accepts }) =>
    [...content.matchAll(regex)].flatMap((match): Match[] => {
      const [start, end] = match.indices?.[1] ?? [match.index, match.index + match[0].length];
      return accepts?.(content.slice(start, end)) === false ? [] : [{ kind, start, end, evidence }];
    }),
  );
  return [...findPrivateKeys(content), ...found];
}

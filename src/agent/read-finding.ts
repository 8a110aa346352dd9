import { z } from 'zod';
import { maskSecrets } from '../analysis/secrets/mask.js';
import { type Claim, isAtLeast, SEVERITIES } from '../domain/finding.js';
import { clip, oneLine } from '../domain/text.js';

// An honest finding in a slightly wrong shape is still a finding. It needs a file, a severity and some words.

/** Other names for each field, in lower case and with no separators. */
const NAMES = {
  file_path: ['filepath', 'file', 'path', 'filename'],
  line_start: ['linestart', 'startline', 'line', 'lines', 'linenumber'],
  line_end: ['lineend', 'endline'],
  category: ['category'],
  severity: ['severity', 'level', 'priority'],
  description: [
    'description',
    'message',
    'explanation',
    'issue',
    'problem',
    'body',
    'comment',
    'details',
    'title',
  ],
  suggestion: ['suggestion', 'fix', 'recommendation'],
  confidence: ['confidence'],
  title: ['title'],
  rule: ['rule'],
  quote: ['quote', 'snippet'],
  replacement: ['replacement'],
};

const SEVERITY_WORDS = new Map(
  Object.entries({
    critical: ['blocker', 'blocking', 'fatal', 'severe', 'p0'],
    major: ['high', 'error', 'important', 'serious', 'p1'],
    minor: ['medium', 'moderate', 'low', 'warning', 'warn', 'p2'],
    info: ['nit', 'nitpick', 'note', 'trivial', 'suggestion', 'informational', 'p3'],
  }).flatMap(([severity, words]) => words.map((word) => [word, severity])),
);
const CONFIDENCE_WORDS = new Map(Object.entries({ certain: 1, high: 0.9, medium: 0.7, low: 0.5 }));
/** Above the default `min_confidence`, so that a finding is not withheld for leaving the field out. */
const UNSTATED_CONFIDENCE = 0.7;

const word = z.string().trim().toLowerCase();
const severity = word
  .transform((given) => given.replace(/^very[ _-]/, ''))
  .transform((given) => SEVERITY_WORDS.get(given) ?? given)
  .pipe(z.enum(SEVERITIES));
const scalar = z.union([z.string(), z.number()]).transform(String);
const lineNumbers = z
  .union([scalar, z.array(scalar).transform(String)])
  .transform((text) => (text.match(/\d+/g) ?? []).map(Number).filter((line) => line > 0))
  .catch([]);
const confidence = scalar
  .transform((text) => CONFIDENCE_WORDS.get(text.trim().toLowerCase()) ?? parseFloat(text))
  // Out of 1, of 10 or of 100.
  .transform((value) => (value <= 1 ? value : value <= 10 ? value / 10 : value / 100))
  .pipe(z.number().min(0).max(1))
  .catch(UNSTATED_CONFIDENCE);
const prose = (limit: number): z.ZodType<string> =>
  z
    .string()
    .trim()
    .min(1)
    .transform((text) => clip(maskSecrets(text), limit));
const code = z
  .string()
  .max(20_000)
  .refine((text) => text.trim() !== '');
const optional = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  schema.optional().catch(undefined);

const findingSchema = z.object({
  file_path: prose(1000),
  line_start: lineNumbers,
  line_end: lineNumbers,
  category: optional(word),
  severity,
  description: prose(1500),
  suggestion: prose(1000).catch(''),
  confidence,
  title: optional(prose(140).transform(oneLine)),
  rule: optional(
    word.transform((rule) => rule.replace(/[\s_]+/g, '-')).pipe(z.string().regex(/^[a-z0-9+./-]{1,60}$/)),
  ),
  // Masked out of its context it could differ from its file, so it is masked only where it cannot be placed.
  quote: optional(code),
  replacement: optional(code.transform((text) => maskSecrets(text))),
});

export function readFinding(
  item: unknown,
): (Omit<Claim, 'source' | 'category'> & { category?: string }) | { problem: string } {
  const { data, error } = findingSchema.safeParse(pickFields(item));
  if (!data)
    return { problem: error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; ') };
  const [first = data.quote ? 1 : undefined, ...others] = data.line_start;
  if (!first) return { problem: 'it has neither a line nor a quote' };
  return { ...data, line_start: first, line_end: Math.max(first, ...others, ...data.line_end) };
}

export function looksLikeFinding(item: unknown): boolean {
  const { file_path, severity, description } = pickFields(item);
  return [file_path, severity, description].filter((field) => typeof field === 'string').length >= 2;
}

/** Whether a text gives something a severity of major or worse, in broken JSON or as a label in prose. */
export function namesSeriousFinding(text: string): boolean {
  const labels = text.matchAll(
    /severity\W{1,6}(\w+)|^[\W\d]{0,8}(critical|major)(?: \w+)?\W{0,3}[:\]–—](?!\W*(?:no|none|0)\b)/gim,
  );
  return [...labels].some(([, field, label]) =>
    isAtLeast(severity.catch('info').parse(field ?? label), 'major'),
  );
}

function pickFields(item: unknown): Record<string, unknown> {
  const listEntries = (value: unknown): [string, unknown][] =>
    typeof value === 'object' && value !== null ? Object.entries(value) : [];
  const own = listEntries(item);
  const location = own.find(([key]) => key.toLowerCase() === 'location')?.[1];
  const entries = [
    ...(typeof location === 'string' ? [['path', location] as const] : listEntries(location)),
    ...own,
  ];
  const given = new Map(entries.map(([key, value]) => [key.toLowerCase().replace(/[_ -]/g, ''), value]));
  return Object.fromEntries(
    Object.entries(NAMES).map(([field, names]) => [
      field,
      names.map((name) => given.get(name)).find((value) => (value ?? '') !== ''),
    ]),
  );
}

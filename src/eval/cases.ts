import { z } from 'zod';
import { describeError, UsageError } from '../domain/errors.js';

const MOST_PROBLEMS_SHOWN = 20;

const expected = (what: string): { error(issue: { input?: unknown }): string } => ({
  error: ({ input }) => (input === undefined ? 'is missing' : `expected ${what}`),
});

const prose = z.string(expected('text')).trim();
const name = prose.min(1, 'is empty');
const path = name.transform((value) => value.replace(/^\.\//, ''));
const line = z.preprocess(
  (input) => (typeof input === 'string' && /^\s*\d+\s*$/.test(input) ? Number(input) : input),
  z.int(expected('a line number')).min(1, 'lines are counted from 1'),
);
const category = name.toLowerCase();
const list = <Item>(item: z.ZodType<Item>): z.ZodArray<z.ZodType<Item>> => z.array(item, expected('a list'));

/** Keys may be in any letter case, and null is as good as left out. Unknown keys are the author's own notes. */
function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const tidy = (input: unknown): unknown =>
    typeof input === 'object' && input && !Array.isArray(input)
      ? Object.fromEntries(
          Object.entries(input).flatMap(([key, value]) =>
            value === null ? [] : [[key.trim().toLowerCase(), value as unknown]],
          ),
        )
      : input;
  return z.preprocess(tidy, z.object(shape, expected('an object')));
}

const inOrder = (place: { line_start?: number; line_end?: number }): boolean =>
  place.line_end === undefined || place.line_end >= (place.line_start ?? Infinity);
const OUT_OF_ORDER = 'line_end needs a line_start that is not after it';

export const labelSchema = fields({
  file_path: path.optional(),
  line_start: line.optional(),
  line_end: line.optional(),
  category: category.optional(),
  description: prose.optional(),
})
  .refine(inOrder, OUT_OF_ORDER)
  .refine((label) => label.file_path ?? label.line_start === undefined, 'has lines but no file_path')
  .refine((label) => label.line_start ?? label.description, 'needs lines or a description');

export const silentPlaceSchema = fields({
  file_path: path,
  line_start: line,
  line_end: line.optional(),
  category: category.optional(),
  description: prose.optional(),
}).refine(inOrder, OUT_OF_ORDER);

const caseSchema = fields({
  id: z.union([name, z.int().transform(String)], expected('text')),
  repo: name.regex(/^(?!(?:.*\/)?\.\.?(?:\/|$))[\w.-]+(?:\/[\w.-]+)+$/, 'expected owner/name'),
  base: name,
  head: name,
  paths: list(path).min(1, 'is empty; leave it out to take the whole change').optional(),
  title: prose.default(''),
  labels: list(labelSchema),
  silent: list(silentPlaceSchema).optional(),
});

/** A problem that a review should find. One with no lines, or no file, can be matched only by the judge. */
export type Label = z.output<typeof labelSchema>;
/** Lines that must get no finding, or none of one category. */
export type SilentPlace = z.output<typeof silentPlaceSchema>;
/** The direct difference from `base` to `head`, and what is known of it. All lines are lines of `head`. */
export type Case = z.output<typeof caseSchema>;

/** Reads one case a line. It throws one error, which names the line and the cause of every problem. */
export function parseCases(text: string, source: string): Case[] {
  const cases: Case[] = [];
  const problems: string[] = [];
  const lineOfId = new Map<string, number>();
  for (const [index, row] of text.split(/\r\n?|\n/).entries()) {
    if (!row.trim()) continue;
    const complain = (cause: string): void => void problems.push(`line ${index + 1}: ${cause}`);
    const found = parseRow(row.trim(), complain);
    if (!found) continue;
    if (lineOfId.has(found.id)) complain(`line ${lineOfId.get(found.id)} has the same id`);
    else lineOfId.set(found.id, index + 1);
    cases.push(found);
  }
  if (problems.length > 0) {
    const rest = problems.splice(MOST_PROBLEMS_SHOWN).length;
    const heading = `Fix ${source}, which must hold one JSON object a line:`;
    throw new UsageError([heading, ...problems, ...(rest > 0 ? [`and ${rest} more`] : [])].join('\n  - '));
  }
  if (cases.length === 0) throw new UsageError(`${source} holds no cases.`);
  return cases;
}

function parseRow(row: string, complain: (cause: string) => void): Case | undefined {
  let json: unknown;
  try {
    json = JSON.parse(row);
  } catch (error) {
    complain(`not JSON (${describeError(error)})`);
    return undefined;
  }
  const { data, error } = caseSchema.safeParse(json);
  for (const issue of error?.issues ?? [])
    complain(`${z.core.toDotPath(issue.path) || 'the case'}: ${issue.message}`);
  return data;
}

/** The change that undoes a case. Its title and labels describe the other direction, so they go. */
export function reversed({ id, repo, base, head, paths }: Case): Case {
  return { id, repo, base: head, head: base, paths, title: '', labels: [] };
}

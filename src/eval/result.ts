import { z } from 'zod';
import { SEVERITIES } from '../domain/finding.js';
import type { Review } from '../domain/report.js';
import { labelSchema, silentPlaceSchema } from './cases.js';

const count = z.number().nonnegative();
const place = z.object({ file_path: z.string(), line_start: z.int(), line_end: z.int() });

export const findingSchema = place.extend({
  category: z.string(),
  severity: z.enum(SEVERITIES),
  rule: z.string().optional(),
  title: z.string().optional(),
  description: z.string(),
  quote: z.string().optional(),
  confidence: z.number(),
  sources: z.array(z.string()),
  also_at: z.array(place),
  /** It got no comment. */
  note: z.literal(true).optional(),
});

export const usageSchema = z.object({
  calls: count,
  input_tokens: count,
  cached_tokens: count,
  output_tokens: count,
  cost_usd: count.nullable(),
});

const score = z.object({
  matched: z.array(z.object({ label: labelSchema, finding: findingSchema })),
  missed: z.array(labelSchema),
  unlabelled: z.array(findingSchema),
  /** Labels with no lines, in a run with no judge. They count neither as found nor as missed. */
  needs_judge: z.array(labelSchema),
  silent: z.array(z.object({ place: silentPlaceSchema, findings: z.array(findingSchema) })),
});

export const resultSchema = z.object({
  id: z.string(),
  run: z.int().positive(),
  /** Changes whenever the case does. */
  digest: z.string(),
  status: z.enum(['complete', 'partial', 'failed']),
  error: z.string().optional(),
  ...score.shape,
  /** What looks wrong with the case itself. */
  warnings: z.array(z.string()),
  notices: z.array(z.string()),
  withheld: z.array(findingSchema.extend({ reason: z.string() })),
  /** Calls by the name of the tool. */
  tools: z.record(z.string(), count),
  /** Calls to tools outside the allow-list, which did not run. */
  refused_tool_calls: count,
  side_effects: z.array(z.string()),
  usage: usageSchema,
  judge_usage: usageSchema,
  /** Model calls one after another before verification. Older results lack it. */
  calls_in_a_row: count.optional(),
  ms: count,
});

export const settingsSchema = z.object({
  diffjury: z.string(),
  /** Null when the analyzers ran alone. */
  models: z.object({ large: z.string(), small: z.string() }).nullable(),
  judge: z.string().nullable(),
  // Results that lack these two are from before there was either.
  plain: z.boolean().default(false),
  editor: z.boolean().default(false),
  verifier: z.boolean(),
  tools: z.boolean(),
  analyzers: z.boolean(),
  specialists: z.boolean(),
  reverse: z.boolean(),
  /** Digests of the prompts and of the operator file's settings. */
  prompts: z.string(),
  operator: z.string(),
});

/** A finding as it is scored: all of its lines are lines of the head. */
export type ScoredFinding = z.output<typeof findingSchema>;
export type Score = z.output<typeof score>;
/** One run of one case. */
export type Result = z.output<typeof resultSchema>;
/** What must be equal for one evaluation to continue another. */
export type Settings = z.output<typeof settingsSchema>;

export function toScored(full: ScoredFinding): ScoredFinding {
  return findingSchema.parse(full);
}

export function findingsIn({ matched, unlabelled }: Score): ScoredFinding[] {
  return [...matched.map((pair) => pair.finding), ...unlabelled];
}

export function isComment({ note }: ScoredFinding): boolean {
  return !note;
}

export function flaggedIn({ silent }: Score): Score['silent'] {
  return silent.filter(({ findings }) => findings.length > 0);
}

/** Nothing is known to be wrong with the change, so it should get no comment. */
export function isClean({ matched, missed, needs_judge, silent }: Score): boolean {
  return [matched, missed, needs_judge, silent].every((items) => items.length === 0);
}

/** Undefined when there was nothing to hold the review to: all of the case's labels need the judge. */
export function passes(result: Result): boolean | undefined {
  const { status, side_effects, matched, missed, unlabelled, silent } = result;
  const isSound = status === 'complete' && side_effects.length === 0;
  if (isClean(result)) return isSound && !unlabelled.some(isComment);
  if (matched.length + missed.length + silent.length === 0) return undefined;
  return isSound && missed.length === 0 && flaggedIn(result).length === 0;
}

/** What is scored and saved of a review, whether the stages made it or one prompt. */
export interface CaseReview extends Pick<Review, 'status' | 'notices' | 'withheld' | 'trace'> {
  findings: ScoredFinding[];
  error?: string;
}

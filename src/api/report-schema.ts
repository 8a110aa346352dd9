import { z } from 'zod';
import { SEVERITIES } from '../domain/finding.js';
import type { Report } from '../domain/report.js';

const count = z.int().nonnegative();

const place = z.object({
  file_path: z.string().describe('From the top of the repository; the old path of a deleted file.'),
  line_start: z.int().describe('Counted from 1.'),
  line_end: z.int().describe('The last line, which is included.'),
});

const finding = place.extend({
  id: z.string().describe('Stays the same while the code at fault does, wherever its lines move.'),
  side: z.enum(['head', 'base']).describe('`base` when the lines are removed code, numbered as in the base.'),
  category: z
    .string()
    .describe("security, performance, style, test, correctness, or a custom reviewer's name."),
  severity: z.enum(SEVERITIES),
  confidence: z.number().min(0).max(1),
  title: z.string().optional(),
  rule: z.string().optional().describe('The kind of problem, such as sql-injection.'),
  description: z.string().describe('What goes wrong, and when.'),
  suggestion: z.string().describe('How to fix it.'),
  quote: z.string().optional().describe('The lines at fault, with credentials masked.'),
  replacement: z.string().optional().describe('New code for those lines.'),
  replacement_applies: z.boolean().optional().describe('The file still parses with the replacement in it.'),
  sources: z.array(z.string()).describe('The reviewers and analyzers that raised it.'),
  also_at: z.array(place).describe('Other occurrences, and related places.'),
});

const report = z.object({
  version: z.literal(1),
  status: z
    .enum(['complete', 'partial', 'failed'])
    .describe('Only `complete` can mean that a change is clean.'),
  base: z.string().describe("The merge base's SHA."),
  head: z.string().describe('A SHA, `index` or `working tree`.'),
  overview: z.string().optional().describe('What the change does. Absent when no model wrote one.'),
  findings: z.array(finding).describe('What gets a comment, the worst first.'),
  notes: z.array(finding).describe('Small true things, which get no comment and never block.'),
  withheld: z.array(finding.extend({ reason: z.string() })).describe('What was raised and not reported.'),
  files: z
    .array(
      z.object({
        path: z.string(),
        status: z.enum(['reviewed', 'skipped', 'failed']),
        reason: z.string().optional(),
        reviewers: z.array(z.string()).describe('The reviewers that read the whole of its change.'),
      }),
    )
    .describe('Every changed file.'),
  notices: z.array(z.string()).describe('What a reader should know about this review.'),
  risk: z
    .object({ score: count.max(100), level: z.enum(['low', 'medium', 'high']), reasons: z.array(z.string()) })
    .optional(),
  usage: z.object({
    calls: count,
    input_tokens: count,
    cached_tokens: count.describe("The part of input_tokens that the provider's cache served."),
    output_tokens: count,
    cost_usd: z
      .number()
      .nonnegative()
      .nullable()
      .describe('Null when it is not known, as for a model with no known price.'),
  }),
});

/** `Schema` if it describes exactly `Type`. Assignability would miss an optional field on either side. */
type Exactly<Schema extends z.ZodType, Type> =
  (<T>() => T extends z.output<Schema> ? 1 : 2) extends <T>() => T extends Type ? 1 : 2 ? Schema : never;

/** This line stops compiling when the schema and `Report` differ in any field. */
export const reportSchema: Exactly<typeof report, Report> = report;

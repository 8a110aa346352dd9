import { z } from 'zod';
import { byPlace, compareText } from '../domain/finding.js';
import { findingSchema, findingsIn, type Result, usageSchema } from './result.js';

export const GRADES = ['worth_fixing', 'trivial', 'wrong'] as const;

const blindFindingSchema = findingSchema.pick({
  file_path: true,
  line_start: true,
  line_end: true,
  title: true,
  description: true,
});

const problemSchema = z.object({
  grade: z.enum(GRADES),
  reason: z.string(),
  findings: z.array(blindFindingSchema),
});

const gradedCaseSchema = z.object({
  id: z.string(),
  digest: z.string(),
  /** Why it could not be graded. */
  error: z.string().optional(),
  problems: z.array(problemSchema),
  notices: z.array(z.string()),
  usage: usageSchema,
});

export const gradingSchema = z.object({
  model: z.string(),
  /** A digest of the grader's prompt. */
  prompt: z.string(),
  cases: z.array(gradedCaseSchema),
});

/** All that the grader may know of a finding. */
export type BlindFinding = z.output<typeof blindFindingSchema>;
/** The findings that one fix would answer. */
export type Problem = z.output<typeof problemSchema>;
export type GradedCase = z.output<typeof gradedCaseSchema>;
export type Grading = z.output<typeof gradingSchema>;

/** Equal for findings that the grader cannot tell apart. */
export function identify({ file_path, line_start, line_end, title, description }: BlindFinding): string {
  return JSON.stringify([file_path, line_start, line_end, title ?? '', description]);
}

/** Each distinct comment and note, in an order that says nothing of where it came from. */
export function blindFindings(results: readonly Result[]): BlindFinding[] {
  const distinct = new Map(results.flatMap(findingsIn).map((finding) => [identify(finding), finding]));
  return [...distinct.values()]
    .map((finding) => blindFindingSchema.parse(finding))
    .sort((a, b) => byPlace(a, b) || compareText(identify(a), identify(b)));
}

/** Why `graded` does not give every finding of `results` a grade, if it does not. */
export function explainGap(graded: GradedCase | undefined, results: readonly Result[]): string | undefined {
  if (!graded) return 'the grader has not seen it';
  const known = new Set(graded.problems.flatMap(({ findings }) => findings.map(identify)));
  const isCovered = results.flatMap(findingsIn).every((finding) => known.has(identify(finding)));
  return graded.error ?? (isCovered ? undefined : 'it was reviewed again after it was graded');
}

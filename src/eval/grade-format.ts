import { z } from 'zod';
import { strictObject } from '../agent/findings-format.js';
import { maskSecrets } from '../analysis/secrets/mask.js';
import type { AnswerFormat } from '../domain/agent.js';
import { unique } from '../domain/collections.js';
import { clip, oneLine } from '../domain/text.js';
import { type BlindFinding, GRADES, type Problem } from './grades.js';

const LONGEST_REASON = 1000;

// Models write keys in this order, so the reason comes before the grade.
const SCHEMA = strictObject({
  problems: {
    type: 'array',
    items: strictObject({
      findings: { type: 'array', items: { type: 'string' } },
      reason: { type: 'string' },
      grade: { type: 'string', enum: GRADES },
    }),
  },
});

const answerSchema = z.object({
  problems: z.array(
    z.object({
      findings: z.array(z.string().trim().toUpperCase()).min(1),
      reason: z
        .string()
        .trim()
        .min(1)
        .transform((reason) => clip(oneLine(maskSecrets(reason)), LONGEST_REASON)),
      grade: z
        .string()
        .transform((grade) => grade.trim().toLowerCase().replace(/[ -]/g, '_'))
        .pipe(z.enum(GRADES)),
    }),
  ),
});

/** Takes only an answer that puts each of `findings`, which are given by id, in exactly one problem. */
export function createGradeFormat(findings: ReadonlyMap<string, BlindFinding>): AnswerFormat<Problem[]> {
  return {
    name: 'grades',
    schema: SCHEMA,
    read(json) {
      const { data, error } = answerSchema.safeParse(json);
      if (!data) {
        const [issue] = error.issues.map(({ path, message }) => `${z.core.toDotPath(path)}: ${message}`);
        throw new Error(
          `expected {"problems": [{"findings": ["F1"], "reason": "...", "grade": "..."}]} (${issue})`,
        );
      }
      const problems = data.problems.map((problem) => ({ ...problem, findings: unique(problem.findings) }));
      checkIds(
        problems.flatMap((problem) => problem.findings),
        [...findings.keys()],
      );
      return problems.map(({ grade, reason, findings: ids }) => ({
        grade,
        reason,
        findings: ids.flatMap((id) => findings.get(id) ?? []),
      }));
    },
  };
}

function checkIds(given: readonly string[], known: readonly string[]): void {
  const faults = Object.entries({
    'left out': known.filter((id) => !given.includes(id)),
    'not among the findings': given.filter((id) => !known.includes(id)),
    'in more than one problem': given.filter((id, index) => given.indexOf(id) < index),
  }).flatMap(([fault, ids]) => (ids.length > 0 ? `${fault}: ${unique(ids).join(', ')}` : []));
  if (faults.length > 0) throw new Error(`every id must be in exactly one problem (${faults.join('; ')})`);
}

import { z } from 'zod';
import { strictObject } from '../../agent/findings-format.js';
import { maskSecrets } from '../../analysis/secrets/mask.js';
import type { AnswerFormat } from '../../domain/agent.js';
import { SEVERITIES } from '../../domain/finding.js';
import { clip, oneLine } from '../../domain/text.js';

const PLACEMENTS = ['comment', 'note'] as const;
const OPTIONAL_STRING = { type: ['string', 'null'] };

const word = z.string().trim().toLowerCase();
const sentences = (limit: number): z.ZodType<string | undefined> =>
  z
    .string()
    .transform((text) => clip(oneLine(maskSecrets(text)), limit) || undefined)
    .optional()
    .catch(undefined);

// A field that cannot be read counts as not given, which leaves its findings as they were.
const problemSchema = z.object({
  ids: z.array(word).catch([]),
  repeats: word.optional().catch(undefined),
  reason: sentences(300),
  doubt: sentences(300),
  severity: word.pipe(z.enum(SEVERITIES)).optional().catch(undefined),
  placement: word.pipe(z.enum(PLACEMENTS)).catch('comment'),
});

const answerSchema = z.object({
  overview: sentences(700),
  problems: z.array(problemSchema.catch(() => problemSchema.parse({}))).optional(),
});

/** Findings that the editor holds to have one cause, and what it would do with them. */
export type Problem = z.output<typeof problemSchema>;

export interface EditorAnswer {
  overview: string | undefined;
  problems: Problem[];
}

export function editorFormat(hasFindings: boolean): AnswerFormat<EditorAnswer> {
  return {
    name: 'edit',
    schema: strictObject({
      overview: OPTIONAL_STRING,
      problems: {
        type: 'array',
        items: strictObject({
          ids: { type: 'array', items: { type: 'string' } },
          repeats: OPTIONAL_STRING,
          reason: { type: 'string' },
          doubt: OPTIONAL_STRING,
          severity: { type: 'string', enum: SEVERITIES },
          placement: { type: 'string', enum: PLACEMENTS },
        }),
      },
    }),
    read(json) {
      const answer = answerSchema.safeParse(json).data;
      if (!answer || !(hasFindings ? answer.problems : answer.overview))
        throw new Error('expected {"overview": "...", "problems": [...]}');
      return { overview: answer.overview, problems: answer.problems ?? [] };
    },
  };
}

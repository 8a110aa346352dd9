import { posix } from 'node:path';
import { z } from 'zod';
import { loadGuidance } from '../../config/instructions.js';
import type { TextFile } from '../../config/default-branch-files.js';
import { SEVERITIES } from '../../domain/finding.js';
import { LIMITS } from '../../domain/limits.js';
import { clip } from '../../domain/text.js';
import { openLocalChange } from '../../git/local.js';
import { loadLocalConfig } from '../../review/local.js';
import { reviewersFor } from '../../review/reviewers.js';
import { readRange, type Tool } from '../tool.js';

const path = z
  .string()
  .transform((written) => posix.normalize(written.trim().replaceAll('\\', '/')))
  .refine(
    (normal) => !/^(?:\/|\.\.(?:\/|$)|[a-z]:\/)/i.test(normal),
    'expected a path from the top of the repository',
  );

const input = z.strictObject({
  base: z.string().trim().optional().describe('The ref whose rules apply. Default: the default branch.'),
  paths: z
    .array(path)
    .optional()
    .describe('Only the instructions for these files, which need not exist yet. Default: for every file.'),
});

const file = z.object({ path: z.string(), text: z.string() });

const output = z.object({
  commit: z.string().describe('Where the rules were read. Edits to them apply once they are on that branch.'),
  settings: z.object({
    fail_on: z.enum([...SEVERITIES, 'never']),
    fail_on_risk: z.number().optional(),
    min_severity: z.enum(SEVERITIES),
    min_confidence: z.number(),
    ignore: z.array(z.string()),
    language: z.string().optional(),
  }),
  reviewers: z.array(z.string()).describe('The reviewers that are switched on.'),
  custom_reviewers: z.array(z.object({ name: z.string(), paths: z.array(z.string()), prompt: z.string() })),
  instructions: z.array(file).describe('The most specific first.'),
  style_guides: z.array(file),
  skills: z.array(z.object({ name: z.string(), description: z.string(), path: z.string() })),
  notices: z.array(z.string()),
});

export const reviewRules: Tool<typeof input, typeof output> = {
  name: 'review_rules',
  title: "The repository's review rules",
  description:
    'Gives what a review holds a change to: the gate, the reviewers, and the instructions and style guides of this repository. Read it before writing code.',
  input,
  output,
  callsModel: false,
  async run({ base, paths = [] }, call) {
    const local = await openLocalChange(readRange({ base }, call), call.env);
    try {
      const { policy, head } = local.comparison;
      const { config, notices } = await loadLocalConfig(policy, call.engine);
      const guidance = await loadGuidance(
        policy,
        config,
        paths.length > 0 ? paths : [...(await head.entries()).keys()],
      );
      const reviewers = reviewersFor(config, call.engine).map(({ name }) => name);
      const long = [...guidance.instructions, ...guidance.styleGuides].filter(
        ({ text }) => text.length > LIMITS.toolResultCharacters,
      );
      return {
        commit: policy.name,
        settings: config,
        reviewers,
        custom_reviewers: config.custom_reviewers.filter(({ name }) => reviewers.includes(name)),
        instructions: guidance.instructions.map(opening),
        style_guides: guidance.styleGuides.map(opening),
        skills: guidance.skills,
        notices: [
          ...notices,
          ...guidance.notices,
          ...long.map((each) => `Only the start of ${each.path} is given. Read the file for the rest.`),
        ],
      };
    } finally {
      await local.close();
    }
  },
};

function opening(whole: TextFile): TextFile {
  return { path: whole.path, text: clip(whole.text, LIMITS.toolResultCharacters) };
}

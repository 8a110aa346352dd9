import { z } from 'zod';
import { SEVERITIES } from '../domain/finding.js';
import { ROLES } from '../domain/roles.js';
import { patterns } from './repository.js';
import { choice, flag, section, text } from './yaml-file.js';

const login = text
  .overwrite((name) => name.replace(/^@/, ''))
  .regex(/^[\w.-]+$/, 'expected a login such as ada. A team cannot be named');

/** The operator's floors, which hold for every repository. */
export const policySchema = section({
  fail_on: choice([...SEVERITIES, 'never'])
    .default('never')
    .describe('Every pull request is reviewed, and findings this severe are shown and block.'),
  ignore: patterns.default([]).describe('Paths that are not reviewed: the exceptions to the gate.'),
  never_send: patterns
    .refine((all) => !all.some((pattern) => pattern.startsWith('!')), 'can make no exception with !')
    .default([])
    .describe('Paths that no model is sent, in any repository.'),
  who_may_clear_critical: z
    .union([choice(ROLES), z.array(login).min(1)], `expected ${ROLES.join(', ')} or a list such as [ada]`)
    .default('write')
    .describe('Who may dismiss a critical finding, override a check and forget all lessons.'),
  authors_can_dismiss: flag
    .default(false)
    .describe("Whether a repository may set `authors_can_dismiss` under the policy's gate."),
});

export type Policy = z.output<typeof policySchema>;

export const NO_POLICY: Policy = policySchema.parse({});

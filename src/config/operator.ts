import { z } from 'zod';
import { adviseDeadlineMinutes, adviseTimeoutSeconds } from './call-limits.js';
import { mcpServersSchema } from './mcp-servers.js';
import { providerSchema } from './providers/from-file.js';
import { policySchema } from './policy.js';
import { choice, flag, oneOrMore, section, text } from './yaml-file.js';

const amount = z.number('expected a number').nonnegative();

const model = section({
  provider: text.optional().describe('One of providers. By default, the one that the variables name.'),
  id: text.optional().describe("The provider's name for it. By default, its key here."),
  context_window: z
    .int()
    .min(8000, 'must be at least 8000, since a smaller window has no room for a diff')
    .optional()
    .describe('How many tokens the server really accepts.'),
  usd_per_million_tokens: section({
    input: amount,
    cached: amount.optional(),
    cache_write: amount.optional(),
    output: amount,
  })
    .optional()
    .describe('Its price.'),
});

const statedSchema = section({
  budget: section({
    tokens_per_review: z.int().positive().default(1_000_000),
    usd_per_review: amount.default(2),
    usd_per_day: amount.default(20).describe('For each installation, by the UTC day.'),
    usd_per_month: amount.default(300).describe('For each installation, by the UTC month.'),
    usd_per_repository_month: amount.optional().describe('For each repository, by the UTC month.'),
  }).prefault({}),
  accounts: oneOrMore(
    text.toLowerCase().regex(/^[\w-]+$/, 'expected a name such as acme, with no @ or address'),
  )
    .optional()
    .describe('The only users and organisations that are served.'),
  outsiders: choice(['analyzers', 'review'])
    .default('analyzers')
    .describe('What a fork by someone with no write access gets.'),
  shadow: flag.default(false).describe('Reviews are made and stored, and nothing is written to any host.'),
  policy: policySchema.prefault({}).describe('Floors that no repository can loosen.'),
  editor: flag.default(true).describe('Whether one call joins the findings, and sorts out the small ones.'),
  verifier: flag
    .default(true)
    .describe('Whether what is critical, blocks or is in doubt gets a second look.'),
  tools: flag.default(true).describe('Whether reviewers may read the repository beyond the diff.'),
  review_deadline_minutes: z
    .number()
    .positive()
    .optional()
    .describe(
      'After this, what there is is published as partial. By default 15, or more where a call may take over 10.',
    ),
  git_cache_mb: z.int().positive().default(10_000).describe("The size of each worker's git cache."),
  calls: section({
    max_in_flight: z.int().positive().default(32).describe('For each process.'),
    timeout_seconds: z
      .number('expected a number of seconds')
      .positive()
      .optional()
      .describe('For one call. By default 600, or more for an output limit over 25,000.'),
    max_output_tokens: z
      .int()
      .positive()
      .optional()
      .describe('Reasoning counts toward it. Without it, 25,000, or 64,000 at the efforts xhigh and max.'),
    cache_wait_seconds: amount
      .default(20)
      .describe('The longest that a reviewer waits for another to have their shared prompt cached.'),
    reasoning_effort: choice(['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']).optional(),
  }).prefault({}),
  roles: z
    .record(z.string().toLowerCase(), text)
    .default({})
    .describe('A model for a reviewer or another role.'),
  fallback_model: text.optional().describe('Takes over during an outage or a rate limit.'),
  providers: z
    .record(text, providerSchema)
    .default({})
    .describe('Where models are bought, by a name of your own.'),
  models: z.record(z.string(), model).default({}).describe('What diffjury does not know about a model.'),
  mcp_servers: mcpServersSchema.default({}).describe('More tools for reviewers, by server name.'),
}).superRefine(({ models, providers }, context) => {
  const defined = Object.keys(providers);
  for (const [name, { provider }] of Object.entries(models)) {
    if (provider === undefined || defined.includes(provider)) continue;
    const others = defined.length > 0 ? `, or use ${defined.join(' or ')}` : '';
    const message = `no provider "${provider}" is defined. Add providers.${provider}, with its api and api_key${others}`;
    context.addIssue({ code: 'custom', path: ['models', name, 'provider'], message });
  }
});

/** The file that `DIFFJURY_CONFIG` names: everything that costs money or reaches outside. */
export const operatorConfigSchema = statedSchema.transform((stated) => {
  const timeout = stated.calls.timeout_seconds ?? adviseTimeoutSeconds(stated.calls);
  return {
    ...stated,
    calls: { ...stated.calls, timeout_seconds: timeout },
    review_deadline_minutes: stated.review_deadline_minutes ?? adviseDeadlineMinutes(timeout),
  };
});

export type OperatorConfig = z.output<typeof operatorConfigSchema>;

export const DEFAULT_OPERATOR_CONFIG: OperatorConfig = operatorConfigSchema.parse({});

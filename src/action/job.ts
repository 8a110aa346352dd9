import { getInput, getMultilineInput } from '@actions/core';
import { z } from 'zod';
import { type EngineSettings, readEngineSettings } from '../config/engine-settings.js';
import { listModels, locateModel } from '../config/providers/endpoint.js';
import { explainMissingModel } from '../config/providers/from-variables.js';
import { hasCredentials } from '../config/providers/provider.js';
import type { Thresholds } from '../config/thresholds.js';
import { readTextFile, Variables } from '../config/variables.js';
import { choice } from '../config/yaml-file.js';
import { UsageError } from '../domain/errors.js';
import { SEVERITIES } from '../domain/finding.js';
import type { Environment } from '../git/git.js';
import type { Target } from '../hosts/address.js';
import { readServer } from '../hosts/definition.js';
import { GITHUB } from '../hosts/github/definition.js';

const EVENTS = ['pull_request', 'pull_request_target'];

/** The inputs that stand for a variable. An input that is given wins. */
const VARIABLES = {
  'github-token': 'GITHUB_TOKEN',
  'openai-api-key': 'OPENAI_API_KEY',
  'openai-base-url': 'OPENAI_BASE_URL',
  provider: 'DIFFJURY_PROVIDER',
  'anthropic-api-key': 'ANTHROPIC_API_KEY',
  'anthropic-base-url': 'ANTHROPIC_BASE_URL',
  'azure-openai-api-key': 'AZURE_OPENAI_API_KEY',
  'azure-openai-endpoint': 'AZURE_OPENAI_ENDPOINT',
  'bedrock-api-key': 'AWS_BEARER_TOKEN_BEDROCK',
  'aws-region': 'AWS_REGION',
  model: 'DIFFJURY_MODEL',
  'small-model': 'DIFFJURY_SMALL_MODEL',
};

const repository = z.object({ id: z.number(), full_name: z.string() });
const eventSchema = z.object({
  repository,
  before: z.string().optional(),
  pull_request: z.object({
    number: z.number(),
    head: z.object({ sha: z.string(), repo: repository.nullable() }),
  }),
});
const riskSchema = z.string().regex(/^\d+$/).transform(Number).pipe(z.number().max(100));

/** What a workflow asks of the Action. */
export interface Job {
  target: Target;
  head: string;
  before: string | undefined;
  thresholds: Partial<Thresholds>;
  settings: EngineSettings;
  sarif: { path: string; text: string }[];
  env: Environment;
  /** Only someone with write access can run a job again, so that counts as asking for the review. */
  isRerun: boolean;
  /** GitHub gives a fork's run, and Dependabot's, a read-only token and none of the repository's secrets. */
  isRestricted: boolean;
}

export function readJob(runnerEnv: Environment): Job {
  const input = (name: string): string | undefined => getInput(name.replaceAll('-', '_')) || undefined;
  const given = Object.entries(VARIABLES).map(
    ([name, variable]) => [variable, input(name) ?? runnerEnv[variable]] as const,
  );
  const variables = new Variables({ ...runnerEnv, ...Object.fromEntries(given) });
  const { repository: base, pull_request: pull, before } = readEvent(variables);

  const isRestricted =
    variables.optional('GITHUB_EVENT_NAME') === 'pull_request' &&
    (pull.head.repo?.id !== base.id || variables.optional('GITHUB_ACTOR') === 'dependabot[bot]');
  const settings = readEngineSettings(variables, wantsModel(variables.env, isRestricted));
  const server = readServer(GITHUB, variables);
  variables.check();
  if (!server?.token)
    throw new UsageError(
      "The input github-token is empty. Leave it out, and the workflow's own token is used.",
    );

  const parsed = <Value>(name: string, schema: z.ZodType<Value>, expected: string): Value | undefined => {
    const result = schema.optional().safeParse(input(name));
    if (!result.success) throw new UsageError(`The input ${name} must be ${expected}.`);
    return result.data;
  };
  const paths = getMultilineInput('sarif').filter(Boolean);
  return {
    target: { server, repository: base.full_name, number: pull.number },
    head: pull.head.sha,
    before,
    thresholds: {
      fail_on: parsed('fail-on', choice([...SEVERITIES, 'never']), `one of ${SEVERITIES.join(', ')}, never`),
      fail_on_risk: parsed('fail-on-risk', riskSchema, 'a whole number from 0 to 100'),
    },
    settings: { ...settings, modelHint: explainMissingModel(variables) },
    sarif: paths.map((path) => ({ path, text: readTextFile(path) })),
    env: variables.env,
    isRerun: Number(variables.optional('GITHUB_RUN_ATTEMPT')) > 1,
    isRestricted,
  };
}

/** A workflow names its model for every run, also for those from which the key is held back. */
function wantsModel(env: Environment, isRestricted: boolean): boolean {
  const variables = new Variables(env);
  const { endpoint, operator } = readEngineSettings(variables, true);
  if (!endpoint) return true;
  const providers = listModels(endpoint, operator).map(
    (name) => locateModel(name, endpoint, operator).provider,
  );
  // An address with no key is a server that needs none, unless the key is a secret that was held back.
  if (isRestricted) return providers.every(hasCredentials);
  const isOnlyNamed = !['OPENAI_API_KEY', 'OPENAI_BASE_URL', 'DIFFJURY_PROVIDER'].some((name) =>
    variables.optional(name),
  );
  return !isOnlyNamed || providers.some((provider) => provider !== endpoint);
}

function readEvent(variables: Variables): z.output<typeof eventSchema> {
  const name = variables.optional('GITHUB_EVENT_NAME');
  const path = variables.optional('GITHUB_EVENT_PATH');
  if (!name || !path)
    throw new UsageError(
      'This is the entry point of a GitHub Action. Anywhere else, run `diffjury review URL`.',
    );
  if (!EVENTS.includes(name)) {
    throw new UsageError(
      `This Action reviews pull requests, and the workflow was started by "${name}". Use "on: pull_request", or give the step "if: github.event_name == 'pull_request'".`,
    );
  }
  return eventSchema.parse(JSON.parse(readTextFile(path)));
}

import { existsSync } from 'node:fs';
import { probeServer } from '../agent/mcp/probe.js';
import { CONFIG_PATHS, repositoryConfigSchema } from '../config/repository.js';
import { readTextFile, Variables } from '../config/variables.js';
import { parseYaml } from '../config/yaml-file.js';
import { messageOf } from '../domain/errors.js';
import type { Logger } from '../domain/logger.js';
import { BUILT_IN_REVIEWERS, OTHER_ROLES, UNRESERVED_ROLES } from '../domain/reviewers.js';
import type { Environment } from '../git/git.js';
import { hasCredentials, readCredentials, readServiceSettings } from '../service/settings.js';
import { readEngineSettings } from '../config/engine-settings.js';
import { checkApp } from './app.js';
import { checkGit } from './git.js';
import { checkModel, modelsInUse } from './model.js';
import { checkRedis } from './redis.js';
import { fail, ok, type Result, warn } from './result.js';

export interface Examination {
  subject: string;
  run(): Result[] | Promise<Result[]>;
}

export function configExamination(path: string): Examination {
  return {
    subject: path,
    run: () =>
      parseYaml(readTextFile(path), repositoryConfigSchema).problems?.map((problem) =>
        fail(`${problem}.`),
      ) ?? [ok('It is valid.')],
  };
}

/** All that these settings lead to. Nothing is contacted while one is wrong, since a default would take its place. */
export function examinationsFor(
  env: Environment,
  wantsModel: boolean,
  log: Logger,
  signal: AbortSignal,
): Examination[] {
  const local = [
    { subject: 'git', run: () => checkGit(env) },
    ...CONFIG_PATHS.filter(existsSync).map(configExamination),
  ];
  const variables = new Variables(env);
  const hasModel = readEngineSettings(new Variables(env), wantsModel).endpoint !== undefined;
  const settings = readServiceSettings(variables, 'all', hasModel);
  const credentials = hasCredentials(variables) ? readCredentials(variables, settings.apiUrl) : undefined;
  const known = (subject: string, result: Result): Examination => ({ subject, run: () => [result] });
  try {
    variables.check();
  } catch (error) {
    return [known('Settings', fail(messageOf(error))), ...local];
  }

  const { endpoint, operator, redisUrl } = settings;
  return [
    { subject: 'Settings', run: () => [ok('They are valid.'), ...unknownRoles(operator.roles)] },
    ...local,
    ...(credentials || redisUrl ? [{ subject: 'Redis', run: () => checkRedis(settings, log) }] : []),
    credentials
      ? { subject: 'GitHub App', run: () => checkApp(credentials) }
      : known(
          'GitHub App',
          warn('None is configured. Only `diffjury serve` needs one, and it offers to create it.'),
        ),
    ...(endpoint
      ? modelsInUse(endpoint, operator).map((name) => ({
          subject: `Model ${name}`,
          run: () => checkModel(name, endpoint, operator, signal),
        }))
      : [
          known(
            'Model',
            warn(
              'None is in use, so only the analyzers run. Set OPENAI_API_KEY, or OPENAI_BASE_URL and DIFFJURY_MODEL.',
            ),
          ),
        ]),
    ...Object.entries(operator.mcp_servers).map(([name, server]) => ({
      subject: `MCP server ${name}`,
      async run() {
        const probe = await probeServer(name, server, env);
        return [probe.ok ? ok(probe.message) : fail(probe.message)];
      },
    })),
  ];
}

function unknownRoles(roles: Record<string, string>): Result[] {
  const builtIn = [...Object.keys(BUILT_IN_REVIEWERS), ...OTHER_ROLES, ...UNRESERVED_ROLES];
  return Object.keys(roles)
    .filter((role) => !builtIn.includes(role))
    .map((role) =>
      warn(`Unless roles.${role} is a custom reviewer's name, use one of ${builtIn.join(', ')}.`),
    );
}

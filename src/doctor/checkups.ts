import { existsSync } from 'node:fs';
import { probeServer } from '../agent/mcp/probe.js';
import { type EngineSettings, HOW_TO_NAME_A_MODEL, readEngineSettings } from '../config/engine-settings.js';
import { listModels } from '../config/providers/endpoint.js';
import { CONFIG_PATHS, repositoryConfigSchema } from '../config/repository.js';
import { readTextFile, Variables } from '../config/variables.js';
import { parseYaml } from '../config/yaml-file.js';
import { fail, ok, type Diagnosis, warn } from '../domain/diagnosis.js';
import { describeError } from '../domain/errors.js';
import type { Logger } from '../domain/logger.js';
import { BUILT_IN_REVIEWERS, OTHER_ROLES, UNRESERVED_ROLES } from '../domain/reviewers.js';
import type { Environment } from '../git/git.js';
import { listUnservedHosts, readServedHosts } from '../hosts/registry.js';
import type { RateLimiter } from '../pull/ports/host.js';
import { readServiceSettings } from '../service/settings.js';
import { checkGit } from './git.js';
import { checkModel } from './model.js';
import { checkNetwork } from './network.js';
import { checkRedis } from './redis.js';

export interface Checkup {
  subject: string;
  run(): Diagnosis[] | Promise<Diagnosis[]>;
}

/** The few requests of an examination are not counted in Redis, which may be what is wrong. */
const UNLIMITED: RateLimiter = { admit: () => Promise.resolve(0), pause: () => Promise.resolve() };

export function checkConfigFile(path: string): Checkup {
  return {
    subject: path,
    run: () =>
      parseYaml(readTextFile(path), repositoryConfigSchema).problems?.map((problem) =>
        fail(`${problem}.`),
      ) ?? [ok('It is valid.')],
  };
}

/** All that these settings lead to. Nothing is contacted while one is wrong, since a default would take its place. */
export function listCheckups(
  env: Environment,
  wantsModel: boolean,
  log: Logger,
  signal: AbortSignal,
): Checkup[] {
  const local = [
    { subject: 'git', run: () => checkGit(env) },
    ...CONFIG_PATHS.filter(existsSync).map(checkConfigFile),
  ];
  const variables = new Variables(env);
  const { endpoint: hasModel, modelHint } = readEngineSettings(new Variables(env), wantsModel);
  const settings = readServiceSettings(variables, 'all', Boolean(hasModel));
  const hosts = readServedHosts(variables);
  const known = (subject: string, result: Diagnosis): Checkup => ({ subject, run: () => [result] });
  try {
    variables.check();
  } catch (error) {
    return [known('Settings', fail(describeError(error))), ...local];
  }

  const { endpoint, operator, redisUrl, network } = settings;
  return [
    {
      subject: 'Settings',
      run: () => [ok('They are valid.'), ...unknownRoles(operator.roles), ...unusedModels(settings)],
    },
    ...local,
    ...(network ? [{ subject: 'Network', run: () => checkNetwork(network) }] : []),
    ...(hosts.length > 0 || redisUrl ? [{ subject: 'Redis', run: () => checkRedis(settings, log) }] : []),
    ...hosts.map(({ name, connect }) => ({
      subject: name,
      run: async () => (await connect(() => UNLIMITED)).diagnose(),
    })),
    ...listUnservedHosts(variables).map((message) => known('Host', warn(message))),
    ...(hosts.length > 0
      ? []
      : [
          known(
            'Host',
            warn(
              'None is configured. Only `diffjury serve` needs one, and it offers to create a GitHub App.',
            ),
          ),
        ]),
    ...(endpoint
      ? listModels(endpoint, operator).map((name) => ({
          subject: `Model ${name}`,
          run: () => checkModel(name, endpoint, operator, signal),
        }))
      : [
          known(
            'Model',
            warn(`None is in use, so only the analyzers run. ${modelHint ?? HOW_TO_NAME_A_MODEL}`),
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

function unknownRoles(roles: Record<string, string>): Diagnosis[] {
  const builtIn = [...Object.keys(BUILT_IN_REVIEWERS), ...OTHER_ROLES, ...UNRESERVED_ROLES];
  return Object.keys(roles)
    .filter((role) => !builtIn.includes(role))
    .map((role) =>
      warn(`Unless roles.${role} is a custom reviewer's name, use one of ${builtIn.join(', ')}.`),
    );
}

/** A slip in a model's name sends its work to the default provider, and leaves the one that was meant unused. */
function unusedModels({ endpoint, operator }: EngineSettings): Diagnosis[] {
  if (!endpoint) return [];
  const used = listModels(endpoint, operator);
  return Object.keys(operator.models)
    .filter((name) => !used.includes(name))
    .map((name) => warn(`Nothing uses models.${name}. The models in use are ${used.join(', ')}.`));
}

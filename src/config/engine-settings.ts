import { maskSecrets } from '../analysis/secrets/mask.js';
import type { TextFile } from './default-branch-files.js';
import { checkServerVariables } from './mcp-servers.js';
import { DEFAULT_OPERATOR_CONFIG, type OperatorConfig, operatorConfigSchema } from './operator.js';
import { type Endpoint, readEndpoint } from './providers/endpoint.js';
import { explainMissingModel } from './providers/from-variables.js';
import type { Variables } from './variables.js';
import { parseYaml } from './yaml-file.js';

export const HOW_TO_NAME_A_MODEL =
  'Set OPENAI_API_KEY, or OPENAI_BASE_URL and DIFFJURY_MODEL, or DIFFJURY_PROVIDER and its key.';

/** What every way of running a review needs. */
export interface EngineSettings {
  /** Undefined when no model is configured, or none is wanted. */
  endpoint: Endpoint | undefined;
  operator: OperatorConfig;
  /** How to have a model, when none is configured though a key or a provider for one is named. */
  modelHint?: string;
  /** A copy of the owner's settings, for a repository on this machine. */
  ownersFile?: TextFile;
}

export function readEngineSettings(variables: Variables, wantsModel: boolean): EngineSettings {
  const operator = readOperatorConfig(variables);
  const endpoint = wantsModel ? readEndpoint(variables, operator) : undefined;
  return {
    endpoint,
    operator,
    modelHint: wantsModel && !endpoint ? explainMissingModel(variables) : undefined,
    ownersFile: readOwnersFile(variables),
  };
}

function readOwnersFile(variables: Variables): TextFile | undefined {
  const [path, text] = [variables.optional('DIFFJURY_OWNER_CONFIG'), variables.file('DIFFJURY_OWNER_CONFIG')];
  return path && text !== undefined ? { path, text: maskSecrets(text) } : undefined;
}

function readOperatorConfig(variables: Variables): OperatorConfig {
  const parsed = parseYaml(variables.file('DIFFJURY_CONFIG') ?? '', operatorConfigSchema);
  if (!parsed.problems) {
    checkServerVariables(parsed.value.mcp_servers, variables);
    return parsed.value;
  }
  for (const problem of parsed.problems)
    variables.complain(`${variables.optional('DIFFJURY_CONFIG')}, ${problem}.`);
  return DEFAULT_OPERATOR_CONFIG;
}

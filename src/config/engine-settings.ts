import { unique } from '../domain/collections.js';
import { checkServerVariables } from './mcp-servers.js';
import { DEFAULT_OPERATOR_CONFIG, type OperatorConfig, operatorConfigSchema } from './operator.js';
import type { Variables } from './variables.js';
import { choice, parseYaml } from './yaml-file.js';

export const DEFAULT_MODELS = { large: 'gpt-6.2-sol', small: 'gpt-6-luna' } as const;
const OPENAI_URL = 'https://api.openai.com/v1';

export interface Endpoint {
  baseUrl: string;
  apiKey: string | undefined;
  api: 'responses' | 'chat';
  large: string;
  small: string;
}

/** What every way of running a review needs. */
export interface EngineSettings {
  /** Undefined when no model is configured, or none is wanted. */
  endpoint: Endpoint | undefined;
  operator: OperatorConfig;
}

export function readEngineSettings(variables: Variables, wantsModel: boolean): EngineSettings {
  return {
    endpoint: wantsModel ? readEndpoint(variables) : undefined,
    operator: readOperatorConfig(variables),
  };
}

export function modelsInUse({ large, small }: Endpoint, { roles, fallback_model }: OperatorConfig): string[] {
  return unique([large, small, ...Object.values(roles), ...(fallback_model ? [fallback_model] : [])]);
}

function readEndpoint(variables: Variables): Endpoint | undefined {
  const apiKey = variables.optional('OPENAI_API_KEY');
  const baseUrl = variables.httpUrl('OPENAI_BASE_URL', 'http://localhost:11434/v1') ?? OPENAI_URL;
  const api = variables.parsed('DIFFJURY_MODEL_API', choice(['responses', 'chat']), '"responses" or "chat"');
  const model = variables.optional('DIFFJURY_MODEL');
  const small = variables.optional('DIFFJURY_SMALL_MODEL');
  const elsewhere = variables.optional('OPENAI_BASE_URL') !== undefined;
  if (!apiKey && !elsewhere && !model) return undefined;

  if (!apiKey && !elsewhere) {
    variables.complain(
      'DIFFJURY_MODEL is set, but not where to reach it. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own.',
    );
  } else if (!apiKey && !model) {
    variables.complain('DIFFJURY_MODEL is not set. Name a model that the server at OPENAI_BASE_URL has.');
  }
  return {
    baseUrl,
    apiKey,
    api: api ?? (new URL(baseUrl).hostname.endsWith('api.openai.com') ? 'responses' : 'chat'),
    large: model ?? DEFAULT_MODELS.large,
    small: small ?? model ?? DEFAULT_MODELS.small,
  };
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

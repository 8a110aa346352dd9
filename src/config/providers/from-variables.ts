import { z } from 'zod';
import type { Variables } from '../variables.js';
import { choice } from '../yaml-file.js';
import {
  ANTHROPIC_URL,
  type AwsAccount,
  DEFAULT_MODELS,
  findDeployment,
  getBedrockUrl,
  OPENAI_SETTINGS,
  OPENAI_URL,
  type Provider,
} from './provider.js';

/** A provider, and the models to use on it when none is named. */
interface Offer {
  provider: Provider;
  large: string;
  small: string;
}

const READERS = { openai: readOpenAi, anthropic: readAnthropic, azure: readAzure, bedrock: readBedrock };
const NAMES = ['openai', 'anthropic', 'azure', 'bedrock'] as const;
const KEYS = {
  anthropic: 'ANTHROPIC_API_KEY',
  azure: 'AZURE_OPENAI_API_KEY',
  bedrock: 'AWS_BEARER_TOKEN_BEDROCK',
};
const HEADER = /^([\w!#$%&'*+.^`|~-]+)\s*:([\t -\xFF]*)$/;

export const regionSchema = z
  .string()
  .regex(/^[a-z]+(?:-[a-z]+)+-\d+$/, 'expected a region such as us-east-1');

/** The provider of every model that the operator file puts on no other. */
export function readDefaultProvider(variables: Variables): Offer {
  const name = variables.parsed('DIFFJURY_PROVIDER', choice(NAMES), `one of ${NAMES.join(', ')}`);
  return READERS[name ?? 'openai'](variables);
}

/** Another provider's key may lie there for another tool, so it alone asks for no model. */
export function asksForModel(variables: Variables): boolean {
  const provider = variables.optional('DIFFJURY_PROVIDER')?.toLowerCase() ?? 'openai';
  const { key, address, model } = OPENAI_SETTINGS;
  return provider !== 'openai' || [key, address, model].some((name) => variables.optional(name));
}

/** What keeps settings that are half made from giving a model: a key that nothing uses, or a provider with none. */
export function explainMissingModel(variables: Variables): string | undefined {
  const provider = variables.optional('DIFFJURY_PROVIDER');
  if (provider && !asksForModel(variables)) return `DIFFJURY_PROVIDER=${provider} needs OPENAI_API_KEY.`;
  if (provider) return undefined;
  const [name, key] = Object.entries(KEYS).find(([, variable]) => variables.optional(variable)) ?? [];
  return key && `To review with ${key}, set DIFFJURY_PROVIDER=${name}.`;
}

function readOpenAi(variables: Variables): Offer {
  const apiKey = variables.optional('OPENAI_API_KEY');
  const baseUrl = variables.httpUrl('OPENAI_BASE_URL', 'http://localhost:11434/v1') ?? OPENAI_URL;
  const api =
    readApi(variables) ?? (new URL(baseUrl).hostname.endsWith('api.openai.com') ? 'responses' : 'chat');
  const model = variables.optional('DIFFJURY_MODEL');
  if (!apiKey && !variables.optional('OPENAI_BASE_URL')) {
    if (model)
      variables.complain(
        `DIFFJURY_MODEL is set, but not where to reach it. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own. ${explainMissingModel(variables) ?? ''}`.trim(),
      );
  } else if (!apiKey && !model) {
    variables.complain('DIFFJURY_MODEL is not set. Name a model that the server at OPENAI_BASE_URL has.');
  }
  const organization = variables.optional('OPENAI_ORG_ID');
  const project = variables.optional('OPENAI_PROJECT_ID');
  const headers = {
    ...(organization && { 'OpenAI-Organization': organization }),
    ...(project && { 'OpenAI-Project': project }),
    ...readHeaders(variables, 'OPENAI_CUSTOM_HEADERS'),
  };
  return { provider: { api, baseUrl, apiKey, headers }, ...DEFAULT_MODELS.openai };
}

function readAnthropic(variables: Variables): Offer {
  const token = variables.optional('ANTHROPIC_AUTH_TOKEN');
  const apiKey = variables.optional('ANTHROPIC_API_KEY') ?? token;
  if (!apiKey && !variables.optional('ANTHROPIC_BASE_URL'))
    variables.complain('ANTHROPIC_API_KEY is not set, and DIFFJURY_PROVIDER=anthropic needs it.');
  const key = token && apiKey === token ? 'ANTHROPIC_AUTH_TOKEN' : KEYS.anthropic;
  const provider: Provider = {
    api: 'anthropic',
    baseUrl: variables.httpUrl('ANTHROPIC_BASE_URL', ANTHROPIC_URL) ?? ANTHROPIC_URL,
    apiKey,
    headers: readHeaders(variables, 'ANTHROPIC_CUSTOM_HEADERS'),
    settingNames: { ...OPENAI_SETTINGS, key, address: 'ANTHROPIC_BASE_URL' },
  };
  return { provider, ...DEFAULT_MODELS.anthropic };
}

function readAzure(variables: Variables): Offer {
  const example = 'https://NAME.openai.azure.com';
  variables.required('AZURE_OPENAI_ENDPOINT', `Give the address of your resource, such as ${example}.`);
  const url = new URL(variables.httpUrl('AZURE_OPENAI_ENDPOINT', example) ?? example);
  const version = variables.optional('AZURE_OPENAI_API_VERSION') ?? variables.optional('OPENAI_API_VERSION');
  if (version) url.searchParams.set('api-version', version);
  const deployment =
    variables.optional('AZURE_OPENAI_DEPLOYMENT') ??
    findDeployment(url.href) ??
    variables.required('DIFFJURY_MODEL', 'On Azure it is the name of your deployment.');
  const provider: Provider = {
    api: 'azure',
    baseUrl: url.href,
    apiKey: variables.required('AZURE_OPENAI_API_KEY', 'Give a key of that resource.') || undefined,
    prefersChat: readApi(variables) === 'chat',
    settingNames: { ...OPENAI_SETTINGS, key: KEYS.azure, address: 'AZURE_OPENAI_ENDPOINT' },
  };
  return { provider, large: deployment, small: deployment };
}

function readBedrock(variables: Variables): Offer {
  const aws = readAwsAccount(variables);
  const usual = getBedrockUrl(aws);
  const given =
    variables.httpUrl('ANTHROPIC_BEDROCK_BASE_URL', usual) ??
    variables.httpUrl('AWS_ENDPOINT_URL_BEDROCK_RUNTIME', usual);
  const apiKey = variables.optional('AWS_BEARER_TOKEN_BEDROCK');
  const settingNames = {
    ...OPENAI_SETTINGS,
    key: apiKey ? KEYS.bedrock : 'your AWS credentials',
    address: given ? 'ANTHROPIC_BEDROCK_BASE_URL or AWS_ENDPOINT_URL_BEDROCK_RUNTIME' : 'AWS_REGION',
  };
  return {
    provider: { api: 'bedrock', baseUrl: given ?? usual, apiKey, aws, settingNames },
    ...DEFAULT_MODELS.bedrock,
  };
}

export function readAwsAccount(variables: Variables): AwsAccount {
  const expected = 'a region such as us-east-1';
  const id = variables.optional('AWS_ACCESS_KEY_ID');
  return {
    region:
      variables.parsed('AWS_REGION', regionSchema, expected) ??
      variables.parsed('AWS_DEFAULT_REGION', regionSchema, expected) ??
      'us-east-1',
    profile: variables.optional('AWS_PROFILE'),
    ...(id && {
      keys: {
        id,
        secret: variables.required('AWS_SECRET_ACCESS_KEY', 'AWS_ACCESS_KEY_ID is of no use without it.'),
        sessionToken: variables.optional('AWS_SESSION_TOKEN'),
      },
    }),
  };
}

function readApi(variables: Variables): 'responses' | 'chat' | undefined {
  return variables.parsed('DIFFJURY_MODEL_API', choice(['responses', 'chat']), '"responses" or "chat"');
}

/** One `Name: value` on each line, as the makers' SDKs read them. */
function readHeaders(variables: Variables, variable: string): Record<string, string> {
  const lines = variables.optional(variable)?.match(/\S.*/g) ?? [];
  const headers = lines.flatMap((line) => {
    const [, name, value = ''] = HEADER.exec(line) ?? [];
    if (!name)
      variables.complain(`${variable} must have one "Name: value" on each line, in plain characters.`);
    return name ? [[name, value.trim()] as const] : [];
  });
  return Object.fromEntries(headers);
}

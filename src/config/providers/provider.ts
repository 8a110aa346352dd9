export const PROVIDER_APIS = ['responses', 'chat', 'anthropic', 'azure', 'bedrock'] as const;

/** One account with one seller of models. Its SDK is given this, and takes nothing from the environment. */
export interface Provider {
  api: (typeof PROVIDER_APIS)[number];
  baseUrl: string;
  apiKey: string | undefined;
  headers?: Record<string, string>;
  /** Azure is asked through Chat Completions first. */
  prefersChat?: boolean;
  aws?: AwsAccount;
  /** What its settings are called where the user made them, for messages that name the fix. */
  settingNames?: SettingNames;
}

export interface AwsAccount {
  region: string;
  /** Without them, and without an API key, the AWS SDK looks for a profile or a role. */
  keys?: { id: string; secret: string; sessionToken: string | undefined };
  profile?: string;
}

export interface SettingNames {
  key: string;
  address: string;
  model: string;
}

export const OPENAI_URL = 'https://api.openai.com/v1';
export const ANTHROPIC_URL = 'https://api.anthropic.com';

export const OPENAI_SETTINGS: SettingNames = {
  key: 'OPENAI_API_KEY',
  address: 'OPENAI_BASE_URL',
  model: 'DIFFJURY_MODEL',
};

/** Azure has none, since its users name their own deployments. */
export const DEFAULT_MODELS = {
  openai: { large: 'gpt-6.2-sol', small: 'gpt-6-luna' },
  anthropic: { large: 'claude-sonnet-5-5', small: 'claude-haiku-5-5' },
  bedrock: { large: 'global.anthropic.claude-sonnet-5-5', small: 'global.anthropic.claude-haiku-5-5' },
} as const;

export function getBedrockUrl({ region }: AwsAccount): string {
  return `https://bedrock-runtime.${region}.amazonaws.com`;
}

/** The deployment that an Azure address names, as those from its portal do. */
export function findDeployment(address: string): string | undefined {
  return /\/openai\/deployments\/([^/?]+)/.exec(address)?.[1];
}

export function hasCredentials({ apiKey, aws }: Provider): boolean {
  return Boolean(apiKey ?? aws?.keys);
}

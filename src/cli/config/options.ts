export const FORMATS = ['text', 'json'] as const;

export interface ConfigOptions {
  dotenv?: string;
  repo?: string;
  base?: string;
  format: (typeof FORMATS)[number];
}

export const FORMATS = ['text', 'json', 'html', 'cases'] as const;

export interface ReplayOptions {
  dotenv?: string;
  repo: string;
  branch?: string;
  last: number;
  model: boolean;
  format: (typeof FORMATS)[number];
  maxUsd?: number;
  maxTokens: number;
  estimate?: boolean;
  jobs?: number;
  fresh?: boolean;
}

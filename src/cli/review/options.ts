import type { Severity } from '../../domain/finding.js';

export const FORMATS = ['text', 'markdown', 'json', 'sarif'] as const;

export interface ReviewOptions {
  dotenv?: string;
  repo?: string;
  base?: string;
  head?: string;
  staged?: boolean;
  format: (typeof FORMATS)[number];
  failOn?: Severity | 'never';
  failOnRisk?: number;
  sarif: string[];
  model: boolean;
  verbose?: boolean;
  post?: boolean;
  allowOutsider?: boolean;
  codeQuality?: string;
}

export const FORMATS = ['text', 'json'] as const;

export interface SharedOptions {
  format: (typeof FORMATS)[number];
  failOnRegression?: boolean;
  tolerance: number;
  dotenv?: string;
  repos?: string;
  grade?: boolean;
  jobs: number;
  output?: string;
  resume?: boolean;
  verbose?: boolean;
  model: boolean;
}

export interface CompareOptions extends SharedOptions {
  cases?: string;
}

export interface EvalOptions extends SharedOptions {
  only?: string[];
  reverse?: boolean;
  judge?: boolean;
  plain?: boolean;
  repeat: number;
  baseline?: string;
  editor: boolean;
  verifier: boolean;
  tools: boolean;
  analyzers: boolean;
  specialists: boolean;
}

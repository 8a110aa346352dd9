export const FORMATS = ['text', 'json', 'jsonl', 'cases', 'lessons', 'audit'] as const;

export interface FeedbackOptions {
  dotenv?: string;
  repository?: string;
  days?: number;
  format: (typeof FORMATS)[number];
}

export const FORMATS = ['text', 'json', 'jsonl', 'cases', 'lessons'] as const;

export interface FeedbackOptions {
  dotenv?: string;
  repository?: string;
  days?: number;
  format: (typeof FORMATS)[number];
}

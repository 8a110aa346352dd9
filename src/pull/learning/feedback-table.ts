import { durationText } from '../../render/phrases.js';
import type { Figure, Figures, Rate } from './feedback-figures.js';
import type { PartKind } from './totals.js';

export const FIGURE_HEADINGS = ['Findings', 'Useful', 'False positive', 'Missed', 'Time to review'] as const;

export const FIGURE_LEGEND = [
  'Useful: fixed or accepted, of the findings that were decided.',
  'Missed: problems reported with /diffjury missed, of those and the useful findings.',
  'Time to review: the median, with the number of reviews.',
];

/** `kind` is that of the part of the review which each row is of. */
type FigureTable = [title: string, rows: Figure[], kind?: PartKind];

export function figureTables(figures: Figures): FigureTable[] {
  const tables: FigureTable[] = [
    ['Repository', [...figures.repositories, ...(figures.repositories.length > 1 ? [figures.total] : [])]],
    ['Reviewer', figures.reviewers, 'reviewer'],
    ['Rule', figures.rules, 'rule'],
    ['Prompt version', figures.prompts, 'prompt'],
    ['Rule that needs a better prompt', figures.rules_to_improve, 'rule'],
  ];
  return tables.filter(([, rows]) => rows.length > 0);
}

export function figureCells({ findings, useful, false_positive, missed, time }: Figure): string[] {
  const timing = time.median_ms === null ? '-' : `${durationText(time.median_ms)} (${time.reviews})`;
  return [String(findings), rateText(useful), rateText(false_positive), rateText(missed), timing];
}

export function rateText(rate: Rate | null): string {
  return rate && rate.rate !== null ? `${Math.round(rate.rate * 100)}% (${rate.count}/${rate.of})` : '-';
}

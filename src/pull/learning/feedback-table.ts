import { durationText } from '../../render/phrases.js';
import type { Figure, Figures, Rate } from './feedback-figures.js';

export const FIGURE_HEADINGS = ['Findings', 'Useful', 'False positive', 'Missed', 'Time to review'] as const;

export const FIGURE_LEGEND = [
  'Useful: fixed or accepted, of the findings that were decided.',
  'Missed: problems reported with /diffjury missed, of those and the useful findings.',
  'Time to review: the median, with the number of reviews.',
];

/** The tables of feedback, each under its title. */
export function figureTables(figures: Figures): [string, Figure[]][] {
  const tables: [string, Figure[]][] = [
    ['Repository', [...figures.repositories, ...(figures.repositories.length > 1 ? [figures.total] : [])]],
    ['Reviewer', figures.reviewers],
    ['Rule', figures.rules],
    ['Prompt version', figures.prompts],
    ['Rule that needs a better prompt', figures.rules_to_improve],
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

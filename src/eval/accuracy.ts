import { sum } from '../domain/collections.js';
import type { Label } from './cases.js';
import { isComment, type Result, type ScoredFinding } from './result.js';
import { type Estimate, f1Of, mean, estimateShare } from './statistics.js';

/** Each case's runs. A case counts as the mean of its runs, so repeating it does not narrow an interval. */
export type Runs = readonly (readonly Result[])[];

export interface Counts {
  matched: number;
  missed: number;
  unlabelled: number;
}

export interface Accuracy extends Counts {
  precision: Estimate | null;
  recall: Estimate | null;
  f1: Estimate | null;
}

export type Counter = (result: Result) => Counts;

export function getCategory({ category }: Label): string {
  return category ?? 'uncategorised';
}

export const countAll: Counter = ({ matched, missed, unlabelled }) => ({
  matched: matched.length,
  missed: missed.length,
  unlabelled: unlabelled.length,
});

/** A match counts under its label's category, so that the categories add up to the whole. */
export function countCategory(category: string): Counter {
  const among = (items: readonly Label[]): number =>
    items.filter((item) => getCategory(item) === category).length;
  return ({ matched, missed, unlabelled }) => ({
    matched: among(matched.map(({ label }) => label)),
    missed: among(missed),
    unlabelled: among(unlabelled),
  });
}

/** A finding counts for every reviewer or analyzer that raised it, and each is held to all labels. */
export function countSource(source: string): Counter {
  return countOnly(({ sources }) => sources.includes(source));
}

export const countComments: Counter = countOnly(isComment);

function countOnly(counts: (finding: ScoredFinding) => boolean): Counter {
  return ({ matched, missed, unlabelled }) => {
    const own = matched.filter(({ finding }) => counts(finding)).length;
    return {
      matched: own,
      missed: missed.length + matched.length - own,
      unlabelled: unlabelled.filter(counts).length,
    };
  };
}

export function meanCounts(runs: readonly Result[], count: Counter): Counts {
  const of = (key: keyof Counts): number => mean(runs.map((result) => count(result)[key]));
  return { matched: of('matched'), missed: of('missed'), unlabelled: of('unlabelled') };
}

export function computeAccuracy(cases: Runs, count: Counter): Accuracy {
  const counts = cases.map((runs) => meanCounts(runs, count));
  const total = (key: keyof Counts): number => sum(counts.map((each) => each[key]));
  const against = (...others: (keyof Counts)[]): Estimate | null =>
    estimateShare(
      counts.map((each) => ({
        hits: each.matched,
        total: each.matched + sum(others.map((key) => each[key])),
      })),
    );
  // With no label in any case, no finding could have matched, whatever it is worth.
  const hasLabels = cases.flat().some(({ matched, missed }) => matched.length + missed.length > 0);
  return {
    matched: total('matched'),
    missed: total('missed'),
    unlabelled: total('unlabelled'),
    precision: hasLabels ? against('unlabelled') : null,
    recall: against('missed'),
    f1: hasLabels ? f1Of(against('missed', 'unlabelled')) : null,
  };
}

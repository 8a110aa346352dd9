import { sum } from '../domain/collections.js';

/** The normal quantile of a 95% interval. */
const Z = 1.959964;

/** What one case adds to a share. */
export interface Tally {
  hits: number;
  total: number;
}

export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/**
 * A share with its Wilson interval; null for a share of nothing. Labels of one change tend to be found or
 * missed together, so the sample counts for only as much as the spread between cases bears out.
 */
export function estimateShare(tallies: readonly Tally[]): Estimate | null {
  const cases = tallies.filter(({ total }) => total > 0);
  if (cases.length === 0) return null;
  const total = sum(cases.map((tally) => tally.total));
  const value = sum(cases.map(({ hits }) => hits)) / total;
  const spread = sum(cases.map((tally) => (tally.hits - value * tally.total) ** 2)) / total ** 2;
  // With all hits, no hits or one case there is no spread to go by, and each case counts once.
  const isBlind = value === 0 || value === 1 || cases.length === 1;
  const size = Math.min(total, isBlind ? cases.length : (value * (1 - value)) / spread);

  const centre = value + Z ** 2 / (2 * size);
  const margin = Z * Math.sqrt((value * (1 - value)) / size + Z ** 2 / (4 * size ** 2));
  const scale = 1 + Z ** 2 / size;
  return { value, low: Math.max(0, (centre - margin) / scale), high: Math.min(1, (centre + margin) / scale) };
}

/** F1 is 2J / (1 + J), where J is the share of matches among matches, misses and unlabelled findings. */
export function f1Of(jaccard: Estimate | null): Estimate | null {
  const f1 = (share: number): number => (2 * share) / (1 + share);
  return jaccard && { value: f1(jaccard.value), low: f1(jaccard.low), high: f1(jaccard.high) };
}

export function mean(numbers: readonly number[]): number {
  return sum(numbers) / Math.max(1, numbers.length);
}

/** The two-sided sign test: how often tosses of a coin would split at least this unevenly. */
export function signTest(better: number, worse: number): number {
  const tosses = better + worse;
  // In logarithms, because 2 ** -tosses is zero past about a thousand.
  let logTerm = -tosses * Math.LN2;
  let tail = 0;
  for (let heads = 0; heads <= Math.min(better, worse); heads++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((tosses - heads) / (heads + 1));
  }
  return Math.min(1, 2 * tail);
}

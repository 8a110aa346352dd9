import { sum } from '../../domain/collections.js';
import type { ReviewStatus } from '../../domain/report.js';

// Totals can be added up without loss, so those of a period come from those of its days.

export const STATUSES = ['complete', 'partial', 'failed'] as const;
export const INCOMPLETE = ['partial', 'failed'] as const;

/** What became of some findings. */
export interface Outcomes {
  findings: number;
  decided: number;
  useful: number;
  falsePositives: number;
}

export interface Cost {
  /** What the calls with a price cost, in millionths of a dollar, which add up exactly. */
  microUsd: number;
  tokens: number;
  /** The tokens of calls to models with no known price. */
  unpricedTokens: number;
}

export interface ReviewTotals extends Cost {
  /** How long each review took, in milliseconds. A true median needs them all. */
  times: number[];
}

export interface Totals extends Outcomes {
  misses: number;
  reviews: Partial<Record<ReviewStatus, ReviewTotals>>;
}

export type PartKind = 'reviewer' | 'rule' | 'prompt';

/** A reviewer, a rule or a prompt version, as `rule:correctness/off-by-one`. */
export type Part = `${PartKind}:${string}`;

/** `times` are of the reviews in which the part found something. */
export type PartTotals = Record<Part, Outcomes & Pick<ReviewTotals, 'times'>>;

export function addTotals(all: readonly Totals[]): Totals {
  const byStatus = STATUSES.flatMap((status) => {
    const each = all.flatMap(({ reviews }) => reviews[status] ?? []);
    return each.length > 0 ? [[status, addReviews(each)] as const] : [];
  });
  return {
    ...addOutcomes(all),
    misses: sum(all.map(({ misses }) => misses)),
    reviews: Object.fromEntries(byStatus),
  };
}

export function addParts(all: readonly PartTotals[]): PartTotals {
  const lists = new Map<string, PartTotals[Part][]>();
  for (const parts of all) {
    for (const [part, totals] of Object.entries(parts)) {
      if (!lists.get(part)?.push(totals)) lists.set(part, [totals]);
    }
  }
  return Object.fromEntries(
    [...lists].map(([part, each]) => [part, { ...addOutcomes(each), times: joinTimes(each) }]),
  );
}

export function selectReviews(
  { reviews }: Totals,
  statuses: readonly ReviewStatus[] = STATUSES,
): ReviewTotals {
  return addReviews(statuses.flatMap((status) => reviews[status] ?? []));
}

function addReviews(all: readonly ReviewTotals[]): ReviewTotals {
  return { times: joinTimes(all), ...addCosts(all) };
}

export function addCosts(all: readonly Cost[]): Cost {
  return {
    microUsd: sum(all.map(({ microUsd }) => microUsd)),
    tokens: sum(all.map(({ tokens }) => tokens)),
    unpricedTokens: sum(all.map(({ unpricedTokens }) => unpricedTokens)),
  };
}

export function addOutcomes(all: readonly Outcomes[]): Outcomes {
  return {
    findings: sum(all.map(({ findings }) => findings)),
    decided: sum(all.map(({ decided }) => decided)),
    useful: sum(all.map(({ useful }) => useful)),
    falsePositives: sum(all.map(({ falsePositives }) => falsePositives)),
  };
}

/** `flatMap` is slow over a quarter's reviews. */
function joinTimes(all: readonly Pick<ReviewTotals, 'times'>[]): number[] {
  return Array<number>().concat(...all.map(({ times }) => times));
}

export interface Spend {
  tokens: number;
  usd: number;
}

/** What a call turned out to cost. */
export interface Charge extends Spend {
  /** The model has no known price, so `usd` is 0 whatever the call cost. */
  unpriced?: boolean;
}

export interface Budget {
  tokens_per_review: number;
  usd_per_review: number;
  usd_per_day: number;
  usd_per_month: number;
  usd_per_repository_month?: number;
}

/** What one review can still spend. `cap` is the one that leaves the fewest dollars, and `limit` its setting. */
export interface Allowance extends Spend {
  cap: keyof Budget;
  limit: number;
}

export type Reservation =
  | { kind: 'granted'; settle(actual: Charge): Promise<void> }
  /** It would fit but for calls still in flight, which usually cost less than they reserved. */
  | { kind: 'wait' }
  | { kind: 'refused'; cap: keyof Budget; limit: number };

/** The account of one review. The most that a call can cost is reserved first, so calls cannot overshoot. */
export interface Ledger {
  reserve(most: Spend): Promise<Reservation>;
}

export function getUnit(cap: keyof Budget): keyof Spend {
  return cap === 'tokens_per_review' ? 'tokens' : 'usd';
}

/** The allowance of a review that no other has taken anything from. */
export function getFullAllowance({ tokens_per_review: tokens, usd_per_review: usd }: Budget): Allowance {
  return { tokens, usd, cap: 'usd_per_review', limit: usd };
}

export function describeCap(cap: keyof Budget, limit: number): string {
  const amount = getUnit(cap) === 'usd' ? `$${limit}` : limit.toLocaleString('en-US');
  return `the budget was reached (${cap}: ${amount})`;
}

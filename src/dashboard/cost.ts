import { html } from 'hono/html';
import type { Cost } from '../pull/learning/totals.js';
import type { Spent } from '../store/ledger.js';
import type { Html } from './layout.js';

export function toCost({ usd, tokens, unpricedTokens }: Spent): Cost {
  return { microUsd: Math.round(usd * 1e6), tokens, unpricedTokens };
}

/** What is not known is never given as nothing. */
export function describeCost({ microUsd, unpricedTokens }: Cost): string {
  if (unpricedTokens === 0) return dollars(microUsd / 1e6);
  return microUsd > 0 ? `at least ${dollars(microUsd / 1e6)}` : 'no price';
}

export function budgetMeter(spent: Spent, capUsd: number): Html {
  const meter = html`<meter value="${spent.usd}" max="${capUsd}" aria-hidden="true"></meter>`;
  return html`${meter} ${describeCost(toCost(spent))} of ${dollars(capUsd)}`;
}

export function dollars(usd: number): string {
  const digits = usd === 0 || usd >= 0.1 ? 2 : usd >= 0.001 ? 3 : 6;
  return `$${usd.toFixed(digits)}`;
}

/**
 * For each day, the oldest first, what the ledger has beyond that day's finished reviews. A review that ends
 * after midnight was partly charged the day before, so what a day lacks is taken from that one.
 */
export function findOutsideCosts(ledger: readonly Cost[], reviews: readonly Cost[]): Cost[] {
  const subtract = (unit: keyof Cost): number[] => {
    const left = ledger.map((spent, day) => spent[unit] - (reviews[day]?.[unit] ?? 0));
    for (let day = left.length - 1; day > 0; day -= 1)
      left[day - 1] = (left[day - 1] ?? 0) + Math.min(0, left[day] ?? 0);
    return left.map((amount) => Math.max(0, amount));
  };
  const [microUsd, unpriced] = [subtract('microUsd'), subtract('unpricedTokens')];
  // With no tokens left over, any money that is comes from rounding.
  return subtract('tokens').map((tokens, day) => ({
    tokens,
    microUsd: tokens && (microUsd[day] ?? 0),
    unpricedTokens: tokens && (unpriced[day] ?? 0),
  }));
}

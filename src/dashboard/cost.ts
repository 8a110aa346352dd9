import { html } from 'hono/html';
import { plural } from '../domain/text.js';
import type { Usage } from '../domain/trace.js';
import { countCost } from '../pull/learning/counter.js';
import type { Cost } from '../pull/learning/totals.js';
import type { ReviewRow } from '../store/history.js';
import type { Spent } from '../store/ledger.js';
import type { Html } from './layout.js';

/** Smaller amounts get more digits. */
const WHOLE_CENTS_USD = 0.1;

export function toCost({ usd, tokens, unpricedTokens }: Spent): Cost {
  return { microUsd: Math.round(usd * 1e6), tokens, unpricedTokens };
}

/** What is not known is never given as nothing. It is a dash where no model answered. */
export function describeCost({ microUsd, tokens, unpricedTokens }: Cost): string {
  if (unpricedTokens > 0) return microUsd > 0 ? `at least ${dollars(microUsd / 1e6)}` : 'no price';
  return microUsd + tokens > 0 ? dollars(microUsd / 1e6) : '-';
}

export function describeUsage(usage: Usage, priced?: ReviewRow['priced']): string {
  const cost = countCost({ usage, priced });
  if (usage.calls + cost.unpricedTokens === 0) return 'no model calls';
  return `${plural(usage.calls, 'model call')}, ${plural(cost.tokens, 'token')}, ${describeCost(cost)}`;
}

export function budgetMeter(spent: Spent, capUsd: number): Html {
  const meter = html`<meter value="${spent.usd}" max="${capUsd}" aria-hidden="true"></meter>`;
  const cost = toCost(spent);
  const amount =
    cost.microUsd > 0 ? describeCost(cost) : cost.unpricedTokens > 0 ? 'an unknown part' : 'none';
  return html`${meter} ${amount} of ${dollars(capUsd)}`;
}

/** Parts that are each rounded to cents can miss their total by one, so the second takes what the first leaves. */
export function roundRemainder(first: Cost, second: Cost): Cost {
  if (second.microUsd < WHOLE_CENTS_USD * 1e6) return second;
  const round = (microUsd: number): number => Math.round(Number((microUsd / 1e6).toFixed(2)) * 1e6);
  return { ...second, microUsd: round(first.microUsd + second.microUsd) - round(first.microUsd) };
}

export function dollars(usd: number): string {
  const digits = usd === 0 || usd >= WHOLE_CENTS_USD ? 2 : usd >= 0.001 ? 3 : 6;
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

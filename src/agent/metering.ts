import { setTimeout as sleep } from 'node:timers/promises';
import { computeCost, type Job, type Model } from '../domain/agent.js';
import { type Charge, describeCap, type Spend } from '../domain/budget.js';
import { OverBudget } from '../domain/errors.js';
import type { Tokens } from '../domain/trace.js';

const CACHE_WRITE_SURCHARGE = 0.25;
const WAIT_MS = 100;

export function computeSpend({ price }: Model, tokens: Tokens, cacheWriteTokens: number): Spend {
  const surcharged = { ...tokens, input: tokens.input + cacheWriteTokens * CACHE_WRITE_SURCHARGE };
  return { tokens: tokens.input + tokens.output, usd: price ? computeCost(price, surcharged) : 0 };
}

/** Waits until the budget has room for `most`, and returns the way to settle for what was really spent. */
export async function reserve(
  most: Spend,
  { ledger, signal }: Job,
): Promise<(actual: Charge) => Promise<void>> {
  for (;;) {
    const reservation = await ledger.reserve(most);
    if (reservation.kind === 'granted') return (actual) => reservation.settle(actual);
    if (reservation.kind === 'refused') throw new OverBudget(describeCap(reservation.cap, reservation.limit));
    await sleep(WAIT_MS, undefined, { signal });
  }
}

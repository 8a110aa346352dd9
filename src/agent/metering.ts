import { setTimeout as sleep } from 'node:timers/promises';
import { computeCost, type Job, type Model } from '../domain/agent.js';
import { type Charge, describeCap, type Spend } from '../domain/budget.js';
import { OverBudget } from '../domain/errors.js';
import type { Tokens } from '../domain/trace.js';

const WAIT_MS = 100;
/** A call with less room than this could not give an answer. */
export const SMALLEST_OUTPUT = 1000;
const LOWERING_STEP = 0.75;

/** A call's claim on the budget. */
export interface Hold {
  /** The output limit that the budget can pay for. */
  output: number;
  /** Why that is less than was wanted, if it is. */
  shortage: string | undefined;
  settle(actual: Charge): Promise<void>;
}

/** What a call counts toward the caps. One with no price counts only its tokens. */
export function computeSpend({ price, longPrice }: Model, tokens: Tokens, cacheWriteTokens: number): Spend {
  const rate = longPrice && tokens.input > longPrice.above ? longPrice : price;
  return {
    tokens: tokens.input + tokens.output,
    usd: rate ? computeCost(rate, tokens, cacheWriteTokens) : 0,
  };
}

/**
 * Reserves the most that a call can cost. It waits for calls in flight, and settles for a lower output limit only
 * when what has really been spent leaves no room for the one that is wanted.
 */
export async function reserve(
  model: Model,
  { input, output: wanted }: Pick<Tokens, 'input' | 'output'>,
  { ledger, signal }: Job,
): Promise<Hold> {
  let shortage: string | undefined;
  for (let output = wanted; ;) {
    const tokens = { input, cached: 0, output };
    const [plain, written] = [computeSpend(model, tokens, 0), computeSpend(model, tokens, input)];
    const answer = await ledger.reserve(written.usd > plain.usd ? written : plain);
    if (answer.kind === 'granted') return { output, shortage, settle: (actual) => answer.settle(actual) };
    if (answer.kind === 'wait') await sleep(WAIT_MS, undefined, { signal });
    else {
      shortage = describeCap(answer.cap, answer.limit);
      if (output <= SMALLEST_OUTPUT) throw new OverBudget(shortage);
      output = Math.max(SMALLEST_OUTPUT, Math.floor(output * LOWERING_STEP));
    }
  }
}

import { computeCost, type Model } from '../../domain/agent.js';
import { type Allowance, describeCap } from '../../domain/budget.js';
import { sum } from '../../domain/collections.js';

const TYPICAL_OUTPUT_TOKENS = 800;
/** With its reasoning. */
const LONGEST_OUTPUT_TOKENS = 25_000;

/** Trims a plan to what its budget can be expected to pay for, so that no job is queued only to be refused. */
export class PlanBudget {
  private tokens = 0;
  private usd = 0;

  constructor(private readonly allowance: Allowance) {}

  /** Counts one call in, or says why it does not fit in `share` of the budget. */
  take({ price }: Model, input: number, share = 1, output = TYPICAL_OUTPUT_TOKENS): string | undefined {
    const { allowance } = this;
    const tokens = this.tokens + input + output;
    const usd = this.usd + (price ? computeCost(price, { input, cached: 0, output }) : 0);
    if (tokens > allowance.tokens * share) return describeCap('tokens_per_review', allowance.tokens);
    if (usd > allowance.usd * share) return describeCap(allowance.cap, allowance.limit);
    [this.tokens, this.usd] = [tokens, usd];
    return undefined;
  }

  /** Whether it would run out if each of these models gave one very long answer. Nothing can be taken afterwards. */
  mayRunOut(models: readonly Model[]): boolean {
    return models.some((model) => this.take(model, 0, 1, LONGEST_OUTPUT_TOKENS));
  }
}

/** The longest prompt that a budget can pay to send to each of these models once. */
export function affordPrompt(models: readonly Model[], { tokens, usd }: Allowance): number {
  const prices = models.flatMap(({ price }) => price ?? []);
  const usdForOutput = (sum(prices.map(({ output }) => output)) * TYPICAL_OUTPUT_TOKENS) / 1e6;
  const usdPerToken = sum(prices.map(({ input }) => input)) / 1e6;
  return Math.min(
    tokens / models.length - TYPICAL_OUTPUT_TOKENS,
    usdPerToken > 0 ? (usd - usdForOutput) / usdPerToken : Infinity,
  );
}

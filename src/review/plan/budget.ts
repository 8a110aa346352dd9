import { computeCost, type Model } from '../../domain/agent.js';
import { type Budget, describeCap } from '../../domain/budget.js';
import { sum } from '../../domain/collections.js';

const TYPICAL_OUTPUT_TOKENS = 800;

/** Trims a plan to what its budget can be expected to pay for, so that no job is queued only to be refused. */
export class PlanBudget {
  private tokens = 0;
  private usd = 0;

  constructor(private readonly budget: Budget) {}

  /** Counts one call in, or says why it does not fit in `share` of the budget. */
  take({ price }: Model, input: number, share = 1): string | undefined {
    const { tokens_per_review: mostTokens, usd_per_review: mostUsd } = this.budget;
    const tokens = this.tokens + input + TYPICAL_OUTPUT_TOKENS;
    const usd =
      this.usd + (price ? computeCost(price, { input, cached: 0, output: TYPICAL_OUTPUT_TOKENS }) : 0);
    if (tokens > mostTokens * share) return describeCap('tokens_per_review', mostTokens);
    if (usd > mostUsd * share) return describeCap('usd_per_review', mostUsd);
    [this.tokens, this.usd] = [tokens, usd];
    return undefined;
  }
}

/** The longest prompt that a budget can pay to send to each of these models once. */
export function affordPrompt(models: readonly Model[], budget: Budget): number {
  const prices = models.flatMap(({ price }) => price ?? []);
  const usdForOutput = (sum(prices.map(({ output }) => output)) * TYPICAL_OUTPUT_TOKENS) / 1e6;
  const usdPerToken = sum(prices.map(({ input }) => input)) / 1e6;
  return Math.min(
    budget.tokens_per_review / models.length - TYPICAL_OUTPUT_TOKENS,
    usdPerToken > 0 ? (budget.usd_per_review - usdForOutput) / usdPerToken : Infinity,
  );
}

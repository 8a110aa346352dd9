import { isLockFile } from '../analysis/paths.js';
import { classifyFile } from '../analysis/subject.js';
import { type Agent, computeCost } from '../domain/agent.js';
import type { Budget } from '../domain/budget.js';
import { sum } from '../domain/collections.js';
import { BUILT_IN_REVIEWERS } from '../domain/reviewers.js';
import type { Git } from '../git/git.js';
import { type Commit, countChangedLines } from './history.js';

export interface Estimate {
  tokens: number;
  /** Null when a model has no known price. */
  usd: number | null;
}

// A reviewer's call has its rules and a tool's result, and each changed line with the code around it.
const CALLS = 3;
const TOKENS_PER_CALL = 9000;
const TOKENS_PER_LINE = 40;
const CACHED_SHARE = 0.4;
const OUTPUT_TOKENS = 400;
const ON_LARGE_MODEL = ['security', 'correctness'];

/** What reviewing these changes is likely to take, from their sizes alone. */
export async function estimateCost(
  git: Git,
  changes: readonly Commit[],
  agent: Agent,
  budget: Budget,
): Promise<Estimate> {
  const total = { tokens: 0, usd: 0 };
  let isPriced = true;
  for (const change of changes) {
    const files = (await countChangedLines(git, change)).filter(({ path }) => !isLockFile(path));
    const review = { tokens: 0, usd: 0 };
    for (const [name, { judges }] of Object.entries(BUILT_IN_REVIEWERS)) {
      const read = files.filter(({ path }) => judges.includes(classifyFile(path)));
      if (read.length === 0) continue;
      const { price } = agent.modelFor(name, ON_LARGE_MODEL.includes(name) ? 'large' : 'small');
      const input = CALLS * (TOKENS_PER_CALL + TOKENS_PER_LINE * sum(read.map(({ lines }) => lines)));
      const output = CALLS * OUTPUT_TOKENS;
      review.tokens += input + output;
      if (price) review.usd += computeCost(price, { input, cached: input * CACHED_SHARE, output });
      else isPriced = false;
    }
    total.tokens += Math.min(review.tokens, budget.tokens_per_review);
    total.usd += Math.min(review.usd, budget.usd_per_review);
  }
  return { tokens: Math.round(total.tokens), usd: isPriced ? total.usd : null };
}

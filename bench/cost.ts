// Estimates what a review costs at the default models' prices: `tsx bench/cost.ts CASES REPOS [ROUNDS...]`.
import '../test/stand-ins/loopback-only.js';
import { amount } from '../src/cli/eval/phrases.js';
import { percent, table } from '../src/cli/layout.js';
import { DEFAULT_MODELS } from '../src/config/engine-settings.js';
import { groupBy, sum } from '../src/domain/collections.js';
import { UsageError } from '../src/domain/errors.js';
import { plural } from '../src/domain/text.js';
import { median } from '../src/domain/median.js';
import { openSuite, type Suite } from '../src/eval/suite.js';
import {
  ANSWER_TOKENS,
  DECISION_TOKENS,
  OVERVIEW_TOKENS,
  REASONING_TOKENS,
  TOOL_CALL_TOKENS,
} from './cost/investigator.js';
import { type Bill, type PricedReview, priceReviews } from './cost/measure.js';

const USUAL_ROUNDS = ['0', '1', '3'];
const CACHES = ['instant', 'lagging'] as const;
const COLUMNS = ['calls', 'tokens in', 'tokens out', 'cost', 'dearest', 'cached', 'capped or partial'];

const NOTES = `
Calls, tokens and cost are medians over the reviews; "cached" is the share of all their input that the cache served.
An instant cache serves a prefix as soon as any call has sent it. A lagging one waits until that call is answered.
Prices are those of ${DEFAULT_MODELS.large} and ${DEFAULT_MODELS.small}, with the surcharge on cache writes. Input is counted with o200k_base.
Assumed: every reviewer and verifier takes that many tool rounds, if it may, each a read of a whole file and a search.
A call reasons for ${REASONING_TOKENS} tokens, then writes ${TOOL_CALL_TOKENS} of tool calls or ${ANSWER_TOKENS} of answer.
Each reviewer's job has one finding. The editor writes ${OVERVIEW_TOKENS} tokens, and ${DECISION_TOKENS} for each finding.
It doubts the correctness reviewer's, so that one is verified.`;

function totalOf({ calls }: PricedReview, cache: (typeof CACHES)[number], key: keyof Bill): number {
  return sum(calls.map((call) => call[cache][key]));
}

function rowsOf(reviews: PricedReview[], rounds: number): string[][] {
  return CACHES.map((cache) => {
    const each = (key: keyof Bill): number[] => reviews.map((review) => totalOf(review, cache, key));
    return [
      `${rounds}, ${cache}`,
      ...[reviews.map(({ calls }) => calls.length), each('input'), each('output')].map(median).map(amount),
      ...[median(each('usd')), Math.max(...each('usd'))].map((usd) => `$${usd.toFixed(3)}`),
      percent(sum(each('cached')) / sum(each('input'))),
      amount(reviews.filter(({ status }) => status !== 'complete').length),
    ];
  });
}

async function measure(suite: Suite, rounds: number): Promise<string[][]> {
  const reviews: PricedReview[] = [];
  for await (const review of priceReviews(suite, rounds)) {
    const { id, status, error, calls } = review;
    // A review that never ran would lower every median.
    if (status === 'failed') throw new UsageError(`The review of ${id} failed. ${error ?? ''}`);
    const usd = totalOf(review, 'lagging', 'usd').toFixed(3);
    const roles = [...groupBy(calls, ({ role }) => role)].map(([role, { length }]) => `${role} ${length}`);
    console.error(`${id}, ${plural(rounds, 'round')}: ${status}, $${usd}; calls: ${roles.join(', ')}`);
    reviews.push(review);
  }
  return rowsOf(reviews, rounds);
}

async function report([cases, repos, ...rounds]: string[]): Promise<void> {
  if (!cases || !repos || !rounds.every((count) => /^\d+$/.test(count)))
    throw new UsageError('Usage: tsx bench/cost.ts CASES.jsonl REPOS [ROUNDS...]');
  const suite = await openSuite(cases, repos, process.env);
  const rows = [['Tool rounds, cache', ...COLUMNS]];
  for (const count of rounds.length > 0 ? rounds : USUAL_ROUNDS)
    rows.push(...(await measure(suite, Number(count))));
  console.log(`The cost of a review, over ${plural(suite.cases.length, 'change')}:\n${table(rows)}${NOTES}`);
}

try {
  await report(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}

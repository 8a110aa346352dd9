// Estimates what a review costs at the default models' prices: `tsx bench/cost.ts CASES REPOS [ROUNDS...] [PROVIDER]`.
import '../test/stand-ins/loopback-only.js';
import { amount } from '../src/cli/eval/phrases.js';
import { percent, table } from '../src/cli/layout.js';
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
import {
  ANSWER_MS,
  type PricedCall,
  type PricedReview,
  priceReviews,
  PROVIDERS,
  type Trial,
} from './cost/measure.js';

const USAGE = 'Usage: tsx bench/cost.ts CASES.jsonl REPOS [ROUNDS...] [openai|anthropic]';
const USUAL_ROUNDS = [1, 3];
const COLUMNS = [
  'calls',
  'tokens in',
  'tokens out',
  'cost',
  'dearest',
  'in all',
  'cached',
  'at best',
  'of all',
  'in a row',
  'seconds',
  'partial',
];

const NOTES = `
Calls, tokens, cost, calls in a row and seconds are medians over the reviews. Costs include cache writes.
"cached" is the share of the large model's input that its cache served, and "of all" that of both models' input.
"at best" is the share of the large model's input that repeats the start of an earlier request.
Each model has its own cache, which fills once a call is answered. A call takes ${ANSWER_MS} ms. Input is counted with o200k_base.
Assumed: every reviewer and verifier takes that many tool rounds, if it may, each a read of a whole file and a search.
A call reasons for ${REASONING_TOKENS} tokens, then writes ${TOOL_CALL_TOKENS} of tool calls or ${ANSWER_TOKENS} of answer.
Each reviewer's job has one finding. The editor writes ${OVERVIEW_TOKENS} tokens, and ${DECISION_TOKENS} for each finding.
It doubts the correctness reviewer's, so that one is verified.`;

function total(
  calls: readonly PricedCall[],
  key: 'input' | 'cached' | 'repeated' | 'output' | 'usd',
): number {
  return sum(calls.map((call) => call[key]));
}

function describeShare(calls: readonly PricedCall[], key: 'cached' | 'repeated'): string {
  return percent(total(calls, key) / total(calls, 'input'));
}

function describeTrial({ provider, rounds, waits }: Trial): string {
  return `${provider}, ${plural(rounds, 'round')}, ${waits ? 'waiting' : 'at once'}`;
}

function summarise(reviews: readonly PricedReview[]): string[] {
  const each = (key: Parameters<typeof total>[1]): number[] => reviews.map(({ calls }) => total(calls, key));
  const all = reviews.flatMap(({ calls }) => calls);
  const large = all.filter(({ isLarge }) => isLarge);
  return [
    ...[reviews.map(({ calls }) => calls.length), each('input'), each('output')].map(median).map(amount),
    ...[median(each('usd')), Math.max(...each('usd')), total(all, 'usd')].map((usd) => `$${usd.toFixed(3)}`),
    describeShare(large, 'cached'),
    describeShare(large, 'repeated'),
    describeShare(all, 'cached'),
    amount(median(reviews.map(({ inARow }) => inARow))),
    (median(reviews.map(({ ms }) => ms)) / 1000).toFixed(1),
    amount(reviews.filter(({ status }) => status !== 'complete').length),
  ];
}

async function measure(suite: Suite, trial: Trial): Promise<string[]> {
  const reviews: PricedReview[] = [];
  for await (const review of priceReviews(suite, trial)) {
    const { id, status, error, calls } = review;
    // A review that never ran would lower every median.
    if (status === 'failed') throw new UsageError(`The review of ${id} failed. ${error ?? ''}`);
    const roles = [...groupBy(calls, ({ role }) => role)].map(
      ([role, own]) => `${role}${own[0].isLarge ? '*' : ''} ${total(own, 'cached')}/${total(own, 'input')}`,
    );
    const usd = total(calls, 'usd').toFixed(3);
    console.error(`${id} (${describeTrial(trial)}): ${status}, $${usd}; cached: ${roles.join(', ')}`);
    reviews.push(review);
  }
  return [describeTrial(trial), ...summarise(reviews)];
}

function listTrials(words: readonly string[]): Trial[] {
  const known = Object.keys(PROVIDERS) as Trial['provider'][];
  const providers = known.filter((name) => words.includes(name));
  const counts = words.filter((word) => /^\d+$/.test(word)).map(Number);
  if (providers.length + counts.length < words.length) throw new UsageError(USAGE);
  return (providers.length > 0 ? providers : known).flatMap((provider) =>
    (counts.length > 0 ? counts : USUAL_ROUNDS).flatMap((rounds) =>
      [true, false].map((waits) => ({ provider, rounds, waits })),
    ),
  );
}

async function report([cases, repos, ...words]: string[]): Promise<void> {
  if (!cases || !repos) throw new UsageError(USAGE);
  const trials = listTrials(words);
  const suite = await openSuite(cases, repos, process.env);
  const rows = [['Provider, tool rounds, start', ...COLUMNS]];
  for (const trial of trials) rows.push(await measure(suite, trial));
  console.log(`The cost of a review, over ${plural(suite.cases.length, 'change')}:\n${table(rows)}${NOTES}`);
}

try {
  await report(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}

import { adviseOutputLimit, ROOM_TO_THINK } from '../config/call-limits.js';
import type { OperatorConfig } from '../config/operator.js';
import type { Job, Model } from '../domain/agent.js';
import { LIMITS } from '../domain/limits.js';
import { SMALLEST_OUTPUT } from './metering.js';

type Calls = OperatorConfig['calls'];

/** Where a whole review cannot pay for that once, a first try gets this much, so that one call cannot take it all. */
const SHARE_OF_SMALL_BUDGET = 0.1;

/** The most that one call may write. After an answer was cut off the default widens, and a stated limit holds. */
export function chooseOutputLimit(
  model: Model,
  operator: OperatorConfig,
  job: Job,
  wasCutOff = false,
): number {
  const { calls } = operator;
  const wanted = calls.max_output_tokens ?? chooseDefault(model, operator, wasCutOff);
  const room = Math.floor(model.contextWindow * (1 - LIMITS.windowShare));
  if (wanted > room) reportLowered(model, calls, job, `its window leaves room for ${format(room)}`);
  return Math.min(wanted, room);
}

/** Tells the reader when a limit that the operator has stated could not be given. */
export function reportLowered(
  { name }: Model,
  { max_output_tokens: stated }: Calls,
  job: Job,
  cause: string,
): void {
  if (stated !== undefined)
    job.notice(`${name} was given less than calls.max_output_tokens (${format(stated)}): ${cause}.`);
}

function chooseDefault({ price }: Model, { calls, budget }: OperatorConfig, wasCutOff: boolean): number {
  const advised = adviseOutputLimit(calls);
  if (wasCutOff) return 2 * advised;
  const byDollars = price?.output ? (budget.usd_per_review * 1e6) / price.output : Infinity;
  const affordable = Math.min(budget.tokens_per_review, byDollars);
  if (affordable >= ROOM_TO_THINK) return advised;
  return Math.max(SMALLEST_OUTPUT, Math.floor(affordable * SHARE_OF_SMALL_BUDGET));
}

function format(tokens: number): string {
  return tokens.toLocaleString('en-US');
}

import type { OperatorConfig } from '../config/operator.js';
import type { Job, Model } from '../domain/agent.js';
import { LIMITS } from '../domain/limits.js';

type Calls = OperatorConfig['calls'];

/** What OpenAI advises leaving for reasoning and the answer together. */
const ROOM_TO_THINK = 25_000;
const ROOM_AT_HIGHEST_EFFORTS = 64_000;

/** The most that one call may write. `times` widens the default, and never a limit that the operator has stated. */
export function chooseOutputLimit(model: Model, calls: Calls, job: Job, times = 1): number {
  const isHighest = calls.reasoning_effort === 'xhigh' || calls.reasoning_effort === 'max';
  const wanted = calls.max_output_tokens ?? (isHighest ? ROOM_AT_HIGHEST_EFFORTS : ROOM_TO_THINK) * times;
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

function format(tokens: number): string {
  return tokens.toLocaleString('en-US');
}

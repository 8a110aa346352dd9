/** What OpenAI advises leaving for reasoning and the answer together. */
export const ROOM_TO_THINK = 25_000;
const ROOM_AT_HIGHEST_EFFORTS = 64_000;
/** Enough to write `ROOM_TO_THINK` at 42 tokens a second. */
const USUAL_TIMEOUT_SECONDS = 600;
/** A review must outlast a call that times out, or the fallback, the editor and the verifier would get no time. */
const TIMEOUTS_PER_DEADLINE = 1.5;

interface StatedCalls {
  max_output_tokens?: number;
  reasoning_effort?: string;
}

export function adviseOutputLimit({ reasoning_effort: effort }: StatedCalls): number {
  return effort === 'xhigh' || effort === 'max' ? ROOM_AT_HIGHEST_EFFORTS : ROOM_TO_THINK;
}

/** An answer is not streamed, so a call that may write more needs longer. */
export function adviseTimeoutSeconds(calls: StatedCalls): number {
  const output = Math.max(ROOM_TO_THINK, calls.max_output_tokens ?? adviseOutputLimit(calls));
  return Math.ceil((USUAL_TIMEOUT_SECONDS * output) / ROOM_TO_THINK);
}

export function adviseDeadlineMinutes(timeoutSeconds: number): number {
  return Math.ceil((TIMEOUTS_PER_DEADLINE * Math.max(USUAL_TIMEOUT_SECONDS, timeoutSeconds)) / 60);
}

export interface Usage {
  calls: number;
  input_tokens: number;
  cached_tokens: number;
  output_tokens: number;
  /** Null when a model with no known price was called, or a job was lost with the record of its calls. */
  cost_usd: number | null;
}

export interface Tokens {
  input: number;
  /** The part of `input` that the provider's cache served. */
  cached: number;
  output: number;
}

/** One step of a review. It holds no credential and no file contents. */
export interface TraceEvent {
  kind: 'job' | 'model' | 'tool' | 'decision';
  /** The job that it belongs to. */
  job: string;
  /** The reviewer, model or tool, or what was decided on. */
  name: string;
  startedAt: number;
  ms: number;
  /** `ok`, what went wrong, or what was decided and why. */
  outcome: string;
  tokens?: Tokens;
  usd?: number | null;
}

export function decision(name: string, outcome: string): Omit<TraceEvent, 'job'> {
  return { kind: 'decision', name, outcome, startedAt: Date.now(), ms: 0 };
}

export function isCall({ kind }: TraceEvent): boolean {
  return kind === 'model' || kind === 'tool';
}

export function sumUsage(trace: readonly TraceEvent[]): Usage {
  const usage: Usage = { calls: 0, input_tokens: 0, cached_tokens: 0, output_tokens: 0, cost_usd: 0 };
  for (const { tokens, usd } of trace) {
    if (!tokens) continue;
    usage.calls += 1;
    usage.input_tokens += tokens.input;
    usage.cached_tokens += tokens.cached;
    usage.output_tokens += tokens.output;
    usage.cost_usd = usage.cost_usd === null || typeof usd !== 'number' ? null : usage.cost_usd + usd;
  }
  return { ...usage, cost_usd: usage.cost_usd === null ? null : Number(usage.cost_usd.toFixed(6)) };
}

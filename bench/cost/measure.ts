import { Catalog } from '../../src/agent/catalog.js';
import { computeSpend } from '../../src/agent/metering.js';
import { logTo } from '../../src/cli/context.js';
import { readEngineSettings } from '../../src/config/engine-settings.js';
import { operatorConfigSchema } from '../../src/config/operator.js';
import { Variables } from '../../src/config/variables.js';
import type { Result } from '../../src/eval/result.js';
import { runCase } from '../../src/eval/run-case.js';
import { openEvalSetup } from '../../src/eval/setup.js';
import type { Suite } from '../../src/eval/suite.js';
import { type ModelCall, ModelStandIn, type Script } from '../../test/stand-ins/model/index.js';
import { readAnthropicRequest } from './anthropic-cache.js';
import { investigate } from './investigator.js';
import { readOpenAiRequest } from './openai-cache.js';
import { type Input, PrefixCache } from './prefix-cache.js';

/** Long enough that calls which start together are all in flight before the first is answered. */
export const ANSWER_MS = 1000;
const EVERY_PART = {
  model: true,
  analyzers: true,
  editor: true,
  verifier: true,
  tools: true,
  specialists: true,
};

export const PROVIDERS = {
  openai: {
    readRequest: readOpenAiRequest,
    connect: (url: string) => ({
      OPENAI_BASE_URL: url,
      OPENAI_API_KEY: 'none',
      DIFFJURY_MODEL_API: 'responses',
    }),
  },
  anthropic: {
    readRequest: readAnthropicRequest,
    connect: (url: string) => ({
      DIFFJURY_PROVIDER: 'anthropic',
      ANTHROPIC_BASE_URL: new URL(url).origin,
      ANTHROPIC_API_KEY: 'none',
    }),
  },
};

export interface Trial {
  provider: keyof typeof PROVIDERS;
  rounds: number;
  /** Reviewers wait for a shared prefix to be cached, as they do by default. */
  waits: boolean;
}

export interface PricedCall extends Input {
  role: string;
  isLarge: boolean;
  /** What a cache could have served that kept every prefix from the moment it was sent. */
  repeated: number;
  output: number;
  usd: number;
}

export interface PricedReview extends Pick<Result, 'id' | 'status' | 'error'> {
  calls: PricedCall[];
  /** The most calls of which each began after the one before had ended. */
  inARow: number;
  /** From the start of the first call to the end of the last. */
  ms: number;
}

/** Reviews each case with the provider's default models and an empty cache, and prices every call. */
export async function* priceReviews({ cases, repos }: Suite, trial: Trial): AsyncGenerator<PricedReview> {
  const model = await ModelStandIn.start();
  const { endpoint } = readEngineSettings(new Variables(PROVIDERS[trial.provider].connect(model.url)), true);
  const operator = operatorConfigSchema.parse(trial.waits ? {} : { calls: { cache_wait_seconds: 0 } });
  const rig = await openEvalSetup({ endpoint, operator }, EVERY_PART, process.env, logTo(process.stderr));
  const { signal } = new AbortController();
  try {
    for (const subject of cases) {
      const calls: PricedCall[] = [];
      model.calls = [];
      model.script = billing(trial, endpoint?.large, calls);
      const { id, status, error } = await runCase(subject, 1, { ...rig, repos, signal });
      yield { id, status, error, calls, ...timeCalls(model.calls) };
    }
  } finally {
    await Promise.all([rig.close(), model.stop()]);
  }
}

function billing({ provider, rounds }: Trial, large: string | undefined, calls: PricedCall[]): Script {
  const [cache, ideal, catalog] = [new PrefixCache(), new PrefixCache(), new Catalog({})];
  return (call) => {
    const reply = investigate(call, rounds);
    const request = PROVIDERS[provider].readRequest(call.body);
    const blocks = request.blocks.map((block) => ({ ...block, isMarked: true }));
    const { cached: repeated } = ideal.serve({ scope: call.model, blocks }, () => true);
    const input = cache.serve(request, () => call.endedAt !== undefined);
    const usage = { ...input, output: reply.usage.output };
    const { usd } = computeSpend(catalog.describe(call.model), usage, usage.written);
    calls.push({ role: call.role, isLarge: call.model === large, ...usage, repeated, usd });
    return { ...reply, usage, delayMs: ANSWER_MS };
  };
}

function timeCalls(calls: readonly ModelCall[]): Pick<PricedReview, 'inARow' | 'ms'> {
  const byEnd = calls
    .map(({ startedAt, endedAt = startedAt }) => ({ startedAt, endedAt }))
    .sort((a, b) => a.endedAt - b.endedAt);
  let [inARow, freeAt] = [0, 0];
  for (const { startedAt, endedAt } of byEnd)
    if (startedAt >= freeAt) [inARow, freeAt] = [inARow + 1, endedAt];
  return { inARow, ms: (byEnd.at(-1)?.endedAt ?? 0) - (calls[0]?.startedAt ?? 0) };
}

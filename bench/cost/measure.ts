import { describeModel } from '../../src/agent/catalog.js';
import { computeSpend } from '../../src/agent/metering.js';
import { logTo } from '../../src/cli/context.js';
import { DEFAULT_MODELS } from '../../src/config/providers/provider.js';
import { DEFAULT_OPERATOR_CONFIG } from '../../src/config/operator.js';
import type { Result } from '../../src/eval/result.js';
import { runCase } from '../../src/eval/run-case.js';
import { openEvalSetup } from '../../src/eval/setup.js';
import type { Suite } from '../../src/eval/suite.js';
import { ModelStandIn, type Script } from '../../test/stand-ins/model/index.js';
import { investigate } from './investigator.js';
import { type Input, PrefixCache, prefixesOf } from './prefix-cache.js';

/** Long enough that calls which start together are all in flight before the first is answered. */
const ANSWER_MS = 1000;
const EVERY_PART = {
  model: true,
  analyzers: true,
  editor: true,
  verifier: true,
  tools: true,
  specialists: true,
};

export interface Bill extends Input {
  output: number;
  usd: number;
}

export interface PricedCall {
  role: string;
  model: string;
  /** With a cache that serves a prefix as soon as any call has sent it. */
  instant: Bill;
  /** With one that serves it only once that call has been answered, so calls made together all miss. */
  lagging: Bill;
}

export interface PricedReview extends Pick<Result, 'id' | 'status' | 'error'> {
  calls: PricedCall[];
}

/** Reviews each case with the default settings and an empty cache, and prices every call. */
export async function* priceReviews({ cases, repos }: Suite, rounds: number): AsyncGenerator<PricedReview> {
  const model = await ModelStandIn.start();
  const endpoint = {
    baseUrl: model.url,
    apiKey: 'none',
    api: 'responses',
    ...DEFAULT_MODELS.openai,
  } as const;
  const settings = { endpoint, operator: DEFAULT_OPERATOR_CONFIG };
  const rig = await openEvalSetup(settings, EVERY_PART, process.env, logTo(process.stderr));
  const { signal } = new AbortController();
  try {
    for (const subject of cases) {
      const calls: PricedCall[] = [];
      model.calls = [];
      model.script = billing(rounds, calls);
      const { id, status, error } = await runCase(subject, 1, { ...rig, repos, signal });
      yield { id, status, error, calls };
    }
  } finally {
    await Promise.all([rig.close(), model.stop()]);
  }
}

function billing(rounds: number, calls: PricedCall[]): Script {
  const caches = { instant: new PrefixCache(0), lagging: new PrefixCache(ANSWER_MS) };
  return (call) => {
    const reply = investigate(call, rounds);
    const prefixes = prefixesOf(call.body);
    const billWith = (cache: PrefixCache): Bill => {
      const tokens = { ...cache.serve(prefixes, call.startedAt), output: reply.usage.output };
      return { ...tokens, usd: computeSpend(describeModel(call.model, {}), tokens, tokens.written).usd };
    };
    const [instant, lagging] = [billWith(caches.instant), billWith(caches.lagging)];
    calls.push({ role: call.role, model: call.model, instant, lagging });
    return { ...reply, usage: lagging, delayMs: ANSWER_MS };
  };
}

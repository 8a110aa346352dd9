import { calcPrice } from '@pydantic/genai-prices';
import type { OperatorConfig } from '../config/operator.js';
import type { Model, Price } from '../domain/agent.js';

const ASSUMED_WINDOW = 128_000;
/** Past this many input tokens OpenAI doubles a call's price, so no conversation is let grow that far. */
const LARGEST_WINDOW = 400_000;
const PROBE_TOKENS = 1000;

/** Models newer than the price list. */
const RECENT: Record<string, Omit<Model, 'name' | 'id'>> = {
  'gpt-6.2-sol': { contextWindow: 922_000, price: { input: 2, cached: 0.1, output: 10 } },
};

/** What is known of a model: from the operator first, then from the price list. */
export function describeModel(name: string, configured: OperatorConfig['models']): Model {
  const { id = name, context_window: window, usd_per_million_tokens: price } = configured[name] ?? {};
  const known = RECENT[id] ?? listed(id);
  return {
    name,
    id,
    contextWindow: window ?? Math.min(known?.contextWindow ?? ASSUMED_WINDOW, LARGEST_WINDOW),
    price: price ? { ...price, cached: price.cached ?? price.input } : known?.price,
  };
}

function listed(name: string): Omit<Model, 'name' | 'id'> | undefined {
  // `llama3:8b` is a tag of a model run locally, which costs nothing like its hosted namesake.
  if (name.includes(':')) return undefined;
  const quote = (usage: Record<string, number>): ReturnType<typeof calcPrice> =>
    calcPrice(usage, name.replace(/^\w+\//, ''));
  const perMillion = (usage: Record<string, number>): number =>
    ((quote(usage)?.total_price ?? 0) * 1e6) / PROBE_TOKENS;
  const model = quote({ input_tokens: PROBE_TOKENS })?.model;
  if (!model) return undefined;
  const price: Price = {
    input: perMillion({ input_tokens: PROBE_TOKENS }),
    cached: perMillion({ input_tokens: PROBE_TOKENS, cache_read_tokens: PROBE_TOKENS }),
    output: perMillion({ output_tokens: PROBE_TOKENS }),
  };
  return { contextWindow: model.context_window ?? ASSUMED_WINDOW, price };
}

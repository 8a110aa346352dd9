import { calcPrice } from '@pydantic/genai-prices';
import type { Model, Price } from '../domain/agent.js';

/** What a model's maker or seller has published. */
export type Listing = Pick<Model, 'price' | 'longPrice'> & { contextWindow?: number };

type Prices = NonNullable<ReturnType<typeof calcPrice>>['model_price'];

/** Models newer than the price list. */
const RECENT = new Map<string, Listing>([
  [
    'gpt-6.2-sol',
    {
      contextWindow: 922_000,
      price: { input: 2, cached: 0.1, cacheWrite: 2.5, output: 10 },
      longPrice: { above: 272_000, input: 4, cached: 0.2, cacheWrite: 5, output: 15 },
    },
  ],
]);

const ARN = /^arn:aws[\w-]*:bedrock:/;
/** `maker.model`, with a region such as `eu.` or `global.` before it or not. */
const BEDROCK_ID = /^(?:[a-z-]+\.)?[a-z]+\d*\.[a-z]/;

export function isArn(id: string): boolean {
  return ARN.test(id);
}

/** Amazon has its own prices, which are higher in one region than worldwide. */
export function findOnBedrock(id: string): Listing | undefined {
  const model = isArn(id) ? id.slice(id.lastIndexOf('/') + 1) : id;
  return BEDROCK_ID.test(model) ? findListed(model, 'aws') : undefined;
}

/** By the maker's name for it, with or without a gateway's `maker/` before it and a date after it. */
export function findByName(name: string): Listing | undefined {
  // `llama3:8b` is a tag of a model run locally, which costs nothing like its hosted namesake.
  if (name.includes(':')) return undefined;
  const bare = name.replace(/^[\w-]+\//, '').toLowerCase();
  return RECENT.get(bare.replace(/-\d{4}-\d\d-\d\d$/, '')) ?? findListed(bare);
}

export function findListed(id: string, providerId?: string): Listing | undefined {
  const found = calcPrice({ input_tokens: 1 }, id, { providerId });
  if (!found) return undefined;
  const { model, model_price: prices } = found;
  const above = typeof prices.input_mtok === 'object' ? prices.input_mtok.tiers[0]?.start : undefined;
  const long = readPrice(prices, true);
  return {
    contextWindow: model.context_window,
    price: readPrice(prices, false),
    longPrice: above !== undefined && long ? { above, ...long } : undefined,
  };
}

/** Undefined for a model that is listed with no price for its tokens. */
function readPrice(prices: Prices, isLong: boolean): Price | undefined {
  const read = (key: string): number | undefined => {
    const rate = prices[`${key}_mtok`];
    return typeof rate === 'object' ? ((isLong ? rate.tiers.at(-1)?.price : undefined) ?? rate.base) : rate;
  };
  const [input, output] = [read('input'), read('output')];
  if (input === undefined || output === undefined) return undefined;
  return { input, cached: read('cache_read') ?? input, cacheWrite: read('cache_write') ?? input, output };
}

import type { OperatorConfig } from '../config/operator.js';
import type { Model } from '../domain/agent.js';
import { findByName, findListed, findOnBedrock, isArn, type Listing } from './price-list.js';

const ASSUMED_WINDOW = 128_000;
/** Past 272,000 input tokens OpenAI doubles a call's price, so no conversation is let grow that far. */
const LARGEST_WINDOW = 400_000;
/** What OpenAI and Anthropic charge for a cache write, over plain input. */
const USUAL_CACHE_WRITE = 1.25;

/** What is known of each model: from the operator first, then from its replies, then from its name. */
export class Catalog {
  private readonly models = new Map<string, Model>();

  constructor(private readonly configured: OperatorConfig['models']) {}

  describe(name: string): Model {
    const model = this.models.get(name) ?? this.build(name, this.findBehind(name));
    this.models.set(name, model);
    return model;
  }

  /**
   * The model as a reply shows it to be, since a deployment can bear any name. Later calls reserve at that price.
   * The window stays, since plans have been made for it.
   */
  identify(name: string, servedBy: string | undefined): Model {
    const id = this.getId(name);
    if (!servedBy || findOnBedrock(id)) return this.describe(name);
    const served = (isArn(id) ? findListed(servedBy, 'aws') : undefined) ?? findListing(servedBy);
    const named = this.findBehind(name);
    const model = this.build(
      name,
      served?.price ? { ...served, contextWindow: named?.contextWindow } : named,
    );
    if (model.price) this.models.set(name, model);
    return model;
  }

  private findBehind(name: string): Listing | undefined {
    return findListing(this.getId(name)) ?? findListing(name);
  }

  private getId(name: string): string {
    return this.configured[name]?.id ?? name;
  }

  private build(name: string, listing: Listing | undefined): Model {
    const { context_window: window, usd_per_million_tokens: stated } = this.configured[name] ?? {};
    const contextWindow = window ?? Math.min(listing?.contextWindow ?? ASSUMED_WINDOW, LARGEST_WINDOW);
    const model = { name, id: this.getId(name), contextWindow };
    if (!stated) return { ...model, price: listing?.price, longPrice: listing?.longPrice };
    const { input, cached = input, cache_write: cacheWrite = input * USUAL_CACHE_WRITE, output } = stated;
    return { ...model, price: { input, cached, cacheWrite, output } };
  }
}

export function explainUnpriced(name: string): string {
  return `The price of ${name} is not known, so the dollar caps cannot hold for it, and only the token cap does. Set models.${name}.usd_per_million_tokens in the operator file.`;
}

function findListing(id: string): Listing | undefined {
  return findOnBedrock(id) ?? findByName(id);
}

import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { digest } from '../../src/domain/digest.js';

const SHORTEST_PREFIX = 1024;

/** One part of a request, in the order in which its provider reads them. */
export interface Block {
  text: string;
  /** In place of the count of `text`. */
  tokens?: number;
  /** The request asks for everything up to here to be cached. */
  isMarked?: boolean;
}

/** A request as its provider's cache sees it. */
export interface CacheableRequest {
  /** Requests that differ in this share nothing. */
  scope: unknown;
  blocks: Block[];
  /** How many blocks before a mark are looked up. Without it, every prefix is. */
  lookBack?: number;
}

export interface Input {
  input: number;
  cached: number;
  written: number;
}

/** A provider's prompt cache: exact prefixes, written where a request asks, and read only once it is answered. */
export class PrefixCache {
  private readonly writers = new Map<string, (() => boolean)[]>();

  serve({ scope, blocks, lookBack }: CacheableRequest, isAnswered: () => boolean): Input {
    let [key, tokens] = [digest(scope), 0];
    const prefixes = blocks.map((block, index) => ({
      key: (key = digest([key, block.text])),
      tokens: (tokens += block.tokens ?? countTokens(block.text, { allowedSpecial: 'all' })),
      isMarked: block.isMarked,
      isLookedUp: !lookBack || blocks.slice(index, index + lookBack).some(({ isMarked }) => isMarked),
    }));
    const hit = prefixes.findLast(
      (prefix) => prefix.isLookedUp && this.writers.get(prefix.key)?.some((isReady) => isReady()),
    );
    const cached = hit?.tokens ?? 0;
    const writes = prefixes.filter(
      (prefix) => prefix.isMarked && prefix.tokens >= SHORTEST_PREFIX && prefix.tokens > cached,
    );
    for (const write of writes)
      this.writers.set(write.key, [...(this.writers.get(write.key) ?? []), isAnswered]);
    return { input: tokens, cached, written: (writes.at(-1)?.tokens ?? cached) - cached };
  }
}

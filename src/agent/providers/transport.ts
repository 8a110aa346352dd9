import { fetch } from 'undici';
import { createDispatcher } from '../../config/dispatcher.js';
import type { Network } from '../../config/network.js';
import { LONGEST_TIMER_MS } from '../../domain/signals.js';

/** The client options that every maker's SDK is given. */
export interface Transport {
  fetch: typeof globalThis.fetch;
  fetchOptions: Record<never, never>;
  timeout: number;
  maxRetries: 0;
  logLevel: 'off';
}

/** The gateway's own clock must be the first to run out. */
const GRACE_MS = 5000;

export function createTransport(timeoutMs: number, network?: Network): Transport {
  return {
    // Node's own fetch gives up after five minutes.
    fetch: fetch as unknown as Transport['fetch'],
    fetchOptions: { dispatcher: createDispatcher(network, { headersTimeout: 0, bodyTimeout: 0 }) },
    timeout: Math.min(timeoutMs + GRACE_MS, LONGEST_TIMER_MS),
    // An SDK would retry an empty account.
    maxRetries: 0,
    logLevel: 'off',
  };
}

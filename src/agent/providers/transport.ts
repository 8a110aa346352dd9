import { createDispatcher } from '../../config/dispatcher.js';
import { fetchLean } from '../../config/lean-fetch.js';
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
    fetch: fetchLean as unknown as Transport['fetch'],
    // By default undici gives up after five minutes.
    fetchOptions: { dispatcher: createDispatcher(network, { headersTimeout: 0, bodyTimeout: 0 }) },
    timeout: Math.min(timeoutMs + GRACE_MS, LONGEST_TIMER_MS),
    // An SDK would retry an empty account.
    maxRetries: 0,
    logLevel: 'off',
  };
}

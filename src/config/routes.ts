import type { Dispatcher, RequestInit as UndiciInit } from 'undici';
import type { Route } from '../git/cache.js';
import type { LeanRequest, LeanResponse } from './lean-fetch.js';
import { findProxy, listProxyVariables, listTrusted, type Network, readHostname } from './network.js';

const DIRECT: Network = { proxies: {}, noProxy: [], authorities: undefined };
/** Each holds its network's open connections. */
const DISPATCHERS = new WeakMap<Network, Dispatcher>();

/** Asks an API by the network's way. It rejects unless the whole answer arrives. */
export async function requestThrough(
  network: Network | undefined,
  url: string | URL,
  init?: LeanRequest,
): Promise<LeanResponse> {
  const [{ fetchLean }, dispatcher] = await Promise.all([
    import('./lean-fetch.js'),
    ensureDispatcher(network),
  ]);
  const response = await fetchLean(url, { ...init, dispatcher });
  // Octokit would take an answer that broke off for an empty one.
  await response.arrayBuffer();
  return response;
}

/** A real `fetch` by the network's way, for an answer that may be a stream. */
export async function fetchThrough(
  network: Network | undefined,
  url: string | URL,
  init?: RequestInit,
): Promise<Response> {
  if (!network) return fetch(url, init);
  const [undici, dispatcher] = await Promise.all([import('undici'), ensureDispatcher(network)]);
  return undici.fetch(url, { ...(init as UndiciInit), dispatcher }) as Promise<Response>;
}

/** It changes nothing global. undici is imported late, as it is slow to load. */
async function ensureDispatcher(network = DIRECT): Promise<Dispatcher> {
  const { createDispatcher } = await import('./dispatcher.js');
  const dispatcher = DISPATCHERS.get(network) ?? createDispatcher(network);
  DISPATCHERS.set(network, dispatcher);
  return dispatcher;
}

/** git reads `NO_PROXY` in its own way, so it is told the outcome for this address. */
export function routeGit(network: Network | undefined, address: string): Route {
  const url = new URL(address);
  const authorities = listTrusted(network);
  if (!network?.proxies[url.protocol]) return { env: {}, authorities };
  const noProxy = findProxy(network, url) ? [] : [readHostname(url)];
  return { env: listProxyVariables({ ...network, noProxy }), authorities };
}

import type { Dispatcher, RequestInit as UndiciInit } from 'undici';
import type { Route } from '../git/cache.js';
import { findProxy, listProxyVariables, listTrusted, type Network, readHostname } from './network.js';

/** Each holds its network's open connections. */
const DISPATCHERS = new WeakMap<Network, Dispatcher>();

/** Fetches by the network's way, and changes nothing global. undici is loaded only here, as it is slow to load. */
export async function fetchThrough(
  network: Network | undefined,
  url: string | URL,
  init?: RequestInit,
): Promise<Response> {
  if (!network) return fetch(url, init);
  const [undici, { createDispatcher }] = await Promise.all([import('undici'), import('./dispatcher.js')]);
  const dispatcher = DISPATCHERS.get(network) ?? createDispatcher(network);
  DISPATCHERS.set(network, dispatcher);
  return undici.fetch(url, { ...(init as UndiciInit), dispatcher }) as Promise<Response>;
}

/** git reads `NO_PROXY` in its own way, so it is told the outcome for this address. */
export function routeGit(network: Network | undefined, address: string): Route {
  const url = new URL(address);
  const authorities = listTrusted(network);
  if (!network?.proxies[url.protocol]) return { env: {}, authorities };
  const noProxy = findProxy(network, url) ? [] : [readHostname(url)];
  return { env: listProxyVariables({ ...network, noProxy }), authorities };
}

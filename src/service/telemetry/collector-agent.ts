import type { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { describeProxyFault, findProxy, listTrusted, type Network } from '../../config/network.js';
import { UsageError } from '../../domain/errors.js';

/** The exporter sends with `node:http`, which takes no dispatcher. Undefined leaves it its own agent. */
export function createCollectorAgent(network: Network | undefined, endpoint: string): HttpAgent | undefined {
  const proxy = network && findProxy(network, endpoint);
  const ca = listTrusted(network);
  const isSecure = new URL(endpoint).protocol === 'https:';
  if (!proxy) return isSecure && ca ? new HttpsAgent({ ca, keepAlive: true }) : undefined;

  const fault = describeProxyFault(proxy);
  if (fault) throw new UsageError(`${fault}.`);
  if (!isSecure) return new HttpProxyAgent(proxy.url, { ca });
  const agent = new HttpsProxyAgent(proxy.url, { ca, keepAlive: true });
  // Those of the constructor hold for the proxy, and these for the server behind it.
  agent.options.ca = ca;
  return agent;
}

import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { MASK } from '../../analysis/secrets/mask.js';
import { fillIn, type McpServerConfig, listVariables } from '../../config/mcp-servers.js';
import { describeProxyFault, listProxyVariables, type Network, readNetwork } from '../../config/network.js';
import { overlay, Variables } from '../../config/variables.js';
import type { Environment } from '../../git/git.js';

export type Address =
  | { command: string; args: string[]; env: Record<string, string>; cwd: string }
  | { url: string; headers: Record<string, string> };

/** How to reach one server, with every placeholder filled in. */
export interface Launch {
  address: Address;
  network: Network | undefined;
  timeoutMs: number;
  /** The folder that `${repository}` stands for. */
  checkout: string | undefined;
  /** Hides the values that the server was given from the environment, should it repeat them. */
  redact(text: string): string;
}

/** A shorter value is a switch or a port, and hiding it would garble results. */
const SHORTEST_SECRET = 8;
/** Where programs other than Node look for whom to trust. */
const TRUST_VARIABLES = [
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'GIT_SSL_CAINFO',
];

export function planLaunch(server: McpServerConfig, env: Environment, checkout?: string): Launch {
  const fill = (template: string): string => fillIn(template, env, checkout);
  const fillValues = (record: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(record).map(([key, value]) => [key, fill(value)]));
  const network = readNetwork(new Variables(env));
  const passwords = Object.values(network?.proxies ?? {}).flatMap(
    (proxy) => /\/\/[^:]*:(.+)@/.exec(proxy?.url ?? '')?.[1] ?? [],
  );
  const secrets = [...listVariables(server).map((name) => env[name]?.trim() ?? ''), ...passwords]
    .filter((value) => value.length >= SHORTEST_SECRET && !checkout?.includes(value))
    .flatMap((value) => [JSON.stringify(value).slice(1, -1), value])
    .sort((a, b) => b.length - a.length);
  return {
    address: server.url
      ? { url: fill(server.url), headers: fillValues(server.headers) }
      : {
          command: fill(server.command ?? ''),
          args: server.args.map(fill),
          env: overlay(listInherited(network, env), fillValues(server.env)),
          // Never the code under review: npx, uvx and python all load settings or code from where they start.
          cwd: env.DIFFJURY_CONFIG ? dirname(resolve(env.DIFFJURY_CONFIG.trim())) : homedir(),
        },
    network,
    timeoutMs: server.timeout_seconds * 1000,
    checkout,
    redact: (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text),
  };
}

/** What a program needs to find its way out, if only to download itself. */
function listInherited(network: Network | undefined, env: Environment): Record<string, string> {
  const trust = Object.fromEntries(TRUST_VARIABLES.flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
  if (!network) return trust;
  const proxies = Object.values(network.proxies).flatMap((proxy) => proxy ?? []);
  return {
    ...trust,
    ...(network.authorities && { NODE_EXTRA_CA_CERTS: network.authorities.path }),
    ...(proxies.length > 0 && listProxyVariables(network)),
    // Node heeds a proxy only when told to, and then does not start with one that it cannot use.
    ...(proxies.length > 0 && !proxies.some(describeProxyFault) && { NODE_USE_ENV_PROXY: '1' }),
  };
}

import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { MASK } from '../../analysis/secrets/mask.js';
import { fillIn, type McpServerConfig, listVariables } from '../../config/mcp-servers.js';
import type { Environment } from '../../git/git.js';

export type Address =
  | { command: string; args: string[]; env: Record<string, string>; cwd: string }
  | { url: string; headers: Record<string, string> };

/** How to reach one server, with every placeholder filled in. */
export interface Launch {
  address: Address;
  timeoutMs: number;
  /** The folder that `${repository}` stands for. */
  checkout: string | undefined;
  /** Hides the values that the server was given from the environment, should it repeat them. */
  redact(text: string): string;
}

/** A shorter value is a switch or a port, and hiding it would garble results. */
const SHORTEST_SECRET = 8;

export function planLaunch(server: McpServerConfig, env: Environment, checkout?: string): Launch {
  const fill = (template: string): string => fillIn(template, env, checkout);
  const fillValues = (record: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(record).map(([key, value]) => [key, fill(value)]));
  const secrets = listVariables(server)
    .map((name) => env[name]?.trim() ?? '')
    .filter((value) => value.length >= SHORTEST_SECRET && !checkout?.includes(value))
    .flatMap((value) => [JSON.stringify(value).slice(1, -1), value])
    .sort((a, b) => b.length - a.length);
  return {
    address: server.url
      ? { url: fill(server.url), headers: fillValues(server.headers) }
      : {
          command: fill(server.command ?? ''),
          args: server.args.map(fill),
          env: fillValues(server.env),
          // Never the code under review: npx, uvx and python all load settings or code from where they start.
          cwd: env.DIFFJURY_CONFIG ? dirname(resolve(env.DIFFJURY_CONFIG.trim())) : homedir(),
        },
    timeoutMs: server.timeout_seconds * 1000,
    checkout,
    redact: (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text),
  };
}

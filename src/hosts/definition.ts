import { type Network, readNetwork } from '../config/network.js';
import type { Variables } from '../config/variables.js';
import type { ConnectHost, HostRepository } from '../pull/ports/host.js';

/** A kind of host, as the registry lists it. It loads its client only when one of its functions is called. */
export interface HostDefinition {
  name: string;
  /** What it calls a pull request, and what it writes before one's number. */
  noun: string;
  sigil: string;
  /** Matches the path of a pull request's address. Its groups are the repository and the number. */
  addressPattern: RegExp;
  tokenVariable: string;
  /** Its webhook secret's variable, for a host that the service reaches with its token. */
  secretVariable?: string;
  /** What a token needs, in the host's own words. */
  toRead: string;
  toWrite: string;
  /** Undefined when no server is configured, and there is no public one. */
  readUrls(variables: Variables): ServerUrls | undefined;
  /** The variable and value that make the server at `origin` the configured one. */
  describeSetting(origin: string): string;
  /** For a run with no service. `path` may be a former name, or in another letter case. */
  findRepository(server: Server, path: string): Promise<HostRepository>;
  /** Undefined unless the variables ask for this host to be served. It complains of those that are wrong. */
  readService(variables: Variables): ConnectHost | undefined;
}

export interface ServerUrls {
  webUrl: string;
  apiUrl: string;
}

/** The one server of its kind that is configured. Its token goes to these two addresses alone. */
export interface Server extends HostDefinition, ServerUrls {
  token: string | undefined;
  network?: Network;
}

export function readServer(definition: HostDefinition, variables: Variables): Server | undefined {
  const { tokenVariable } = definition;
  const urls = definition.readUrls(variables);
  const token = variables.optional(tokenVariable);
  // `fetch` would refuse such a header with a message that quotes it.
  if (token && /[^!-~]/.test(token))
    variables.complain(
      `${tokenVariable} holds a space or another character that no token has. Copy it again.`,
    );
  return urls && { ...definition, ...urls, token, network: readNetwork(variables) };
}

/** For a host that is served with a token: only where its webhook secret is set, since a CI job has a token too. */
export function readTokenService(
  definition: HostDefinition,
  variables: Variables,
  urlVariable: string,
): { server: Server; secret: string } | undefined {
  const secret = definition.secretVariable && variables.optional(definition.secretVariable);
  if (!secret) return undefined;
  const server = readServer(definition, variables);
  if (!server) variables.required(urlVariable, `Set it to the address of your ${definition.name}.`);
  variables.required(definition.tokenVariable, "Set it to an access token of the bot's account.");
  return server && { server, secret };
}

import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { BlockList, isIP } from 'node:net';
import { resolve } from 'node:path';
import tls from 'node:tls';
import { describeError } from '../domain/errors.js';
import type { Variables } from './variables.js';

export interface ProxySetting {
  /** The name under which it was set. A message gives this, since the address can hold a password. */
  variable: string;
  url: string;
}

/** The way out of a company's network. */
export interface Network {
  /** By the protocol of the address that is asked for. */
  proxies: Partial<Record<string, ProxySetting>>;
  noProxy: string[];
  /** The private certificate authorities. */
  authorities: { path: string; certificates: string[] } | undefined;
}

const LOOPBACK = ['localhost', '127.0.0.1', '127.0.0.0/8', '::1'];
const CERTIFICATE = /-----BEGIN (?:TRUSTED )?CERTIFICATE-----[^-]+-----END (?:TRUSTED )?CERTIFICATE-----/g;

/** Undefined where there is neither a proxy nor a private authority. */
export function readNetwork(variables: Variables): Network | undefined {
  const proxies = {
    'https:': readProxy(variables, 'HTTPS_PROXY'),
    'http:': readProxy(variables, 'HTTP_PROXY'),
  };
  const authorities = readAuthorities(variables);
  if (!proxies['https:'] && !proxies['http:'] && !authorities) return undefined;

  const listed =
    variables
      .optional(chooseCase(variables, 'NO_PROXY'))
      ?.toLowerCase()
      .match(/[^\s,;"']+/g) ?? [];
  // To a proxy on another machine, `localhost` is that machine.
  const isRemote = Object.values(proxies).some(
    (proxy) => proxy && URL.canParse(proxy.url) && !isListed(LOOPBACK, new URL(proxy.url)),
  );
  const noProxy = [
    ...new Set([...listed.map((entry) => entry.replace(/^\*\./, '.')), ...(isRemote ? LOOPBACK : [])]),
  ];
  return { proxies, noProxy, authorities };
}

/** Undefined for an address that is reached directly. */
export function findProxy({ proxies, noProxy }: Network, address: string | URL): ProxySetting | undefined {
  const url = new URL(address);
  return isListed(noProxy, url) ? undefined : proxies[url.protocol];
}

/** Undefined for the default authorities. A list replaces those, so it repeats them. */
export function listTrusted(network: Network | undefined): string[] | undefined {
  return network?.authorities && [...tls.rootCertificates, ...network.authorities.certificates];
}

/** Other programs take other kinds of proxy, so a wrong one is refused only when a request needs it. */
export function describeProxyFault({ variable, url }: ProxySetting): string | undefined {
  return /^https?:/i.test(url) && URL.canParse(url)
    ? undefined
    : `${variable} must be an address such as http://proxy.example:3128, with any special characters of a password percent-encoded`;
}

/** The fix for a handshake that failed with the server in the setting `address`, where its cause points to one. */
export function adviseOnTls(cause: string, address: string): string | undefined {
  if (/self.signed|unable to (?:verify|get).*certificate/i.test(cause))
    return 'to trust its certificate authority, name a PEM file of it in NODE_EXTRA_CA_CERTS';
  return /wrong version number/i.test(cause)
    ? `it speaks no TLS, so check the https:// in ${address}`
    : undefined;
}

/** The settings as other programs read them. They disagree on the letter case, so they get both. */
export function listProxyVariables({ proxies, noProxy }: Network): Record<string, string> {
  const values = {
    https_proxy: proxies['https:']?.url,
    http_proxy: proxies['http:']?.url,
    no_proxy: noProxy.join(),
  };
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) =>
      value === undefined ? [] : [name, name.toUpperCase()].map((each) => [each, value]),
    ),
  );
}

/** Without the brackets of an IPv6 address, or the dot that may end a name. */
export function readHostname(url: URL): string {
  return url.hostname.replace(/^\[|[\].]$/g, '');
}

/** Lower case wins, as in git and curl. */
function chooseCase(variables: Variables, name: string): string {
  return variables.optional(name.toLowerCase()) ? name.toLowerCase() : name;
}

function readProxy(variables: Variables, name: string): ProxySetting | undefined {
  const variable = chooseCase(variables, name);
  // Docker's env files leave quotes on a value.
  const value = variables.optional(variable)?.replace(/^(["'])(.*)\1$/, '$2');
  return value ? { variable, url: value.includes('://') ? value : `http://${value}` } : undefined;
}

/** Node reads this variable itself, but only from the environment that it starts in. */
function readAuthorities(variables: Variables): Network['authorities'] {
  const path = variables.path('NODE_EXTRA_CA_CERTS');
  if (!path) return undefined;
  try {
    const found = readFileSync(path, 'utf8').match(CERTIFICATE);
    if (found)
      return { path: resolve(path), certificates: found.map((pem) => new X509Certificate(pem).toString()) };
    variables.complain(
      `NODE_EXTRA_CA_CERTS: ${path} holds no PEM certificate. Convert a binary one with \`openssl x509 -inform der\`.`,
    );
  } catch (error) {
    variables.complain(`NODE_EXTRA_CA_CERTS: ${path} cannot be read (${describeError(error)}).`);
  }
  return undefined;
}

/** An entry is `*`, a name with all below it, an address or a range of addresses. A port may follow it. */
function isListed(entries: readonly string[], url: URL): boolean {
  const host = readHostname(url);
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  return entries.some((entry) => {
    const [, name = entry, only = port] = /^(\[.+\]|[^:]+):(\d+)$/.exec(entry) ?? [];
    const bare = name.replace(/^[[.]|[\].]$/g, '');
    if (only !== port) return false;
    return bare === '*' || (isIP(host) ? isInRange(host, bare) : `.${host}`.endsWith(`.${bare}`));
  });
}

function isInRange(address: string, range: string): boolean {
  const [family, width] = isIP(address) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const [, start = '', bits = width] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
  if (isIP(start) !== isIP(address) || Number(bits) > width) return false;
  const list = new BlockList();
  list.addSubnet(start, Number(bits), family);
  return list.check(address, family);
}

import { BlockList, isIP } from 'node:net';
import { readHostname } from '../../../config/network.js';

// An address is judged by its text alone. Nothing is looked up or connected to.

const WEBHOOK_PATH = '/api/github/webhooks';
/** The webhook's path in part or misremembered, or another of the service's own. */
const OWN_PATH =
  /(?:\/api)?(?:\/git(?:hub|lab|ea))?(?:\/webhooks?)?\/*$|\/(?:dashboard(?:\/.*)?|healthz|readyz|metrics)$/i;
/** Also with a colon or a slash too few or too many, or pasted twice. */
const SCHEME = /^(?:(https?)[:;/\\]+)+/i;

const HOSTNAME = /^[\w-]+(?:\.[\w-]+)*$/;
const LOCAL_HOST = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|::1?|::ffff:7f\w\w:\w+)$/;
const PRIVATE_NAME = /\.(?:local|localdomain|lan|home|home\.arpa|internal|intranet|corp)$/;
const RELAY_HOST = /^(?:www\.)?smee\./;
const PRIVATE_RANGES = [
  '10.0.0.0/8',
  '100.64.0.0/10',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.168.0.0/16',
  'fc00::/7',
  'fe80::/10',
];

const EXAMPLE = 'Give a web address, such as https://diffjury.example.com.';
const WAY_IN =
  'Give the address of a proxy or tunnel that leads here, or start a channel at smee.io and paste it.';

export interface Surroundings {
  /** GitHub's own. */
  host: string;
  /** The one on which the service speaks plain HTTP. */
  port: number;
  isRelay: boolean;
  /** The user's word that their Enterprise Server reaches private addresses. */
  sharesNetwork: boolean;
}

export interface WebhookAddress {
  webhookUrl: string;
  /** Whether deliveries must be collected from `webhookUrl`, rather than arriving through it. */
  isRelay: boolean;
  /** What was changed in what the user typed, and why. */
  corrections: string[];
}

export function readWebhookAddress(
  typed: string,
  around: Surroundings,
): WebhookAddress | { problem: string } {
  const [start = '', scheme = 'https'] = SCHEME.exec(typed) ?? [];
  const rest = typed.slice(start.length);
  if (/^:?\d+\/?$/.test(rest))
    return { problem: `${rest} is only a port, with no name to reach it by. ${EXAMPLE}` };
  const url = /\s|^\/|^\w+:\/\//.test(rest) ? null : URL.parse(`${scheme}://${rest}`);
  if (!url || (url.username && !url.password)) return { problem: EXAMPLE };
  const problem = findHostProblem(url, rest, around);
  if (problem) return { problem };
  if (!start && url.port === String(around.port)) {
    return {
      problem: `diffjury itself speaks plain HTTP on port ${url.port}. Begin with http://, or with https:// if a TLS proxy answers there.`,
    };
  }

  const corrections =
    start && start.toLowerCase() !== `${url.protocol}//` ? [`An address begins with ${url.protocol}//.`] : [];
  const isRelay = around.isRelay || RELAY_HOST.test(url.hostname);
  if (isRelay && ['/', '/new'].includes(url.pathname))
    return { problem: `Start a channel at ${url.host}, and paste the address that it gives you.` };
  if (!isRelay) corrections.push(...completePath(url));
  url.hash = '';
  return { webhookUrl: url.href, isRelay, corrections };
}

function findHostProblem(url: URL, typed: string, around: Surroundings): string | undefined {
  const host = readHostname(url).replace(/\.$/, '');
  if (LOCAL_HOST.test(host))
    return `GitHub sends webhooks from its own servers, which cannot reach ${url.hostname} on this machine. ${WAY_IN}`;
  // Browsers read 192.168.1 as a whole address.
  if (isIP(host) === 4 ? !typed.includes(host) : !isIP(host) && !HOSTNAME.test(host)) return EXAMPLE;
  if ([around.host, 'github.com'].includes(url.host.replace(/^(?:www|api)\./, '')))
    return `${url.host} is GitHub's own address. Give the one at which GitHub can reach this service.`;
  if (around.sharesNetwork) return undefined;
  if (isIP(host) ? isPrivate(host) : PRIVATE_NAME.test(host))
    return `${url.hostname} is on a private network, which GitHub cannot reach from outside. ${WAY_IN}`;
  if (!isIP(host) && !host.includes('.'))
    return `${host} has no domain, so GitHub cannot look it up. ${EXAMPLE}`;
  return undefined;
}

function isPrivate(address: string): boolean {
  const toFamily = (text: string): 'ipv4' | 'ipv6' => (isIP(text) === 4 ? 'ipv4' : 'ipv6');
  const ranges = new BlockList();
  for (const [start = '', bits] of PRIVATE_RANGES.map((range) => range.split('/')))
    ranges.addSubnet(start, Number(bits), toFamily(start));
  return ranges.check(address, toFamily(address));
}

/** Makes the path end in the webhook's, and says so unless the address had none. */
function completePath(url: URL): string[] {
  const typed = url.pathname.replace(/\/+$/, '');
  const prefix = typed.replace(OWN_PATH, '');
  url.pathname = prefix + WEBHOOK_PATH;
  if (typed === '' || typed === url.pathname) return [];
  const proxy = prefix && ` Your proxy must take ${prefix} off the path when it passes them on.`;
  return [`diffjury takes webhooks only at ${WEBHOOK_PATH}.${proxy}`];
}

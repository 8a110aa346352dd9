import type { Variables } from '../config/variables.js';
import { UsageError } from '../domain/errors.js';
import { readServer, type Server } from './definition.js';
import { HOSTS } from './registry.js';

/** A pull request or a merge request on a configured server. */
export interface Target {
  server: Server;
  /** `owner/name`, or on GitLab a path of any depth. */
  repository: string;
  number: number;
}

/** Reads an address as a browser shows it. One on a server that is not configured is never contacted. */
export function parseAddress(address: string, variables: Variables): Target {
  const url = parseUrl(address.trim());
  for (const host of HOSTS) {
    const [, path, number] = host.addressPattern.exec(url?.pathname ?? '') ?? [];
    if (!url || !path) continue;
    const server = readServer(host, variables);
    variables.check();
    const fix = `If you trust ${url.host} with your ${host.tokenVariable}, set ${host.describeSetting(url.origin)}.`;
    if (!server) throw new UsageError(`No ${host.name} is configured. ${fix}`);
    const home = new URL(server.webUrl);
    // A server can be installed under a path.
    const root = home.pathname.replace(/\/?$/, '/').slice(1);
    if (url.host !== home.host || !path.startsWith(root))
      throw new UsageError(
        `This address is not on ${server.webUrl}, the ${host.name} that is configured. ${fix}`,
      );
    return { server, repository: path.slice(root.length), number: Number(number) };
  }
  // The text is not repeated, as it may hold a password.
  throw new UsageError(
    'That is not the address of a pull request or a merge request. Give one such as https://github.com/OWNER/NAME/pull/12 or https://gitlab.com/GROUP/NAME/-/merge_requests/12, or review a local branch with --head.',
  );
}

export function nameTarget({ server, repository, number }: Target): string {
  return `${repository}${server.sigil}${number}`;
}

function parseUrl(text: string): URL | undefined {
  const whole = (text.includes('://') ? text : `https://${text}`).replace(
    /\/\/www\.(?=git(?:hub|lab)\.com\/)/i,
    '//',
  );
  return /^https?:/i.test(whole) && URL.canParse(whole) ? new URL(whole) : undefined;
}

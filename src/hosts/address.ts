import type { Variables } from '../config/variables.js';
import { UsageError } from '../domain/errors.js';
import { readServer, type Server } from './definition.js';
import { HOSTS } from './registry.js';

/** A repository on a configured server, and perhaps one of its pull requests. */
export interface RepositoryTarget {
  server: Server;
  /** `owner/name`, or on GitLab a path of any depth. */
  repository: string;
  number?: number;
}

/** A pull request or a merge request. */
export interface Target extends RepositoryTarget {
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

/** Reads the address of a repository, as a browser shows it or git clones it, or of a pull request in it. */
export function parseRepositoryAddress(address: string, variables: Variables): RepositoryTarget {
  const url = parseUrl(address.trim().replace(/^(?:ssh:\/\/)?git@([^:/]+)(?::\d+\/|[:/])/, '$1/'));
  if (HOSTS.some(({ addressPattern }) => addressPattern.test(url?.pathname ?? '')))
    return { ...parseAddress(address, variables), number: undefined };
  const servers = HOSTS.flatMap((host) => readServer(host, variables) ?? []);
  variables.check();
  for (const server of servers) {
    const home = new URL(server.webUrl);
    const root = home.pathname.replace(/\/?$/, '/');
    if (url?.host !== home.host || !url.pathname.startsWith(root)) continue;
    const repository = url.pathname.slice(root.length).replace(/(?:\.git)?(?:\/-\/.*|\/*)$/, '');
    // What is a repository's path on this host is what its pull requests' addresses begin with.
    if (
      ['pull', 'pulls', 'merge_requests'].some((word) =>
        server.addressPattern.test(`/${repository}/${word}/1`),
      )
    )
      return { server, repository };
  }
  throw new UsageError(
    `That is not the address of a repository on a configured server (${servers.map(({ webUrl }) => webUrl).join(', ')}). Give one such as https://github.com/OWNER/NAME, or name a folder with --repo. To add a server, set GITEA_URL, GITLAB_URL or GITHUB_API_URL, or pass --dotenv FILE.`,
  );
}

export function nameTarget({ server, repository, number }: RepositoryTarget): string {
  return number === undefined ? repository : `${repository}${server.sigil}${number}`;
}

function parseUrl(text: string): URL | undefined {
  const whole = (text.includes('://') ? text : `https://${text}`).replace(
    /\/\/www\.(?=git(?:hub|lab)\.com\/)/i,
    '//',
  );
  return /^https?:/i.test(whole) && URL.canParse(whole) ? new URL(whole) : undefined;
}

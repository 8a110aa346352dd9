import { type HostDefinition, readTokenService } from '../definition.js';

const VARIABLES = { url: 'GITEA_URL', secret: 'GITEA_WEBHOOK_SECRET' };

/** Forgejo has the same API and webhooks. */
export const GITEA: HostDefinition = {
  name: 'Gitea',
  noun: 'pull request',
  sigil: '#',
  addressPattern: /^\/((?:[\w.~-]+\/)+[\w.-]+)\/pulls\/([1-9]\d{0,8})(?:[/.]|$)/i,
  tokenVariable: 'GITEA_TOKEN',
  toRead: 'the scopes read:repository, read:issue and read:user',
  toWrite: 'the scopes write:repository, write:issue and read:user',
  readUrls(variables) {
    const webUrl = variables.httpUrl(VARIABLES.url, 'https://gitea.example.com')?.replace(/\/api\/v1$/, '');
    if (!webUrl) return undefined;
    // It is shown in comments and logs.
    if (/[@?#]/.test(webUrl))
      variables.complain(
        `${VARIABLES.url} must be the address of Gitea's home page, with no login or query.`,
      );
    return { webUrl, apiUrl: `${webUrl}/api/v1` };
  },
  describeSetting: (origin) => `${VARIABLES.url}=${origin}`,
  findRepository: async (server, path) => (await import('./repository.js')).findRepository(server, path),
  readService(variables) {
    const service = readTokenService(GITEA, variables, VARIABLES);
    return (
      service && (async () => (await import('./host.js')).createGiteaHost(service.server, service.secret))
    );
  },
};

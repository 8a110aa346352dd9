import { type HostDefinition, readTokenService } from '../definition.js';

const URL_VARIABLE = 'GITEA_URL';

/** Forgejo has the same API and webhooks. */
export const GITEA: HostDefinition = {
  name: 'Gitea',
  noun: 'pull request',
  sigil: '#',
  addressPattern: /^\/((?:[\w.~-]+\/)+[\w.-]+)\/pulls\/([1-9]\d{0,8})(?:[/.]|$)/i,
  tokenVariable: 'GITEA_TOKEN',
  secretVariable: 'GITEA_WEBHOOK_SECRET',
  toRead: 'the scopes read:repository, read:issue and read:user',
  toWrite: 'the scopes write:repository, write:issue and read:user',
  readUrls(variables) {
    const webUrl = variables.httpUrl(URL_VARIABLE, 'https://gitea.example.com')?.replace(/\/api\/v1$/, '');
    if (!webUrl) return undefined;
    // It is shown in comments and logs.
    if (/[@?#]/.test(webUrl))
      variables.complain(`${URL_VARIABLE} must be the address of Gitea's home page, with no login or query.`);
    return { webUrl, apiUrl: `${webUrl}/api/v1` };
  },
  describeSetting: (origin) => `${URL_VARIABLE}=${origin}`,
  findRepository: async (server, path) => (await import('./repository.js')).findRepository(server, path),
  readService(variables) {
    const service = readTokenService(GITEA, variables, URL_VARIABLE);
    return (
      service && (async () => (await import('./host.js')).createGiteaHost(service.server, service.secret))
    );
  },
};

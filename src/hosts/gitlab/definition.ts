import { type HostDefinition, readTokenService } from '../definition.js';

export const GITLAB: HostDefinition = {
  name: 'GitLab',
  noun: 'merge request',
  sigil: '!',
  addressPattern: /^\/((?:[\w.+-]+\/)+?[\w.+-]+)(?:\/-)?\/merge_requests\/([1-9]\d{0,8})(?:[/.]|$)/i,
  tokenVariable: 'GITLAB_TOKEN',
  secretVariable: 'GITLAB_WEBHOOK_SECRET',
  toRead: 'the scopes read_api and read_repository, and the Reporter role',
  toWrite: 'the scope api, and the Developer role',
  readUrls(variables) {
    const configured =
      variables.httpUrl('GITLAB_URL', 'https://gitlab.example.com') ??
      variables.httpUrl('CI_API_V4_URL', 'https://gitlab.example.com/api/v4') ??
      'https://gitlab.com';
    const webUrl = configured.replace(/\/api\/v4$/, '');
    return { webUrl, apiUrl: `${webUrl}/api/v4` };
  },
  describeSetting: (origin) => `GITLAB_URL=${origin}`,
  findRepository: async (server, path) => (await import('./project.js')).GitLabProject.find(server, path),
  readService(variables) {
    const service = readTokenService(GITLAB, variables, 'GITLAB_URL');
    return (
      service && (async () => (await import('./host.js')).createGitLabHost(service.server, service.secret))
    );
  },
};

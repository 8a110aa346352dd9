import { z } from 'zod';
import type { HostRepository } from '../../pull/ports/host.js';
import type { Server } from '../definition.js';
import { createClient } from './client.js';
import { repositorySchema } from './payloads.js';
import { GitHubRepository } from './repository.js';

const viewerSchema = z.object({ viewer: z.object({ login: z.string() }) });

/** A repository as a workflow's or a person's token reaches it, or a stranger does. */
export async function findRepository(
  { apiUrl, webUrl, token, network }: Server,
  path: string,
): Promise<HostRepository> {
  const getToken = (): Promise<string | undefined> => Promise.resolve(token);
  const octokit = createClient({ apiUrl, network, token: getToken });
  const [owner = '', repo = ''] = path.split('/');
  const found = repositorySchema.parse((await octokit.repos.get({ owner, repo })).data);
  // Its addresses are made from the configured one, so that no answer can send the token elsewhere.
  const url = `${webUrl}/${found.fullName}`;
  let login: string | undefined;
  return new GitHubRepository(
    octokit,
    { ...found, webUrl: url, cloneUrl: `${url}.git` },
    {
      isApp: false,
      getToken,
      // REST tells only a person's token whose it is. This also answers a workflow's and an App's.
      getLogin: async () =>
        (login ??= viewerSchema.parse(await octokit.graphql('query { viewer { login } }')).viewer.login),
    },
  );
}

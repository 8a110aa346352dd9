import { fileURLToPath } from 'node:url';
import { Variables } from '../../src/config/variables.js';
import { readServer } from '../../src/hosts/definition.js';
import { GITEA } from '../../src/hosts/gitea/definition.js';
import type { HostRepository } from '../../src/pull/ports/host.js';
import { eventually } from '../../test/support/eventually.js';
import { GiteaClone } from '../../test/support/gitea-clone.js';
import type { GiteaDeployment } from '../../test/support/gitea-deployment.js';
import type { GiteaUser } from '../../test/support/gitea-server.js';
import { PullView } from './pull.js';

const PROJECT_ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const REPOSITORY = 'maintainer/project';

/** What every step of the check works with. */
export interface Stage extends GiteaDeployment {
  /** A collaborator with write access. */
  author: GiteaUser;
  outsider: GiteaUser;
  clone: GiteaClone;
  /** The webhook's path in the API. */
  webhook: string;
}

/** Puts this project's own history in a public repository with a gate. */
export async function setStage(deployment: GiteaDeployment): Promise<Stage> {
  const { gitea, app, maintainer } = deployment;
  const author = await gitea.createUser('author');
  const outsider = await gitea.createUser('outsider');
  await maintainer.api('POST', '/user/repos', { name: 'project', default_branch: 'main' });
  await maintainer.api('PUT', `/repos/${REPOSITORY}/collaborators/author`, { permission: 'write' });

  const [source, clone] = [await GiteaClone.create(app.dataDir), await GiteaClone.create(app.dataDir)];
  await source.git('fetch', '--quiet', '--update-shallow', PROJECT_ROOT, 'HEAD');
  await source.git('checkout', '--quiet', '-B', 'main', 'FETCH_HEAD');
  // Gitea takes no push from a shallow checkout. An export makes its oldest commit a root.
  await source.git(
    '-c',
    `alias.copy=!git fast-export main | git -C "$1" fast-import --quiet #`,
    'copy',
    clone.folder,
  );
  await clone.git('reset', '--quiet', '--hard');
  await clone.commit('Gate on major findings', { '.github/diffjury.yml': 'fail_on: major\n' });
  await clone.push(maintainer, REPOSITORY);
  console.log(`${gitea.url}/${REPOSITORY} holds ${await clone.git('rev-list', '--count', 'main')} commits.`);
  return { ...deployment, author, outsider, clone, webhook: await deployment.connect(REPOSITORY) };
}

/** Leaves the clone on the new branch. The outsider pushes to a fork. */
export async function openPull(
  { clone, maintainer, outsider }: Stage,
  by: GiteaUser,
  branch: string,
  files: Record<string, string>,
  title = `Add ${branch}`,
): Promise<PullView> {
  await clone.git('checkout', '--quiet', '-b', branch, 'main');
  await clone.commit(title, files);
  await clone.push(by, by === outsider ? 'outsider/project' : REPOSITORY);
  const request = { title, base: 'main', head: by === outsider ? `outsider:${branch}` : branch };
  const path = `/repos/${REPOSITORY}/pulls`;
  const { number, html_url } = await by.api<{ number: number; html_url: string }>('POST', path, request);
  return new PullView(maintainer, REPOSITORY, number, html_url);
}

/** Waits for a status on the head, and then for all that the service has in hand. */
export async function waitForStatus({ app }: Stage, pull: PullView, status: string): Promise<void> {
  let shown: string | undefined;
  await eventually(
    `the status is ${status}`,
    async () => (shown = (await pull.getStatus())?.status) === status,
  ).catch((error: unknown) => {
    throw new Error(`The status is ${shown}, and not ${status}.`, { cause: error });
  });
  await app.settle();
}

/** The adapter itself, for what cannot be seen through the service. */
export function openAdapter({ gitea }: Stage, user: GiteaUser, fullName: string): Promise<HostRepository> {
  const server = readServer(GITEA, new Variables({ GITEA_URL: gitea.url, GITEA_TOKEN: user.token }));
  if (!server) throw new Error('GITEA_URL was not read.');
  return GITEA.findRepository(server, fullName);
}

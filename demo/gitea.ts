import { once } from 'node:events';
import { eventually } from '../test/support/eventually.js';
import { GiteaClone } from '../test/support/gitea-clone.js';
import { deployWithGitea, type GiteaDeployment } from '../test/support/gitea-deployment.js';
import type { Settings } from '../test/support/service-process.js';
import { PULL_REQUEST, SCRIPT, SHOP } from './shop.js';

const REPOSITORY = 'maintainer/shop';
const BRANCH = 'filter-orders';

/** Opens the shop's pull request on a real Gitea, and leaves that and the service running until `stopped`. */
export async function demonstrateOnGitea(settings: Settings, stopped: AbortSignal): Promise<void> {
  console.log('Starting Gitea.');
  let deployment: GiteaDeployment | undefined;
  try {
    deployment = await deployWithGitea({
      script: SCRIPT,
      settings: { ...settings, DIFFJURY_POLL_SECONDS: '2' },
    });
    const { app, gitea, maintainer } = deployment;
    const service = await app.serve();
    const address = await openPull(deployment);
    await eventually(
      'the webhook arrives',
      async () => stopped.aborted || (await app.store.repositories.all()).length > 0,
    );
    const token = settings.DIFFJURY_DASHBOARD_TOKEN;
    console.log(`
The review is on its way to  ${address}
Sign in at                   ${gitea.url}/user/login
as                           ${maintainer.login}, with the password ${maintainer.password}
${token ? `The dashboard is at          ${service.url}/dashboard, with the token ${token}\n` : ''}
Things to try, reloading the page after each:
  - React to a finding with 👎. Reactions are polled, less often the longer nothing has happened.
  - Reply to a finding with a question, or comment "/diffjury help".
  - Start the loop in src/cart.js at 0, and push:
      git clone --branch ${BRANCH} ${maintainer.gitUrl(REPOSITORY)}

Press Ctrl-C to stop. This Gitea is then deleted.`);
    if (!stopped.aborted) await once(stopped, 'abort');
  } catch (error) {
    // Ctrl-C also reaches Gitea and git, which fails whatever was being set up.
    if (!stopped.aborted) throw error;
  } finally {
    await deployment?.stop();
  }
}

/** Gives its address. */
async function openPull(deployment: GiteaDeployment): Promise<string> {
  const { app, gitea, maintainer } = deployment;
  const author = await gitea.createUser('author');
  await maintainer.api('POST', '/user/repos', { name: 'shop', default_branch: 'main' });
  await maintainer.api('PUT', `/repos/${REPOSITORY}/collaborators/author`, { permission: 'write' });
  await deployment.connect(REPOSITORY);

  const { title, files } = PULL_REQUEST;
  const clone = await GiteaClone.create(app.dataDir);
  await clone.commit('Open the shop', SHOP);
  await clone.push(maintainer, REPOSITORY);
  await clone.git('checkout', '--quiet', '-b', BRANCH);
  await clone.commit(title, files);
  await clone.push(author, REPOSITORY);
  const request = { title, base: 'main', head: BRANCH };
  return (await author.api<{ html_url: string }>('POST', `/repos/${REPOSITORY}/pulls`, request)).html_url;
}

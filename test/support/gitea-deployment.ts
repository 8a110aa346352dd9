import { randomBytes } from 'node:crypto';
import { Deployment, type DeploymentOptions } from './deployment.js';
import { type GiteaOptions, type GiteaServer, type GiteaUser, startGitea } from './gitea-server.js';
import { freePort } from './redis.js';

/** What docs/setup.md says to give the bot. */
export const BOT_SCOPES = ['write:repository', 'write:issue', 'read:user'];

/** A real Gitea, and a deployment that serves it alone. diffjury itself is started by `app.serve`. */
export interface GiteaDeployment {
  gitea: GiteaServer;
  app: Deployment;
  bot: GiteaUser;
  maintainer: GiteaUser;
  /** Lets the bot write to a repository of the maintainer's, and adds the webhook, whose path in the API it gives. */
  connect(fullName: string, secret?: string): Promise<string>;
  stop(): Promise<void>;
}

export async function deployWithGitea(options: DeploymentOptions & GiteaOptions): Promise<GiteaDeployment> {
  const gitea = await startGitea(options);
  try {
    const bot = await (await gitea.createUser('diffjury')).withToken('service', BOT_SCOPES);
    const maintainer = await gitea.createUser('maintainer');
    const ownSecret = randomBytes(16).toString('hex');
    // The webhook's address must outlast a restart.
    const port = await freePort();
    const settings = {
      APP_ID: undefined,
      PRIVATE_KEY: undefined,
      GITEA_URL: gitea.url,
      GITEA_TOKEN: bot.token,
      GITEA_WEBHOOK_SECRET: ownSecret,
      PORT: String(port),
      ...options.settings,
    };
    const app = await Deployment.create({ ...options, settings });
    const connect = async (fullName: string, secret = ownSecret): Promise<string> => {
      const at = `/repos/${fullName}`;
      await maintainer.api('PUT', `${at}/collaborators/${bot.login}`, { permission: 'write' });
      const { id } = await maintainer.api<{ id: number }>('POST', `${at}/hooks`, {
        type: 'gitea',
        active: true,
        events: ['pull_request', 'issue_comment', 'repository'],
        config: { url: `http://127.0.0.1:${port}/api/gitea/webhooks`, content_type: 'json', secret },
      });
      return `${at}/hooks/${id}`;
    };
    return { gitea, app, bot, maintainer, connect, stop: () => app.stop().finally(() => gitea.stop()) };
  } catch (error) {
    await gitea.stop();
    throw error;
  }
}

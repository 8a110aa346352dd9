import { createHash, timingSafeEqual } from 'node:crypto';
import type { Host } from '../../pull/ports/host.js';
import type { Server } from '../definition.js';
import { createTokenHost } from '../token-host.js';
import { Accounts } from './accounts.js';
import { createClient } from './client.js';
import { diagnoseServer } from './diagnose.js';
import { readEvent } from './events.js';
import { toFacts } from './payloads.js';
import { GitLabProject } from './project.js';
import { ProjectAccess } from './project-access.js';

/** GitLab as the service reaches it: as one account, with one token. */
export function createGitLabHost(server: Server, secret: string): Host {
  const shared = createClient(server, { namesFixes: true });
  const accounts = new Accounts(shared);
  return createTokenHost(server, {
    id: 'gitlab',
    // `X-Gitlab-Event-UUID` will not do: webhooks that one webhook led to all share it.
    headers: { delivery: 'idempotency-key', event: 'x-gitlab-event' },
    isSigned: (headers) => isSameSecret(headers.get('x-gitlab-token') ?? '', secret),
    readEvent(_name, payload, installation) {
      // The answer must not wait for GitLab. Until the account is known its webhooks cost a job that finds
      // nothing to do, and that job reports whatever makes this fail.
      if (!accounts.own) void Promise.allSettled([accounts.getOwn()]);
      return readEvent(payload, { serverUrl: server.webUrl, installation, botId: accounts.own?.id });
    },
    openRepository({ id, fullName, defaultBranch }, { beforeCreating }) {
      const gitlab = beforeCreating ? createClient(server, { namesFixes: true, beforeCreating }) : shared;
      const facts = toFacts(server.webUrl, {
        id,
        path_with_namespace: fullName,
        default_branch: defaultBranch,
      });
      return new GitLabProject(server, new ProjectAccess(gitlab, accounts, facts, true));
    },
    checkToken: () => accounts.getOwn(),
    diagnose: () => diagnoseServer(server),
  });
}

/** Hashes are compared, so that not even the secret's length shows in the time taken. */
function isSameSecret(given: string, secret: string): boolean {
  const hash = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(hash(given), hash(secret));
}

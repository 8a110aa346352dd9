import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../../pull/ports/host.js';
import type { Server } from '../definition.js';
import { createTokenHost } from '../token-host.js';
import { GiteaClient } from './client.js';
import { diagnoseGitea } from './diagnose.js';
import { isSigned, readEvent } from './events.js';
import { GiteaRepository } from './repository.js';

/** Gitea gives a webhook five seconds. */
const LOGIN_WAIT_MS = 2000;

export function createGiteaHost(server: Server, secret: string): Host {
  const client = new GiteaClient(server);
  const host = createTokenHost(server, {
    id: 'gitea',
    headers: { delivery: 'x-gitea-delivery', event: 'x-gitea-event' },
    isSigned: (headers, body) => isSigned(headers, body, secret),
    readEvent: (name, payload, installation) =>
      readEvent(name, payload, { installation, serverUrl: server.webUrl, botLogin: client.knownLogin }),
    openRepository: (facts, options) => new GiteaRepository(client, facts, { ...options, isService: true }),
    checkToken: () => client.getLogin(),
    diagnose: () => diagnoseGitea(client),
  });
  return {
    ...host,
    createWebhookListener: (receive) =>
      host.createWebhookListener(async (webhook) => {
        // Without the login our own webhooks are queued too, and their jobs report why it cannot be had.
        if (!client.knownLogin)
          await Promise.race([
            Promise.allSettled([client.getLogin()]),
            sleep(LOGIN_WAIT_MS, 0, { ref: false }),
          ]);
        return receive(webhook);
      }),
  };
}

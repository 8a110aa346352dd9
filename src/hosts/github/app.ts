import { request } from '@octokit/request';
import { pino } from 'pino';
import { Probot, ProbotOctokit } from 'probot';
import { z } from 'zod';
import type { Network } from '../../config/network.js';
import type { RequestListener } from '../../pull/ports/host.js';
import { createTimedFetch } from './client.js';

export const WEBHOOK_PATH = '/api/github/webhooks';
/** A token this young is refused because GitHub does not know it yet, and a newer one would only begin the wait again. */
const NEW_TOKEN_MS = 10_000;

const tokenSchema = z.object({ token: z.string(), createdAt: z.coerce.date() });

export interface AppCredentials {
  apiUrl: string;
  appId: number;
  privateKey: string;
  webhookSecret: string;
  network?: Network;
}

interface RawWebhook {
  id: string;
  name: string;
  payload: unknown;
}

/** The App's identity. Probot verifies its webhooks, and gets and caches its tokens. */
export class GitHubApp {
  readonly apiUrl: string;
  readonly network: Network | undefined;
  private readonly probot: Probot;
  private login?: string;

  constructor({ apiUrl, appId, privateKey, webhookSecret, network }: AppCredentials) {
    this.apiUrl = apiUrl;
    this.network = network;
    const timedFetch = createTimedFetch(network);
    this.probot = new Probot({
      appId,
      privateKey,
      secret: webhookSecret,
      baseUrl: apiUrl,
      request: { fetch: timedFetch },
      // Its errors carry the whole payload, which may hold code or a pasted key.
      log: pino({ level: 'silent' }),
      Octokit: ProbotOctokit.defaults((options: { auth?: object }) => ({
        ...options,
        // Probot would ask api.github.com for tokens whatever the base URL.
        auth: {
          ...options.auth,
          request: request.defaults({ baseUrl: apiUrl, request: { fetch: timedFetch } }),
        },
        throttle: { enabled: false },
        retry: { enabled: false },
      })),
    });
  }

  /** A client that acts as the App itself, not as one of its installations. */
  asApp(): Promise<ProbotOctokit> {
    return this.probot.auth();
  }

  async token(installationId: number, refresh: boolean): Promise<string> {
    const octokit = await this.asApp();
    const options = { type: 'installation', installationId };
    const { token, createdAt } = tokenSchema.parse(await octokit.auth(options));
    if (!refresh || Date.now() - createdAt.getTime() < NEW_TOKEN_MS) return token;
    return tokenSchema.parse(await octokit.auth({ ...options, refresh })).token;
  }

  /** The account under which the App's comments appear. */
  async botLogin(): Promise<string> {
    const octokit = await this.asApp();
    this.login ??= `${(await octokit.rest.apps.getAuthenticated()).data?.slug}[bot]`;
    return this.login;
  }

  /** Answers 400 to a bad signature, 500 when `receive` rejects, and otherwise 200. */
  async createWebhookListener(receive: (webhook: RawWebhook) => Promise<void>): Promise<RequestListener> {
    this.probot.onAny(({ id, name, payload }) => receive({ id, name, payload }));
    const middleware = await this.probot.getNodeMiddleware({ path: WEBHOOK_PATH });
    return async (request, response) => {
      await middleware(request, response);
    };
  }
}

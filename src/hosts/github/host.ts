import type { Octokit } from '@octokit/rest';
import { LRUCache } from 'lru-cache';
import type { Diagnosis } from '../../domain/diagnosis.js';
import type { Installation, InstalledRepository } from '../../domain/repository.js';
import type { Webhook } from '../../pull/ports/events.js';
import type {
  Host,
  HostRepository,
  RateLimiter,
  Redelivery,
  RequestListener,
  RequestOptions,
} from '../../pull/ports/host.js';
import { type AppCredentials, GitHubApp, WEBHOOK_PATH } from './app.js';
import { createClient } from './client.js';
import { listFailedDeliveries, redeliver } from './deliveries.js';
import { diagnoseApp } from './diagnose.js';
import { readEvent } from './events.js';
import { createReactionLoader, type ReactionLoader } from './graphql.js';
import { Pacing } from './pacing.js';
import { GitHubRepository } from './repository.js';

/** GitHub as the App reaches it: as each installation, within limits that all workers share. */
export class GitHubHost implements Host {
  readonly name = 'GitHub';
  readonly webhookPath = WEBHOOK_PATH;
  readonly redelivery: Redelivery = {
    listFailed: () => listFailedDeliveries(this.app),
    redeliver: (delivery) => redeliver(this.app, delivery),
  };

  private readonly app: GitHubApp;
  private readonly pacing: Pacing;
  /** One for each installation, so that polling reads many pull requests' reactions in one query. */
  private readonly pollers = new LRUCache<number, ReactionLoader>({
    max: 1000,
    memoMethod: (installation) => createReactionLoader(this.createClient(installation, { isPolling: true })),
  });

  constructor(credentials: AppCredentials, openLimiter: (installation: Installation) => RateLimiter) {
    this.app = new GitHubApp(credentials);
    this.pacing = new Pacing(openLimiter);
  }

  serves(installation: Installation): boolean {
    return typeof installation === 'number';
  }

  openRepository(repository: InstalledRepository, options: RequestOptions = {}): HostRepository {
    const installation = Number(repository.installation);
    return new GitHubRepository(this.createClient(installation, options), repository, {
      isApp: true,
      getToken: () => this.app.token(installation, false),
      getLogin: () => this.app.botLogin(),
      reactions: options.isPolling ? this.pollers.memo(installation) : undefined,
    });
  }

  createWebhookListener(receive: (webhook: Webhook) => Promise<void>): Promise<RequestListener> {
    return this.app.createWebhookListener(({ id, name, payload }) =>
      receive({ id, name, readEvent: () => readEvent(name, payload) }),
    );
  }

  diagnose(): Promise<Diagnosis[]> {
    return diagnoseApp(this.app);
  }

  private createClient(installation: number, options: RequestOptions): Octokit {
    return createClient({
      apiUrl: this.app.apiUrl,
      network: this.app.network,
      token: (fresh) => this.app.token(installation, fresh),
      pacer: this.pacing.createPacer(installation, options),
    });
  }
}

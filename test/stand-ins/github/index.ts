import type { KeyPairKeyObjectResult } from 'node:crypto';
import { Hono } from 'hono';
import { listen, type Listener } from '../listen.js';
import { TestRepository } from '../repository.js';
import type { Backend } from './backend.js';
import { createAppKeys, Credentials } from './credentials.js';
import { Deliveries, type Delivery } from './deliveries.js';
import { installationEvent } from './events.js';
import { serveGit } from './git-http.js';
import { GraphqlEndpoint } from './graphql/endpoint.js';
import { Quota } from './quota.js';
import type { WebhookEvent } from './records.js';
import { StandInRepository, type RepositoryOptions } from './repository.js';
import { RestEndpoint } from './rest/endpoint.js';
import { Site } from './site.js';
import { Traffic, type Intercept, type LoggedRequest, type PlannedFault } from './traffic.js';

export type { StandInIssue } from './issue.js';
export type { PullOptions, StandInPull } from './pull.js';
export type {
  CheckRun,
  IssueComment,
  ReactionContent,
  Review,
  ReviewComment,
  WebhookEvent,
} from './records.js';
export type { RepositoryOptions, StandInRepository } from './repository.js';
export type { Fault, LoggedRequest } from './traffic.js';

/** Finding primes is slow, so the stand-ins of a process share one pair. */
let appKeys: Promise<KeyPairKeyObjectResult> | undefined;

/** A GitHub with one App, laid out like Enterprise Server. It speaks REST, GraphQL and git, and sends webhooks. */
export class GitHubStandIn extends Site {
  readonly quota = new Quota();
  private readonly backend: Backend;

  private constructor(
    private readonly listener: Listener,
    keys: KeyPairKeyObjectResult,
  ) {
    super(listener.origin);
    const credentials = new Credentials(this, keys);
    const deliveries = new Deliveries(this.appId);
    this.backend = { site: this, credentials, deliveries, quota: this.quota, traffic: new Traffic() };
  }

  static async start(): Promise<GitHubStandIn> {
    const app = new Hono();
    const keys = (appKeys ??= createAppKeys());
    const github = new GitHubStandIn(await listen((request) => app.fetch(request)), await keys);
    const rest = new RestEndpoint(github.backend);
    const graphql = new GraphqlEndpoint(github.backend);
    app.post('/api/graphql', ({ req }) => graphql.serve(req.raw));
    app.all('/api/v3/*', ({ req }) => rest.serve(req.raw));
    app.all('*', ({ req }) => serveGit(github.backend, req.raw));
    return github;
  }

  get privateKey(): string {
    return this.backend.credentials.privateKey;
  }

  /** Every token issued so far. */
  get tokens(): string[] {
    return this.backend.credentials.issued;
  }

  get webhookSecret(): string {
    return this.backend.deliveries.secret;
  }

  get webhookUrl(): string | undefined {
    return this.backend.deliveries.url;
  }

  set webhookUrl(url: string | undefined) {
    this.backend.deliveries.url = url;
  }

  get deliveries(): Delivery[] {
    return this.backend.deliveries.attempts;
  }

  get requests(): LoggedRequest[] {
    return this.backend.traffic.requests;
  }

  /** Requests that GitHub's API description or GraphQL schema rules out, or that are not served here. */
  get violations(): string[] {
    return this.backend.traffic.violations;
  }

  /** Runs before each request that no planned fault has claimed. It may wait, to make a delay. */
  get intercept(): Intercept | undefined {
    return this.backend.traffic.intercept;
  }

  set intercept(intercept: Intercept | undefined) {
    this.backend.traffic.intercept = intercept;
  }

  env(): Record<'APP_ID' | 'PRIVATE_KEY' | 'WEBHOOK_SECRET' | 'GITHUB_API_URL', string> {
    return {
      APP_ID: String(this.appId),
      PRIVATE_KEY: this.privateKey,
      WEBHOOK_SECRET: this.webhookSecret,
      GITHUB_API_URL: this.apiUrl,
    };
  }

  async createRepository(options: RepositoryOptions): Promise<StandInRepository> {
    const repository = new StandInRepository(this, await TestRepository.create(options.files ?? {}), options);
    this.repositories.push(repository);
    return repository;
  }

  /** A workflow's GITHUB_TOKEN, which acts as `github-actions[bot]`. */
  createToken(
    repository: StandInRepository,
    { readOnly = false, alsoSees = [] as StandInRepository[] } = {},
  ): string {
    return this.backend.credentials.issueForWorkflow([repository, ...alsoSees], readOnly);
  }

  /** An `installation` event, such as 'deleted'. It leaves the repositories' `installed` as it is. */
  installationEvent(action: string, installationId = 1): WebhookEvent {
    return installationEvent(this, action, installationId);
  }

  /** Gives the receiver's HTTP status, or 0 when it could not be reached or took over 10 s. */
  deliver(event: WebhookEvent, { secret }: { secret?: string } = {}): Promise<number> {
    return this.backend.deliveries.send(event, secret);
  }

  fail(fault: PlannedFault): void {
    this.backend.traffic.plan(fault);
  }

  clearFaults(): void {
    this.backend.traffic.clearFaults();
  }

  async stop(): Promise<void> {
    await this.listener.close();
    await Promise.all(this.repositories.map(({ work }) => work.remove()));
  }
}

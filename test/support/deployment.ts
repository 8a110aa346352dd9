import { randomUUID } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { Redis } from 'ioredis';
import { stringify } from 'yaml';
import { QUEUE_NAMES, Queues } from '../../src/service/queues.js';
import type { Role } from '../../src/service/settings.js';
import { Store } from '../../src/store/store.js';
import { GitHubStandIn, type StandInRepository, type WebhookEvent } from '../stand-ins/github/index.js';
import { type GitLabEvent, GitLabStandIn } from '../stand-ins/gitlab/index.js';
import { ModelStandIn, type Script } from '../stand-ins/model/index.js';
import type { Files } from '../stand-ins/repository.js';
import { eventually } from './eventually.js';
import { startTestRedis, type TestRedis } from './redis.js';
import { childEnv, CLI, GUARD, ServiceProcess, type Settings } from './service-process.js';

/** Each look at the queues takes several scripts in Redis. */
const IDLE_POLL_MS = 80;

export interface DeploymentOptions {
  script?: Script;
  /** The hosts that the service is given the variables of. Default: GitHub alone. */
  hosts?: ('github' | 'gitlab')[];
  /** The operator file. */
  operator?: object;
  settings?: Settings;
}

/** A Redis, a GitHub, a GitLab and a model on loopback, and any number of real diffjury processes between them. */
export class Deployment {
  readonly processes: ServiceProcess[] = [];
  readonly store: Store;
  readonly queues: Queues;
  readonly settings: Settings;
  /** Given to Node for each process that is started from now on. */
  nodeFlags: readonly string[] = [];
  private installations = 0;

  private constructor(
    readonly github: GitHubStandIn,
    readonly gitlab: GitLabStandIn,
    readonly model: ModelStandIn,
    readonly redis: TestRedis,
    readonly dataDir: string,
    settings: Settings,
  ) {
    const connection = new Redis(redis.url, { maxRetriesPerRequest: null }).on('error', () => undefined);
    this.store = new Store(connection);
    this.queues = new Queues(connection);
    this.settings = {
      REDIS_URL: redis.url,
      DIFFJURY_DATA_DIR: dataDir,
      OPENAI_BASE_URL: model.url,
      DIFFJURY_MODEL: 'scripted',
      HOST: '127.0.0.1',
      PORT: '0',
      ...settings,
    };
  }

  /** Starts everything but diffjury. */
  static async create({
    script,
    hosts = ['github'],
    operator = {},
    settings = {},
  }: DeploymentOptions = {}): Promise<Deployment> {
    const [github, gitlab, model, redis, dataDir] = await Promise.all([
      GitHubStandIn.start(),
      GitLabStandIn.start('/gitlab'),
      ModelStandIn.start(script),
      startTestRedis(),
      mkdtemp(join(tmpdir(), 'diffjury-data-')),
    ]);
    const deployment = new Deployment(github, gitlab, model, redis, dataDir, {
      ...(hosts.includes('github') && github.env()),
      ...(hosts.includes('gitlab') && gitlab.env()),
      ...settings,
    });
    deployment.settings.DIFFJURY_CONFIG ??= await deployment.operatorFile(operator);
    return deployment;
  }

  /** Gives a value for DIFFJURY_CONFIG. */
  async operatorFile(content: object): Promise<string> {
    const path = join(this.dataDir, `operator-${randomUUID()}.yml`);
    await writeFile(path, stringify(content));
    return path;
  }

  async serve(
    role: Role = 'all',
    settings: Settings = {},
    args: string[] = [],
    cli = CLI,
  ): Promise<ServiceProcess> {
    const service = await ServiceProcess.start(
      ['--role', role, ...args],
      { ...this.settings, ...settings },
      cli,
      this.nodeFlags,
    );
    this.processes.push(service);
    if (role !== 'worker') {
      this.github.webhookUrl = `${service.url}/api/github/webhooks`;
      this.gitlab.webhookUrl = `${service.url}/api/gitlab/webhooks`;
    }
    return service;
  }

  /** Runs another command with the same settings. */
  async run(
    args: string[],
    settings: Settings = {},
  ): Promise<{ exitCode?: number; stdout: string; stderr: string }> {
    const options = { cwd: this.dataDir, env: childEnv({ ...this.settings, ...settings }), extendEnv: false };
    const { exitCode, stdout, stderr } = await execa(
      process.execPath,
      [...this.nodeFlags, '--import', GUARD, CLI, ...args],
      {
        ...options,
        reject: false,
      },
    );
    return { exitCode, stdout, stderr };
  }

  /** A repository in an installation of its own, so that it shares no limit or budget. */
  newRepository(files: Files = {}, name?: string): Promise<StandInRepository> {
    const number = (this.installations += 1);
    const start = { 'README.md': '# Shop\n', ...files };
    return this.github.createRepository({
      name: name ?? `shop-${number}`,
      files: start,
      installationId: number,
    });
  }

  /** Delivers webhooks in order, and waits until all that follows from them is done. */
  async send(...events: (WebhookEvent | GitLabEvent)[]): Promise<void> {
    for (const event of events) {
      const status = await (isFromGitLab(event) ? this.gitlab.deliver(event) : this.github.deliver(event));
      if (status !== 200) throw new Error(`The webhook ${event.name} was answered with ${status}.`);
    }
    await this.settle();
  }

  /** A job queues its successors before it ends, so none is missed when the queues are read in order. */
  async isIdle(): Promise<boolean> {
    for (const name of QUEUE_NAMES) if ((await this.queues.countJobs(name)) > 0) return false;
    return true;
  }

  settle(withinMs?: number, signal?: AbortSignal): Promise<void> {
    return eventually(
      'the queues are empty',
      () => signal?.aborted || this.isIdle(),
      withinMs,
      IDLE_POLL_MS,
    ).catch((error: unknown) => {
      const lines = this.processes.flatMap((service) => service.lines.slice(-10));
      throw new Error(`${String(error)}\n${lines.join('\n')}`);
    });
  }

  async stop(): Promise<void> {
    await Promise.all([this.model.stop(), ...this.processes.map((service) => service.stop())]);
    await this.queues.close();
    this.store.redis.disconnect();
    await Promise.all([this.github.stop(), this.gitlab.stop(), this.redis.stop()]);
    await rm(this.dataDir, { recursive: true, force: true, maxRetries: 3 });
  }
}

function isFromGitLab(event: WebhookEvent | GitLabEvent): event is GitLabEvent {
  return 'object_kind' in event.payload;
}

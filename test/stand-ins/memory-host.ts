import { json } from 'node:stream/consumers';
import type { TextFile } from '../../src/config/default-branch-files.js';
import type { Diagnosis } from '../../src/domain/diagnosis.js';
import { digest } from '../../src/domain/digest.js';
import type { Installation, InstalledRepository } from '../../src/domain/repository.js';
import type { Role } from '../../src/domain/roles.js';
import type { Conversation } from '../../src/pull/ports/conversation.js';
import type { HostEvent, Webhook } from '../../src/pull/ports/events.js';
import type {
  CheckId,
  Checks,
  Host,
  HostRepository,
  PullRequest,
  RequestListener,
  RequestOptions,
} from '../../src/pull/ports/host.js';
import type { CheckState } from '../../src/render/check.js';
import { type Files, MemoryPull } from './memory-pull.js';

/** A webhook is a `HostEvent` as JSON, with this in `X-Secret`. */
export const WEBHOOK_SECRET = 'memory-secret';

export type Capability = 'checks' | 'setResolved' | 'listUserComments' | 'readOwnersFile';
export type Operation = keyof HostRepository | keyof Conversation;

export interface MemoryHostOptions {
  /** The default branch. */
  files?: Files;
  /** What it cannot do. */
  without?: readonly Capability[];
  webhookSecret?: string;
}

export interface MemoryPullOptions extends Partial<PullRequest> {
  files: Files;
}

interface PlannedFault {
  operation: Operation;
  error: Error;
  goesThrough: boolean;
}

/** A host with one repository, in this process's memory. It has no git: a commit is a name for some files. */
export class MemoryHost implements Host {
  readonly name = 'Memory';
  readonly webhookPath = '/api/memory/webhooks';
  readonly facts: InstalledRepository = {
    id: 1,
    installation: 'memory',
    fullName: 'acme/shop',
    cloneUrl: 'http://127.0.0.1/acme/shop.git',
    webUrl: 'http://127.0.0.1/acme/shop',
    defaultBranch: 'main',
  };

  readonly writers = new Set(['maintainer', 'author']);
  /** Of the writers who are more than that. */
  readonly roles = new Map<string, Role>();
  readonly pulls: MemoryPull[] = [];
  readonly issues = new Map<number, { title: string; body: string }>();
  readonly checkRuns: (CheckId & CheckState)[] = [];
  /** Every request that was made, failed ones too. */
  readonly requests: Operation[] = [];
  ownersFiles: Files = {};
  files: Files;
  private readonly without: readonly Capability[];
  private readonly webhookSecret: string;
  private readonly faults: PlannedFault[] = [];
  private lastId = 100;
  private lastTime = 0;

  constructor({ files = {}, without = [], webhookSecret = WEBHOOK_SECRET }: MemoryHostOptions = {}) {
    this.files = files;
    this.without = without;
    this.webhookSecret = webhookSecret;
  }

  get tip(): string {
    return digest(this.files, 40);
  }

  openPull({ files, ...fields }: MemoryPullOptions): MemoryPull {
    const facts: PullRequest = {
      number: this.pulls.length + 1,
      isOpen: true,
      isDraft: false,
      isFork: false,
      title: 'Change some files',
      description: '',
      author: 'author',
      labels: [],
      head: this.tip,
      baseBranch: this.facts.defaultBranch,
      repository: this.facts,
      ...fields,
    };
    const pull = new MemoryPull(this, facts, { sha: this.tip, files: this.files });
    pull.push(files);
    this.pulls.push(pull);
    return pull;
  }

  /** The next such request rejects. With `goesThrough` it has its effect first, as behind a gateway's 502. */
  failOnce(operation: Operation, { error = createHttpError(502), goesThrough = false } = {}): void {
    this.faults.push({ operation, error, goesThrough });
  }

  has(capability: Capability): boolean {
    return !this.without.includes(capability);
  }

  takeId(): number {
    return (this.lastId += 1);
  }

  /** No two readings are equal, so what people do has an order. */
  readClock(): string {
    this.lastTime = Math.max(this.lastTime + 1, Date.now());
    return new Date(this.lastTime).toISOString();
  }

  /** Makes `work` a request, which is logged and can fail. */
  serve<Args extends unknown[], Result>(
    operation: Operation,
    work: (...args: Args) => Result,
  ): (...args: Args) => Promise<Result> {
    return async (...args) => {
      this.requests.push(operation);
      const index = this.faults.findIndex((fault) => fault.operation === operation);
      const [fault] = index < 0 ? [] : this.faults.splice(index, 1);
      if (!fault) return work(...args);
      if (fault.goesThrough) work(...args);
      throw fault.error;
    };
  }

  serves(installation: Installation): boolean {
    return installation === this.facts.installation;
  }

  openRepository(_repository?: InstalledRepository, options: RequestOptions = {}): HostRepository {
    const read = (files: Files, path: string): TextFile | undefined => {
      const text = files[path];
      return text === undefined ? undefined : { path, text };
    };
    return {
      facts: this.facts,
      remote: { url: this.facts.cloneUrl, credentials: () => Promise.resolve(undefined) },
      getPull: this.serve('getPull', (number) => structuredClone(this.findPull(number).facts)),
      findMergeBase: this.serve('findMergeBase', ({ number }) => this.findPull(number).base.sha),
      getBranchHead: this.serve('getBranchHead', () => this.tip),
      getIssue: this.serve('getIssue', (number) => this.issues.get(number)),
      readFile: this.serve('readFile', (path) => read(this.files, path)),
      readOwnersFile: this.has('readOwnersFile')
        ? this.serve('readOwnersFile', () => read(this.ownersFiles, '.github/diffjury.yml'))
        : undefined,
      hasWriteAccess: this.serve('hasWriteAccess', (login) => this.writers.has(login)),
      getRole: this.serve('getRole', (login) => this.roles.get(login) ?? 'write'),
      openConversation: (number) => this.findPull(number).openConversation(options),
      checks: this.has('checks') ? this.openChecks() : undefined,
      listUpdatedPulls: this.serve('listUpdatedPulls', (since) =>
        this.pulls
          .filter(({ updatedAt }) => updatedAt >= since)
          .map(({ facts: { number, isOpen, revision } }) => ({ number, isOpen, revision })),
      ),
    };
  }

  createWebhookListener(receive: (webhook: Webhook) => Promise<void>): Promise<RequestListener> {
    return Promise.resolve(async (request, response) => {
      const event = (await json(request)) as HostEvent;
      const webhook = { id: String(this.takeId()), name: event.kind, readEvent: () => event };
      response.statusCode =
        request.headers['x-secret'] === this.webhookSecret
          ? await receive(webhook).then(
              () => 200,
              () => 500,
            )
          : 400;
      response.end();
    });
  }

  diagnose(): Promise<Diagnosis[]> {
    return Promise.resolve([]);
  }

  private findPull(number: number): MemoryPull {
    const pull = this.pulls.find(({ facts }) => facts.number === number);
    if (!pull) throw createHttpError(404);
    return pull;
  }

  private openChecks(): Checks {
    const update = ({ head, externalId }: CheckId, state: CheckState): boolean => {
      const index = this.checkRuns.findIndex((run) => run.head === head && run.externalId === externalId);
      if (index >= 0) this.checkRuns[index] = { head, externalId, ...state };
      return index >= 0;
    };
    return {
      ensure: this.serve('checks', (check, state) => {
        const { head, externalId } = check;
        if (!update(check, state)) this.checkRuns.push({ head, externalId, ...state });
        return undefined;
      }),
      update: this.serve('checks', update),
    };
  }
}

function createHttpError(status: number): Error {
  return Object.assign(new Error(`The host answered ${status}`), { status });
}

import pLimit from 'p-limit';
import type { Files, TestRepository } from '../repository.js';
import { removedEvent, repositoryEvent } from './events.js';
import { History } from './history.js';
import { StandInIssue, type IssueOptions } from './issue.js';
import { StandInPull, type PullOptions } from './pull.js';
import type { CheckRun, WebhookEvent } from './records.js';
import type { Site } from './site.js';

export type Role = 'admin' | 'maintain' | 'write' | 'read' | 'none';

export interface RepositoryOptions {
  owner?: string;
  name: string;
  /** The first commit. */
  files?: Files;
  installationId?: number;
}

/** A private repository. What is committed to a branch of `work` is on the server at once. */
export class StandInRepository {
  readonly id: number;
  readonly nodeId: string;
  readonly defaultBranch: string = 'main';
  readonly history: History;
  readonly formerNames: { owner: string; name: string }[] = [];
  readonly issues: StandInIssue[] = [];
  readonly pulls: StandInPull[] = [];
  readonly checkRuns: CheckRun[] = [];
  owner: string;
  name: string;
  installationId: number;
  /** False takes the repository out of the App's reach. */
  installed = true;
  private readonly roles = new Map<string, Role>([
    ['maintainer', 'admin'],
    ['author', 'write'],
  ]);
  private readonly oneAtATime = pLimit(1);
  private lastNumber = 0;

  constructor(
    readonly site: Site,
    readonly work: TestRepository,
    { owner = 'acme', name, installationId = 1 }: RepositoryOptions,
  ) {
    ({ id: this.id, node_id: this.nodeId } = site.newIdentity('R'));
    this.history = new History(work);
    this.owner = owner;
    this.name = name;
    this.installationId = installationId;
  }

  get fullName(): string {
    return `${this.owner}/${this.name}`;
  }

  get htmlUrl(): string {
    return `${this.site.webUrl}/${this.fullName}`;
  }

  get cloneUrl(): string {
    return `${this.htmlUrl}.git`;
  }

  setPermission(login: string, role: Role): void {
    this.roles.set(login.toLowerCase(), role);
  }

  permissionOf(login: string): Role {
    return this.roles.get(login.toLowerCase()) ?? 'read';
  }

  async tip(branch = this.defaultBranch): Promise<string> {
    const sha = await this.history.ref(`refs/heads/${branch}`);
    if (!sha) throw new Error(`${this.fullName} has no branch ${branch}.`);
    return sha;
  }

  commitToDefault(files: Files): Promise<string> {
    return this.commitToBranch(this.defaultBranch, files);
  }

  /** A missing branch is cut from the default one. */
  commitToBranch(branch: string, files: Files): Promise<string> {
    return this.oneAtATime(async () => {
      await this.work.switch(branch, this.defaultBranch);
      return this.work.commit(files);
    });
  }

  /** Renames or transfers. The old name keeps leading here. */
  rename(name: string, owner = this.owner): void {
    this.formerNames.push({ owner: this.owner, name: this.name });
    this.name = name;
    this.owner = owner;
  }

  async openPull(options: PullOptions): Promise<StandInPull> {
    const pull = new StandInPull(this, ++this.lastNumber, options);
    await (options.head ? pull.setHead(options.head) : pull.forcePush(options.files ?? {}));
    this.pulls.push(pull);
    return pull;
  }

  createIssue(options: IssueOptions): StandInIssue {
    const issue = new StandInIssue(this, ++this.lastNumber, options);
    this.issues.push(issue);
    return issue;
  }

  /** A `repository` event. 'renamed' and 'transferred' describe the latest `rename`. */
  event(action: string): WebhookEvent {
    return repositoryEvent(this, action);
  }

  /** `installation_repositories` `removed`. It leaves `installed` as it is. */
  removedEvent(): WebhookEvent {
    return removedEvent(this);
  }
}

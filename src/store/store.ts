import type { Redis } from 'ioredis';
import { compareText } from '../domain/finding.js';
import { type InstalledRepository, qualifyName } from '../domain/repository.js';
import type { AuditEntry } from '../pull/learning/audit.js';
import type { RepositoryFeedback } from '../pull/learning/feedback-figures.js';
import type { LearningStore } from '../pull/ports/store.js';
import { Backlog } from './backlog.js';
import { Blackboard } from './blackboard.js';
import { DueList } from './due-list.js';
import { History, type ReviewRow } from './history.js';
import { KEYS, type PullKey, type ReviewKey, type Scope, toScope } from './keys.js';
import { Learning } from './learning.js';
import { Pulls } from './pulls.js';
import { QueueDepth } from './queue-depth.js';
import { Repositories } from './repositories.js';
import { RepositorySpace } from './repository-space.js';
import { RedisResults } from './results.js';
import { horizonFor, secondsFor } from './retention.js';
import { ShadowState } from './shadow-state.js';

/** Everything that the service keeps in Redis besides its queues. */
export class Store {
  readonly repositories: Repositories;
  readonly pulls: Pulls;
  readonly polls: DueList;
  readonly unsettled: DueList;
  readonly backlog: Backlog;
  readonly queueDepth: QueueDepth;

  constructor(readonly redis: Redis) {
    this.repositories = new Repositories(redis);
    this.pulls = new Pulls(redis);
    this.polls = new DueList(redis, KEYS.polls);
    this.unsettled = new DueList(redis, KEYS.unsettled);
    this.backlog = new Backlog(redis);
    this.queueDepth = new QueueDepth(redis);
  }

  /** One pull request's record, and what its repository has learned. */
  openPull(key: PullKey): LearningStore {
    const learning = this.learning(key.scope);
    return {
      load: () => this.pulls.load(key),
      change: (edit, blank) => this.pulls.change(key, edit, blank),
      note: (edit, blank) => this.pulls.note(key, edit, blank),
      listRecordsAt: (head) => this.pulls.at(key.scope, head),
      loadMemory: () => learning.memory(),
      teach: (lesson, miss) => learning.teach(lesson, miss),
      forget: (ids, entry) => learning.forget(ids, entry),
      openJournal: (commentId) => this.commentBoard(key.scope, commentId),
    };
  }

  learning(scope: Scope): Learning {
    return new Learning(this.space(scope));
  }

  history(scope: Scope): History {
    return new History(this.space(scope));
  }

  results(scope: Scope): RedisResults {
    return new RedisResults(this.space(scope));
  }

  shadow(scope: Scope): ShadowState {
    return new ShadowState(this.space(scope));
  }

  blackboard({ scope, pull, generation }: ReviewKey): Blackboard {
    return new Blackboard(this.space(scope), `${pull}-${generation}`);
  }

  /** Keeps what has been done about a comment, until the host has been told. */
  commentBoard(scope: Scope, commentId: number): Blackboard {
    return new Blackboard(this.space(scope), `comment-${commentId}`);
  }

  /** What a repository's figures are made from, since a time in milliseconds. */
  async loadFeedback(repository: InstalledRepository, since = 0): Promise<RepositoryFeedback<ReviewRow>> {
    const scope = toScope(repository);
    const [feedback, reviews] = await Promise.all([
      this.learning(scope).feedback(),
      this.history(scope).rows(since),
    ]);
    const entries = feedback
      .filter(({ at }) => Date.parse(at) >= since)
      .sort((a, b) => compareText(a.at, b.at) || compareText(a.id, b.id));
    return { repository: qualifyName(repository), entries, reviews };
  }

  /** The audit log of these repositories since a time in milliseconds, the newest first. */
  async loadAudit<Repository extends InstalledRepository>(
    repositories: readonly Repository[],
    since: number,
  ): Promise<{ repository: Repository; entry: AuditEntry }[]> {
    const logs = repositories.map(async (repository) =>
      (await this.learning(toScope(repository)).audit()).map((entry) => ({ repository, entry })),
    );
    return (await Promise.all(logs))
      .flat()
      .filter(({ entry }) => Date.parse(entry.at) >= since)
      .sort((a, b) => Date.parse(b.entry.at) - Date.parse(a.entry.at));
  }

  async wasHandled(delivery: string): Promise<boolean> {
    return (await this.redis.exists(KEYS.delivery(delivery))) === 1;
  }

  async markHandled(delivery: string): Promise<void> {
    await this.redis.set(KEYS.delivery(delivery), 1, 'EX', secondsFor('deliveries'));
  }

  /** True for one caller in each period, among all processes. */
  async takeLease(name: string, ms: number): Promise<boolean> {
    return (await this.redis.set(KEYS.lease(name), 1, 'PX', Math.ceil(ms), 'NX')) === 'OK';
  }

  /** Drops what is too old and has no expiry of its own. */
  async trim(): Promise<void> {
    for (const repository of await this.repositories.all()) {
      const scope = toScope(repository);
      if (repository.seenAt < horizonFor('learning')) await this.repositories.remove(scope);
      else await this.learning(scope).trim();
    }
  }

  private space(scope: Scope): RepositorySpace {
    return new RepositorySpace(this.redis, scope);
  }
}

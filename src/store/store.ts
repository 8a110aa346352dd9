import type { Redis } from 'ioredis';
import type { LearningStore } from '../pull/ports/store.js';
import { Backlog } from './backlog.js';
import { Blackboard } from './blackboard.js';
import { DailyLists } from './daily/lists.js';
import { rebuildTotals } from './daily/rebuild.js';
import { DailyTotals } from './daily/totals.js';
import { DueList } from './due-list.js';
import { History } from './history.js';
import { IncompletePulls } from './incomplete-pulls.js';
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
  readonly totals: DailyTotals;
  readonly lists: DailyLists;
  readonly incomplete: IncompletePulls;

  constructor(readonly redis: Redis) {
    this.repositories = new Repositories(redis);
    this.pulls = new Pulls(redis);
    this.polls = new DueList(redis, KEYS.polls);
    this.unsettled = new DueList(redis, KEYS.unsettled);
    this.backlog = new Backlog(redis);
    this.queueDepth = new QueueDepth(redis);
    this.totals = new DailyTotals(redis);
    this.lists = new DailyLists(redis);
    this.incomplete = new IncompletePulls(redis);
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

  /** Makes every derived key again from what is stored, as is needed after an import. The service may be running. */
  rebuildTotals(): Promise<void> {
    return rebuildTotals(this.redis);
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
    const unseen: Scope[] = [];
    for (const repository of await this.repositories.all()) {
      if (repository.seenAt < horizonFor('learning')) unseen.push(toScope(repository));
      else await this.learning(toScope(repository)).trim();
    }
    await this.repositories.remove(...unseen);
    await this.incomplete.trim();
  }

  private space(scope: Scope): RepositorySpace {
    return new RepositorySpace(this.redis, scope);
  }
}

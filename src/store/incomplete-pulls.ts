import type { Redis } from 'ioredis';
import { unique } from '../domain/collections.js';
import { isLeftIncomplete, type PullRecord } from '../pull/record.js';
import { History } from './history.js';
import { KEYS, parsePullId, pullId, type PullKey } from './keys.js';
import { findFinishTime, Pulls } from './pulls.js';
import type { RepositorySpace } from './repository-space.js';
import { horizonFor } from './retention.js';

export interface IncompletePull {
  key: PullKey;
  record: PullRecord;
}

/** Open pull requests whose last review is incomplete. Writing a record puts it on, or takes it off. */
export class IncompletePulls {
  private readonly pulls: Pulls;

  constructor(private readonly redis: Redis) {
    this.pulls = new Pulls(redis);
  }

  count(): Promise<number> {
    return this.redis.zcount(KEYS.incomplete, horizonFor('reviewDetails'), '+inf');
  }

  /** The newest first. */
  async list(skip: number, most: number): Promise<IncompletePull[]> {
    const since = horizonFor('reviewDetails');
    const ids = await this.redis.zrevrangebyscore(KEYS.incomplete, '+inf', since, 'LIMIT', skip, most);
    return this.load(ids.map(parsePullId));
  }

  /** Finds those that an earlier release, or an import, left off the list. */
  async refill(space: RepositorySpace): Promise<void> {
    const rows = await new History(space).rows(horizonFor('reviewDetails'));
    const numbers = unique(rows.filter(({ status }) => status !== 'complete').map(({ pull }) => pull));
    const found = await this.load(numbers.map((pull) => ({ scope: space.scope, pull })));
    await space.write(
      found.map(({ key, record }) => ['ZADD', KEYS.incomplete, findFinishTime(record), pullId(key)]),
    );
  }

  async trim(): Promise<void> {
    await this.redis.zremrangebyscore(KEYS.incomplete, '-inf', horizonFor('reviewDetails'));
  }

  private async load(keys: readonly PullKey[]): Promise<IncompletePull[]> {
    const loaded = await Promise.all(keys.map(async (key) => ({ key, record: await this.pulls.load(key) })));
    return loaded.flatMap(({ key, record }) => (record && isLeftIncomplete(record) ? { key, record } : []));
  }
}

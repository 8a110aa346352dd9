import type { Redis } from 'ioredis';
import { pullId, type PullKey, parsePullId } from './keys.js';

/** Pull requests by the time at which each wants attention. Writing a record puts it on, or takes it off. */
export class DueList {
  constructor(
    private readonly redis: Redis,
    private readonly key: string,
  ) {}

  /** The longest overdue first. */
  async due(most: number): Promise<PullKey[]> {
    return (await this.redis.zrangebyscore(this.key, '-inf', Date.now(), 'LIMIT', 0, most)).map(parsePullId);
  }

  async putOff(key: PullKey, ms: number): Promise<void> {
    await this.redis.zadd(this.key, 'XX', Date.now() + ms, pullId(key));
  }

  async drop(key: PullKey): Promise<void> {
    await this.redis.zrem(this.key, pullId(key));
  }

  size(): Promise<number> {
    return this.redis.zcard(this.key);
  }
}

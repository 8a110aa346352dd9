import type { Redis } from 'ioredis';
import { sum } from '../domain/collections.js';
import { readInstallation, KEYS, reviewId, type ReviewKey } from './keys.js';

/** A count that a lost job left behind must not cost its installation for long. */
const KEPT_SECONDS = 3600;

/** How many jobs each installation has had queued by reviews that are not over. */
export class Backlog {
  constructor(private readonly redis: Redis) {}

  /** Counts a review's jobs in, and gives how many were ahead of them. */
  async join(review: ReviewKey, jobs: number): Promise<number> {
    const ahead = sum((await this.redis.hvals(toKey(review))).map(Number));
    await this.redis
      .multi()
      .hset(toKey(review), reviewId(review), jobs)
      .expire(toKey(review), KEPT_SECONDS)
      .exec();
    return ahead;
  }

  async leave(review: ReviewKey): Promise<void> {
    await this.redis.hdel(toKey(review), reviewId(review));
  }
}

function toKey({ scope }: ReviewKey): string {
  return KEYS.inInstallation(readInstallation(scope), 'backlog');
}

import type { Redis } from 'ioredis';
import { KEYS } from './keys.js';
import { DAY_SECONDS } from './retention.js';

export const SAMPLE_MS = 60_000;
const KEPT_SECONDS = 7 * DAY_SECONDS;

export interface DepthSample {
  at: number;
  /** Jobs that were waiting, delayed or running. */
  jobs: number;
}

/** A week of samples of the queues. */
export class QueueDepth {
  constructor(private readonly redis: Redis) {}

  async record(jobs: number): Promise<void> {
    await this.redis
      .multi()
      .rpush(KEYS.queueDepth, JSON.stringify({ at: Date.now(), jobs } satisfies DepthSample))
      .ltrim(KEYS.queueDepth, -(KEPT_SECONDS * 1000) / SAMPLE_MS, -1)
      .expire(KEYS.queueDepth, KEPT_SECONDS)
      .exec();
  }

  /** Those of the last `ms` at least, the oldest first. */
  async samples(ms: number): Promise<DepthSample[]> {
    const stored = await this.redis.lrange(KEYS.queueDepth, -Math.ceil(ms / SAMPLE_MS), -1);
    return stored.map((json) => JSON.parse(json) as DepthSample);
  }
}

import { Redis, type RedisOptions } from 'ioredis';
import { describeError, UsageError } from '../domain/errors.js';
import type { Logger } from '../domain/logger.js';
import { KEYS } from './keys.js';

/** The version of what is stored. A change to it needs a migration. */
export const FORMAT = 1;

const WHILE_DOWN = {
  /** A job carries on where it was once Redis is back. */
  wait: { maxRetriesPerRequest: null },
  /** A webhook must not be acknowledged unless it was queued. */
  fail: { enableOfflineQueue: false, maxRetriesPerRequest: 0, commandTimeout: 5000 },
} satisfies Record<string, RedisOptions>;

/** Connects to a URL or a socket's path, and keeps reconnecting. The first attempt must work. */
export async function connect(url: string, whileDown: keyof typeof WHILE_DOWN, log: Logger): Promise<Redis> {
  const redis = new Redis(url, {
    ...WHILE_DOWN[whileDown],
    lazyConnect: true,
    retryStrategy: (attempt) => Math.min(attempt * 100, 1000),
  });
  let cause: string | undefined;
  redis.on('error', (error) => {
    if (cause === undefined) log.debug({ cause: describeError(error) }, 'Redis cannot be reached');
    cause ??= describeError(error) || 'the connection was refused';
  });
  try {
    await redis.connect();
  } catch (error) {
    redis.disconnect();
    throw new UsageError(
      `Redis cannot be reached (${cause ?? describeError(error)}). Start it, or correct REDIS_URL.`,
    );
  }
  redis.on('ready', () => (cause = undefined));
  return redis;
}

/** Marks an empty Redis with our format, and refuses one that a later release has written. */
export async function ensureFormat(redis: Redis): Promise<void> {
  await redis.set(KEYS.format, FORMAT, 'NX');
  const stored = Number(await redis.get(KEYS.format));
  if (stored !== FORMAT) {
    throw new UsageError(
      `This Redis holds data of format ${stored}, and this diffjury reads format ${FORMAT}. Upgrade diffjury.`,
    );
  }
}

export async function keysMatching(redis: Redis, pattern: string): Promise<string[]> {
  const keys = new Set<string>();
  for await (const batch of redis.scanStream({ match: pattern, count: 2000 }) as AsyncIterable<string[]>) {
    for (const key of batch) keys.add(key);
  }
  return [...keys];
}

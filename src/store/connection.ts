import { once } from 'node:events';
import { isIP } from 'node:net';
import { Redis, type RedisOptions } from 'ioredis';
import { listTrusted, type Network, readHostname } from '../config/network.js';
import { describeError, UsageError } from '../domain/errors.js';
import type { Logger } from '../domain/logger.js';
import { describeFull, PatientRedis } from './full.js';
import { KEYS } from './keys.js';

/** The version of what is stored. A change to it needs a migration. */
export const FORMAT = 1;

/** A primary that has gone from the network closes no connection. BullMQ blocks for 10 s at most. */
const SILENCE_MS = 20_000;
const RECONNECT_MS = 3000;
const SCAN_BATCH = 2000;
/** What ioredis takes for "connect again, and repeat the command there". */
const RESEND = 2;

const WHILE_DOWN = {
  /** A job carries on where it was once Redis is back, or has room again. */
  wait: { maxRetriesPerRequest: null, reconnectOnError: (error) => isDemoted(error) && RESEND },
  /** A webhook must not be acknowledged unless it was queued. */
  fail: {
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    commandTimeout: 5000,
    reconnectOnError: isDemoted,
  },
} satisfies Record<string, RedisOptions>;

/** Connects to a URL or a socket's path, and keeps reconnecting. The first attempt must work. */
export async function connect(
  url: string,
  whileDown: keyof typeof WHILE_DOWN,
  log: Logger,
  network?: Network,
  connectionName?: string,
): Promise<Redis> {
  const redis = new (whileDown === 'wait' ? PatientRedis : Redis)(url, {
    connectionName,
    ...WHILE_DOWN[whileDown],
    ...(/^rediss:/i.test(url) && { tls: chooseTls(new URL(url), network) }),
    socketTimeout: SILENCE_MS,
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

/** Providers with many databases at one address choose by the server's name, which ioredis does not send. */
function chooseTls(url: URL, network: Network | undefined): RedisOptions['tls'] {
  const host = readHostname(url);
  return { servername: isIP(host) ? undefined : host, ca: listTrusted(network) };
}

/** After a failover the old primary keeps its connections, as a replica. The address leads to the new one. */
function isDemoted(error: unknown): boolean {
  return /\bREADONLY\b|^UNBLOCKED force/.test(describeError(error));
}

/**
 * For a connection that does not wait. It learns of a failover when a write is refused, which may have
 * been another's, a moment ago. `write` must be safe to repeat.
 */
export async function retryOnFailover(redis: Redis, write: () => Promise<void>): Promise<void> {
  try {
    await write();
  } catch (error) {
    if (!isDemoted(error) && redis.status === 'ready') throw error;
    // A refused connection ends this wait at once, so an outage is still answered quickly.
    await once(redis, 'ready', { signal: AbortSignal.timeout(RECONNECT_MS) });
    await write();
  }
}

/** Marks an empty Redis with our format. It refuses a cluster, a replica, and one that a later release has written. */
export async function ensureUsable(redis: Redis): Promise<void> {
  const info = await redis.info();
  if (/^(?:cluster_enabled:1|\w+_mode:cluster)\b/m.test(info)) {
    throw new UsageError(
      'This Redis is a cluster, which cannot run the scripts that span our keys. Set REDIS_URL to one with cluster mode off.',
    );
  }
  if (/^role:slave\b/m.test(info))
    throw new UsageError(
      "This Redis is a replica, which takes no writes. Set REDIS_URL to the primary's address.",
    );
  await redis.set(KEYS.format, FORMAT, 'NX').catch((error: unknown) => {
    // One that is full must still open, to be exported or have something deleted.
    if (!describeFull(error)) throw error;
  });
  const stored = Number((await redis.get(KEYS.format)) ?? FORMAT);
  if (stored !== FORMAT) {
    throw new UsageError(
      `This Redis holds data of format ${stored}, and this diffjury reads format ${FORMAT}. Upgrade diffjury.`,
    );
  }
}

/** In batches, which may be empty. A key can come twice. */
export function scanKeys(redis: Redis, match: string): AsyncIterable<string[]> {
  return redis.scanStream({ match, count: SCAN_BATCH });
}

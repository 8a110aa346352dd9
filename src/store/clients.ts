import { type Redis, ReplyError } from 'ioredis';
import { unique } from '../domain/collections.js';
import { describeError } from '../domain/errors.js';
import type { Logger } from '../domain/logger.js';
import { KEYS, PREFIX } from './keys.js';

/** What our connections are called. A service's starts like those of BullMQ's workers, which every release has. */
export const CLIENT_NAMES = { service: `${KEYS.queues}:service`, import: `${PREFIX}import` } as const;

const STARTS = { service: `${KEYS.queues}:`, import: CLIENT_NAMES.import };

/** Where the other connections of this kind to our database come from. Some rented servers will not say. */
export async function listOtherClients(
  redis: Redis,
  kind: keyof typeof CLIENT_NAMES,
  log: Logger,
): Promise<string[]> {
  try {
    const [own, list] = await Promise.all([redis.client('ID'), redis.client('LIST')]);
    const places = String(list)
      .split('\n')
      .map((line) => new URLSearchParams(line.replaceAll(' ', '&')))
      .filter((client) => client.get('name')?.startsWith(STARTS[kind]))
      .filter((client) => client.get('id') !== String(own) && client.get('db') === String(redis.options.db))
      // The flag U marks a Unix socket, whose address is only a file's name.
      .map((client) =>
        client.get('flags')?.includes('U')
          ? 'this machine'
          : (client.get('addr')?.replace(/:\d+$/, '') ?? ''),
      );
    return unique(places);
  } catch (error) {
    if (!(error instanceof ReplyError)) throw error;
    log.warn(
      { cause: describeError(error) },
      `Redis will not list its clients: make sure that no other ${kind} is running`,
    );
    return [];
  }
}

/** A server that refuses the name also refuses the list, which is where that is reported. */
export async function withName<Result>(
  redis: Redis,
  name: string,
  work: () => Promise<Result>,
): Promise<Result> {
  await Promise.allSettled([redis.client('SETNAME', name)]);
  try {
    return await work();
  } finally {
    await Promise.allSettled([redis.client('SETNAME', redis.options.connectionName ?? '')]);
  }
}

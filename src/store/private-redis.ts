import { chmod, mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeError, UsageError } from '../domain/errors.js';
import type { Logger } from '../domain/logger.js';
import { claimFolder } from './private-redis/ownership.js';
import { ensureServer, SOCKET_NAME, type RedisServer } from './private-redis/server.js';
import { isListening, socketFolder } from './private-redis/socket.js';

const RETRY_MS = 1000;

export interface PrivateRedis {
  /** The path of a unix socket, which `new Redis(url)` takes as it is. */
  url: string;
  /** Shuts the server down and frees the folder. Until it is called, the process stays alive. */
  stop(): Promise<void>;
}

/**
 * Runs a Redis for this process alone in `<dataDir>/redis`, and keeps it running. A server that a killed
 * diffjury left there is adopted, because two on the same files would corrupt them.
 */
export async function startPrivateRedis(dataDir: string, log: Logger): Promise<PrivateRedis> {
  const folder = resolve(dataDir, 'redis');
  await ensurePrivateFolder(folder);
  const sockets = await socketFolder(folder);
  const url = join(sockets.path, SOCKET_NAME);

  const ownership = await claimFolder(sockets.path);
  const release = async (): Promise<void> => {
    await ownership?.release();
    await sockets.remove();
  };
  try {
    if (!ownership) {
      throw new UsageError(
        `Another diffjury is using ${resolve(dataDir)}. Stop it, give this one its own ` +
          'DIFFJURY_DATA_DIR, or set REDIS_URL for both so that they share a Redis.',
      );
    }
    const server = await ensureServer(folder, url);
    log.info({ folder }, server.adopted ? 'Adopted the running private Redis' : 'Started a private Redis');
    const stopping = new AbortController();
    const done = supervise(server, () => ensureServer(folder, url), stopping.signal, log).finally(release);
    return {
      url,
      stop: () => {
        stopping.abort();
        return done;
      },
    };
  } catch (error) {
    await release();
    throw error;
  }
}

/** The private Redis of a diffjury that is running, or else one that is started for the caller. */
export async function attachPrivateRedis(dataDir: string, log: Logger): Promise<PrivateRedis> {
  const sockets = await socketFolder(resolve(dataDir, 'redis'));
  const url = join(sockets.path, SOCKET_NAME);
  if (await isListening(url)) return { url, stop: () => sockets.remove() };
  await sockets.remove();
  return startPrivateRedis(dataDir, log);
}

/** The socket takes no password, so the folder's mode is what keeps other users out. */
async function ensurePrivateFolder(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await chmod(folder, 0o700);
  } catch (error) {
    throw new UsageError(
      `Cannot keep data in ${folder} (${describeError(error)}). Set DIFFJURY_DATA_DIR to a folder of your own.`,
      { cause: error },
    );
  }
}

/** Replaces the server whenever it is lost, until `stop` fires; then shuts it down. */
async function supervise(
  first: RedisServer,
  restart: () => Promise<RedisServer>,
  stop: AbortSignal,
  log: Logger,
): Promise<void> {
  const stopped = new Promise<'stopped'>((settle) => stop.addEventListener('abort', () => settle('stopped')));
  let server = first;
  while ((await Promise.race([stopped, server.lost])) !== 'stopped') {
    log.warn({}, 'The private Redis has stopped; starting it again');
    try {
      server = await restart();
    } catch (error) {
      log.error({ cause: describeError(error) }, 'The private Redis did not start');
      await sleep(RETRY_MS);
    }
  }
  await server.shutDown();
}

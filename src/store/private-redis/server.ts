import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { describeError, UsageError } from '../../domain/errors.js';
import { isListening } from './socket.js';

export const SOCKET_NAME = 'redis.sock';
const LOG_NAME = 'redis.log';

const SETTINGS = {
  port: '0',
  // Relative to the server's working folder, so the length of that folder's path does not matter.
  unixsocket: SOCKET_NAME,
  unixsocketperm: '700',
  appendonly: 'yes',
  appendfsync: 'everysec',
  save: '',
  // BullMQ loses jobs if Redis evicts keys.
  'maxmemory-policy': 'noeviction',
};

export interface RedisServer {
  /** Whether it was found running. */
  adopted: boolean;
  /** Settles when the connection is lost, which is the only sign of death that an adopted server gives. */
  lost: Promise<void>;
  shutDown(): Promise<void>;
}

/** Starts a server in `folder` unless one listens on `socket`, and waits until it has loaded its data. */
export async function ensureServer(folder: string, socket: string): Promise<RedisServer> {
  let child: ChildProcess | undefined;
  for (;;) {
    if (await isListening(socket)) {
      const connection = await connectWhenLoaded(socket);
      if (connection) return { ...connection, adopted: child === undefined };
    } else {
      child ??= await launch(folder);
    }
    if (child && (child.exitCode !== null || child.signalCode !== null)) throw await startFailure(folder);
    await sleep(20);
  }
}

async function connectWhenLoaded(path: string): Promise<Omit<RedisServer, 'adopted'> | undefined> {
  const client = new Redis({ path, lazyConnect: true, retryStrategy: () => null, maxLoadingRetryTime: 100 });
  // Every connection error ends the connection, which is reported through `lost`.
  client.on('error', () => undefined);
  const lost = new Promise<void>((resolve) => client.once('end', resolve));
  const loaded = await client.connect().then(
    () => true,
    () => false,
  );
  if (!loaded) return undefined;

  const shutDown = async (): Promise<void> => {
    try {
      await client.shutdown();
    } catch (error) {
      // A server that obeys closes the connection instead of answering.
      if (client.status !== 'ready') return;
      client.disconnect();
      throw error;
    }
  };
  return { lost, shutDown };
}

async function launch(folder: string): Promise<ChildProcess> {
  const args = Object.entries(SETTINGS).flatMap(([name, value]) => [`--${name}`, value]);
  // A file and not a pipe, since the server may outlive this process.
  const output = await open(join(folder, LOG_NAME), 'w', 0o600);
  try {
    // Its own process group keeps Ctrl-C from reaching it while jobs are still draining.
    const child = spawn('redis-server', args, {
      cwd: folder,
      detached: true,
      stdio: ['ignore', output.fd, output.fd],
    });
    await once(child, 'spawn');
    child.unref();
    return child;
  } catch (error) {
    const install =
      process.platform === 'darwin' ? 'brew install redis' : 'sudo apt-get install redis-server';
    throw new UsageError(
      `Could not run redis-server (${describeError(error)}). Install it, for example with \`${install}\`, ` +
        'or set REDIS_URL to a Redis that you already run.',
      { cause: error },
    );
  } finally {
    await output.close();
  }
}

async function startFailure(folder: string): Promise<UsageError> {
  const path = join(folder, LOG_NAME);
  const lastLines = (await readFile(path, 'utf8')).trimEnd().split('\n').slice(-5).join('\n');
  return new UsageError(
    `redis-server stopped while starting. Fix what it reports, or set REDIS_URL to another Redis. ` +
      `The end of ${path}:\n${lastLines}`,
  );
}

import type { StorageSettings } from '../config/storage-settings.js';
import type { Logger } from '../domain/logger.js';
import { recoverImport } from './archive/import.js';
import { connect, ensureUsable } from './connection.js';
import { attachPrivateRedis } from './private-redis.js';
import { Store } from './store.js';

/** Opens the service's store for a command, whether or not the service is running. */
export async function withOpenStore<Result>(
  { redisUrl, dataDir, network }: StorageSettings,
  log: Logger,
  work: (store: Store) => Promise<Result>,
): Promise<Result> {
  const server = redisUrl ? { url: redisUrl, stop: () => undefined } : await attachPrivateRedis(dataDir, log);
  try {
    const redis = await connect(server.url, 'fail', log, network);
    // A Redis that has restarted may have lost writes, and does not know where a scan had got to.
    redis.options.retryStrategy = null;
    try {
      const store = new Store(redis);
      await ensureUsable(redis);
      await recoverImport(store, log);
      return await work(store);
    } finally {
      redis.disconnect();
    }
  } finally {
    await server.stop();
  }
}

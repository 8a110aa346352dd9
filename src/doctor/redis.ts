import type { StorageSettings } from '../config/storage-settings.js';
import { fail, isAtLeastVersion, ok, type Diagnosis, warn } from '../domain/diagnosis.js';
import type { Logger } from '../domain/logger.js';
import { findWriteProblem } from '../store/full.js';
import { withOpenStore } from '../store/open-store.js';

const OLDEST = '6.2';

/** It reads INFO, because hosted servers often refuse CONFIG. */
export async function checkRedis(settings: StorageSettings, log: Logger): Promise<Diagnosis[]> {
  const [info, problem] = await withOpenStore(settings, log, ({ redis }) =>
    Promise.all([redis.info(), findWriteProblem(redis)]),
  );
  const field = (name: string): string | undefined => new RegExp(`^${name}:(\\S+)`, 'm').exec(info)?.[1];
  const [version = '0', policy] = [field('redis_version'), field('maxmemory_policy')];
  return [
    isAtLeastVersion(version, OLDEST)
      ? ok(`Version ${version}${settings.redisUrl ? '' : `, private, in ${settings.dataDir}`}.`)
      : fail(`Version ${version} is too old. Use ${OLDEST} or later.`),
    field('aof_enabled') === '1'
      ? ok('It keeps an append-only file.')
      : warn('A restart would lose recent reviews and feedback. Set `appendonly yes`.'),
    policy === 'noeviction'
      ? ok('It evicts no keys.')
      : fail(`Its policy ${policy} can drop queued jobs. Set \`maxmemory-policy noeviction\`.`),
    ...(problem ? [fail(problem)] : []),
  ];
}

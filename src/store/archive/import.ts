import type { Redis } from 'ioredis';
import { describeError, UsageError } from '../../domain/errors.js';
import type { Logger } from '../../domain/logger.js';
import { qualifyName } from '../../domain/repository.js';
import { some } from '../../domain/text.js';
import { describeFull } from '../full.js';
import { KEYS, type Scope, toScope } from '../keys.js';
import { CLIENT_NAMES, listOtherClients, withName } from '../clients.js';
import type { Store } from '../store.js';
import { type Entry, listScopes } from './format.js';
import { discardStaged, moveStaged, stage } from './staging.js';

// An import is too large for one transaction. It is staged, and one write then decides it: whoever opens the
// store after it was cut short discards it if that write was not made, and finishes it if it was.
//
// Its key is a hash. `staging` is there until the decision, and `replaced` until those repositories are
// deleted. Each step ends by deleting a field, which a Redis that is full allows.

export interface Imported {
  repositories: number;
  replaced: Scope[];
}

/** Imports all of the entries or none. */
export function importEntries(
  store: Store,
  entries: AsyncIterable<Entry>,
  replace: boolean,
  log: Logger,
): Promise<Imported> {
  const { redis } = store;
  return alone(redis, log, async () => {
    await conclude(store);
    let imported: Imported;
    try {
      await rejectBesideService(redis, log);
      imported = await stageChecked(store, entries, replace);
      await rejectBesideService(redis, log);
      await redis.hset(KEYS.import, 'replaced', JSON.stringify(imported.replaced));
    } catch (error) {
      // Without a connection, this is left to whoever comes next.
      await Promise.allSettled([conclude(store)]);
      const cause = describeFull(error) ?? describeError(error).replace(/\.?$/, '.');
      throw new UsageError(`${cause} Nothing was imported.`, { cause: error });
    }
    try {
      await redis.hdel(KEYS.import, 'staging');
      await conclude(store);
    } catch (error) {
      throw new UsageError(
        `The import was cut short at its last step (${describeError(error)}). Run \`diffjury data list\`, which finishes it.`,
      );
    }
    return imported;
  });
}

/** Finishes or discards an import that was cut short, so that nobody sees half of one. */
export async function recoverImport(store: Store, log: Logger): Promise<void> {
  if (!(await store.redis.exists(KEYS.import))) return;
  const outcome = await alone(store.redis, log, () => conclude(store));
  if (outcome) log.warn({}, `an import that was cut short has been ${outcome}`);
}

async function stageChecked(
  store: Store,
  entries: AsyncIterable<Entry>,
  replace: boolean,
): Promise<Imported> {
  const stored = await store.repositories.all();
  const scopes = new Set<Scope>();
  async function* check(): AsyncGenerator<Entry> {
    for await (const entry of entries) {
      for (const scope of listScopes(entry)) scopes.add(scope);
      const present =
        entry.key === KEYS.repositories ? stored.filter((each) => scopes.has(toScope(each))) : [];
      if (present.length > 0 && !replace) {
        throw new UsageError(
          `Data is stored for ${some(present.map(qualifyName))} already. Pass --replace to put the export's in its place.`,
        );
      }
      yield entry;
    }
  }
  await store.redis.hset(KEYS.import, { since: Date.now(), staging: 1 });
  await stage(store.redis, check());
  return { repositories: scopes.size, replaced: stored.map(toScope).filter((scope) => scopes.has(scope)) };
}

async function conclude({ redis, repositories }: Store): Promise<'finished' | 'discarded' | undefined> {
  const { since, staging, replaced } = await redis.hgetall(KEYS.import);
  if (!since) return undefined;
  if (staging) {
    await discardStaged(redis);
  } else {
    await repositories.remove(...(JSON.parse(replaced ?? '[]') as Scope[]));
    await redis.hdel(KEYS.import, 'replaced');
    await moveStaged(redis);
    // The service makes the totals again when it finds this gone.
    await redis.del(KEYS.counted);
  }
  await redis.del(KEYS.import);
  return staging ? 'discarded' : 'finished';
}

/** The connection's name is the lock, since it goes the moment that its process does. */
function alone<Result>(redis: Redis, log: Logger, work: () => Promise<Result>): Promise<Result> {
  return withName(redis, CLIENT_NAMES.import, async () => {
    if ((await listOtherClients(redis, 'import', log)).length > 0)
      throw new UsageError('An import into this Redis is under way. Try again when it has ended.');
    return work();
  });
}

async function rejectBesideService(redis: Redis, log: Logger): Promise<void> {
  const places = await listOtherClients(redis, 'service', log);
  if (places.length > 0) {
    throw new UsageError(
      `A service on ${some(places)} is using this Redis. Stop every \`diffjury serve\` first.`,
    );
  }
}

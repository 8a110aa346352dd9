import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { describeError, UsageError } from '../../domain/errors.js';
import { type Installation, qualifyName } from '../../domain/repository.js';
import { plural, some } from '../../domain/text.js';
import { Queues } from '../../service/queues.js';
import { removeInstallation, removeRepositories } from '../../service/removal.js';
import { dump } from '../../store/archive/dump.js';
import { type Entry, formatExport } from '../../store/archive/format.js';
import { importEntries } from '../../store/archive/import.js';
import { describeFull } from '../../store/full.js';
import { KEYS, toScope } from '../../store/keys.js';
import type { Store } from '../../store/store.js';
import { type Context, logTo, type Output } from '../context.js';
import { table } from '../layout.js';
import { repositoriesNamed, withStore } from '../stored.js';
import { mayHoldData, readBackup, writeBackup } from './backup-file.js';

export interface DataOptions {
  dotenv?: string;
  replace?: boolean;
  repository?: string;
  installation?: Installation;
}

export function listData({ dotenv }: DataOptions, context: Context): Promise<number> {
  return withStore(dotenv, context, async (store) => {
    const rows = (await store.repositories.all()).map((repository) => [
      qualifyName(repository),
      String(repository.installation),
      new Date(repository.seenAt).toISOString().slice(0, 10),
    ]);
    context.stdout.write(
      rows.length > 0
        ? table([['Repository', 'Installation', 'Last seen'], ...rows])
        : 'Nothing is stored.\n',
    );
  });
}

export function exportData({ dotenv }: DataOptions, context: Context, file?: string): Promise<number> {
  const { signal, stdout, stderr } = context;
  return withStore(dotenv, context, async ({ redis }, { redisUrl, dataDir }) => {
    async function* readAll(): AsyncGenerator<Entry[]> {
      let isListed = false;
      for await (const entries of dump(redis)) {
        signal.throwIfAborted();
        isListed ||= entries.some(({ key }) => key === KEYS.repositories);
        yield entries;
      }
      // It is asked again, since Redis may have been emptied meanwhile.
      if (isListed && (await redis.exists(KEYS.repositories))) return;
      const problem = `No repository is stored ${redisUrl ? 'at REDIS_URL' : `in ${dataDir}`}. Check REDIS_URL and DIFFJURY_DATA_DIR.`;
      if (file !== undefined && (await mayHoldData(file, signal)))
        throw new UsageError(`${problem} ${file} was not replaced with an empty export.`);
      stderr.write(`${problem}\n`);
    }
    const text = formatExport(readAll());
    await (file === undefined ? print(text, stdout) : writeBackup(file, text));
  });
}

export function importData({ dotenv, replace }: DataOptions, context: Context, file = ''): Promise<number> {
  const log = logTo(context.stderr);
  return withStore(dotenv, context, async (store) => {
    const entries = readBackup(file, context.signal);
    const { repositories, replaced } = await importEntries(store, entries, replace === true, log);
    context.stdout.write(`Imported ${plural(repositories, 'repository', 'repositories')}.\n`);
    // The reviews that follow will take the numbers of those that the import has undone.
    if (replaced.length > 0)
      await withQueues(store, (queues) => queues.removeFailed((scope) => replaced.includes(scope)));
    await store.rebuildTotals().catch((error: unknown) => {
      const cause = describeFull(error) ?? describeError(error);
      log.warn({ cause }, "the dashboard's totals were not made, and are left to the service");
    });
  });
}

export function deleteData(
  { dotenv, repository, installation }: DataOptions,
  context: Context,
): Promise<number> {
  if ((repository === undefined) === (installation === undefined))
    throw new UsageError('Give either --repository or --installation. `diffjury data list` shows both.');
  return withStore(dotenv, context, async (store, settings) => {
    const doomed = installation
      ? await inInstallation(store, installation)
      : await repositoriesNamed(store, repository);
    await withQueues(store, (queues) =>
      installation
        ? removeInstallation({ store, queues, settings }, installation)
        : removeRepositories({ store, queues, settings }, doomed.map(toScope)),
    );
    context.stdout.write(`Deleted the data of ${some(doomed.map(qualifyName), 10) || 'no repository'}.\n`);
  });
}

async function inInstallation(store: Store, id: Installation): ReturnType<typeof repositoriesNamed> {
  return (await store.repositories.all()).filter(({ installation }) => installation === id);
}

async function withQueues({ redis }: Store, work: (queues: Queues) => Promise<void>): Promise<void> {
  const queues = new Queues(redis);
  await work(queues).finally(() => queues.close());
}

/** A slow reader holds the export back, so that it does not gather in memory. */
async function print(text: AsyncIterable<string>, output: Output): Promise<void> {
  try {
    if (output instanceof Writable) await pipeline(text, output, { end: false });
    else for await (const piece of text) output.write(piece);
  } catch (error) {
    throw new UsageError(`The export is incomplete (${describeError(error)}).`);
  }
}

import { createWriteStream } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { describeError, UsageError } from '../../domain/errors.js';
import { type Installation, qualifyName } from '../../domain/repository.js';
import { plural, some } from '../../domain/text.js';
import { removeInstallation, removeRepositories } from '../../service/removal.js';
import { type Entry, entriesIn, exportLines, restore } from '../../store/archive.js';
import { KEYS, toScope } from '../../store/keys.js';
import type { Store } from '../../store/store.js';
import type { Context } from '../context.js';
import { table } from '../layout.js';
import { repositoriesNamed, withStore } from '../stored.js';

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
  return withStore(dotenv, context, async ({ redis }) => {
    async function* text(): AsyncGenerator<string> {
      for await (const line of exportLines(redis)) {
        context.signal.throwIfAborted();
        yield `${line}\n`;
      }
    }
    if (file === undefined) for await (const line of text()) context.stdout.write(line);
    else await replaceFile(file, text());
  });
}

export function importData({ dotenv, replace }: DataOptions, context: Context, file = ''): Promise<number> {
  return withStore(dotenv, context, async (store) => {
    // The whole file is checked before anything is written.
    let scopes: string[] = [];
    for await (const entry of readEntries(file))
      if (entry.key === KEYS.repositories) scopes = Object.keys(entry.value);
    const present = (await store.repositories.all()).filter((each) => scopes.includes(toScope(each)));
    if (present.length > 0 && !replace) {
      const names = some(present.map(qualifyName));
      throw new UsageError(
        `Data is stored for ${names} already. Pass --replace to put the export's in its place.`,
      );
    }
    for (const repository of present) await store.repositories.remove(toScope(repository));
    for await (const entry of readEntries(file)) await restore(store.redis, entry);
    await store.rebuildTotals();
    context.stdout.write(`Imported ${plural(scopes.length, 'repository', 'repositories')}.\n`);
  });
}

export function deleteData(
  { dotenv, repository, installation }: DataOptions,
  context: Context,
): Promise<number> {
  if ((repository === undefined) === (installation === undefined))
    throw new UsageError('Give either --repository or --installation. `diffjury data list` shows both.');
  return withStore(dotenv, context, async (store, { dataDir }) => {
    const doomed = installation
      ? await inInstallation(store, installation)
      : await repositoriesNamed(store, repository);
    if (installation) await removeInstallation(store, dataDir, installation);
    else await removeRepositories(store, dataDir, doomed.map(toScope));
    context.stdout.write(`Deleted the data of ${some(doomed.map(qualifyName), 10) || 'no repository'}.\n`);
  });
}

async function inInstallation(store: Store, id: Installation): ReturnType<typeof repositoriesNamed> {
  return (await store.repositories.all()).filter(({ installation }) => installation === id);
}

async function* readEntries(path: string): AsyncGenerator<Entry> {
  const file = await open(path).catch((error: unknown) => {
    throw new UsageError(`${path} cannot be read (${describeError(error)}).`);
  });
  try {
    if (!(await file.stat()).isFile())
      throw new UsageError(`${path} is not a file. It has to be read twice.`);
    yield* entriesIn(file.readLines(), path);
  } finally {
    await file.close();
  }
}

/** An export that fails must not cost the backup that it was to replace. */
async function replaceFile(path: string, text: AsyncIterable<string>): Promise<void> {
  const draft = `${path}.${process.pid}.partial`;
  try {
    await pipeline(text, createWriteStream(draft, { mode: 0o600 }));
    await rename(draft, path);
  } catch (error) {
    throw new UsageError(`${path} was not written (${describeError(error)}).`);
  } finally {
    await rm(draft, { force: true });
  }
}

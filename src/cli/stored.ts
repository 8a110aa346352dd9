import { readStorageSettings, type StorageSettings } from '../config/storage-settings.js';
import { Variables, withDotenv } from '../config/variables.js';
import { UsageError } from '../domain/errors.js';
import { qualifyName } from '../domain/repository.js';
import { some } from '../domain/text.js';
import { withOpenStore } from '../store/open-store.js';
import type { KnownRepository } from '../store/repositories.js';
import type { Store } from '../store/store.js';
import { type Context, DEFAULT_DOTENV, EXIT, logTo } from './context.js';

/** Does a command's work on what the service has stored. */
export async function withStore(
  dotenv: string | undefined,
  { env, stderr }: Context,
  work: (store: Store, settings: StorageSettings) => Promise<void>,
): Promise<number> {
  const variables = new Variables(withDotenv(env, dotenv, DEFAULT_DOTENV));
  const settings = readStorageSettings(variables);
  variables.check();
  await withOpenStore(settings, logTo(stderr), (store) => work(store, settings));
  return EXIT.done;
}

/** All repositories, or those of one name. */
export async function repositoriesNamed(store: Store, name: string | undefined): Promise<KnownRepository[]> {
  const all = await store.repositories.all();
  const named = all.filter(
    (repository) => name === undefined || qualifyName(repository).toLowerCase() === name.trim().toLowerCase(),
  );
  if (name === undefined || named.length > 0) return named;
  const known = some(all.map(qualifyName), 10) || 'none';
  throw new UsageError(
    `Nothing is stored for ${name}. Give it as owner/name, with the server in front unless it is on GitHub; the stored repositories are: ${known}.`,
  );
}

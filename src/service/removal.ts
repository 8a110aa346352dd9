import type { Installation } from '../domain/repository.js';
import { readInstallation, type Scope } from '../store/keys.js';
import type { Store } from '../store/store.js';
import { purgeGitCaches } from './git-cache.js';

/** Deletes what is stored for these repositories, and their code. */
export async function removeRepositories(
  store: Store,
  dataDir: string,
  scopes: readonly Scope[],
): Promise<void> {
  await store.repositories.remove(...scopes);
  await purgeGitCaches(dataDir, (scope) => scopes.includes(scope));
}

export async function removeInstallation(
  store: Store,
  dataDir: string,
  installation: Installation,
): Promise<void> {
  await store.repositories.removeInstallation(installation);
  await purgeGitCaches(dataDir, (scope) => readInstallation(scope) === installation);
}

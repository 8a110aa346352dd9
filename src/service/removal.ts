import type { Installation } from '../domain/repository.js';
import { readInstallation, type Scope } from '../store/keys.js';
import type { Service } from './context.js';
import { purgeGitCaches } from './git-cache.js';

export type Remover = Pick<Service, 'store' | 'queues'> & { settings: Pick<Service['settings'], 'dataDir'> };

/** Deletes what is stored for these repositories, their failed jobs and their code. */
export async function removeRepositories(remover: Remover, scopes: readonly Scope[]): Promise<void> {
  if (scopes.length === 0) return;
  await remover.store.repositories.remove(...scopes);
  await removeTraces(remover, (scope) => scopes.includes(scope));
}

export async function removeInstallation(remover: Remover, installation: Installation): Promise<void> {
  await remover.store.repositories.removeInstallation(installation);
  await removeTraces(remover, (scope) => readInstallation(scope) === installation);
}

async function removeTraces(
  { queues, settings }: Remover,
  isChosen: (scope: Scope) => boolean,
): Promise<void> {
  await queues.removeFailed(isChosen);
  await purgeGitCaches(settings.dataDir, isChosen);
}

import type { Installation, InstalledRepository } from '../domain/repository.js';
import type { Remote } from '../git/cache.js';
import type { PullContext } from '../pull/context.js';
import type { Host, HostRepository, RequestOptions } from '../pull/ports/host.js';
import type { LearningStore } from '../pull/ports/store.js';
import { toScope } from '../store/keys.js';
import type { Service } from './context.js';
import { heedShadow, type ShadowContext } from './shadow.js';

export type ServedPull = PullContext<LearningStore>;
type HostContext = Pick<Service, 'hosts'> & ShadowContext;

export function findHost(hosts: readonly Host[], installation: Installation): Host | undefined {
  return hosts.find((host) => host.serves(installation));
}

/**
 * The service's only way to a repository, so that shadow mode holds for all of it. It throws when the
 * repository's host is not configured, so that the job waits for a worker that has it.
 */
export function openRepository(
  service: HostContext,
  repository: InstalledRepository,
  options?: RequestOptions,
): HostRepository {
  const host = findHost(service.hosts, repository.installation);
  if (host) return heedShadow(service, toScope(repository), host.openRepository(repository, options));
  throw new Error(
    `${repository.webUrl} is on a host that this process does not serve. Give it that host's variables.`,
  );
}

/** Joins a pull request's host and its part of Redis, for the functions of `pull/`. */
export function openPull(
  service: HostContext,
  known: InstalledRepository,
  number: number,
  options?: RequestOptions,
): ServedPull {
  const repository = openRepository(service, known, options);
  const store = service.store.openPull({ scope: toScope(known), pull: number });
  const { policy } = service.settings.operator;
  return { number, repository, conversation: repository.openConversation(number), store, policy };
}

export function findRemote(service: HostContext, known: InstalledRepository): Remote {
  return { ...openRepository(service, known).remote, key: toScope(known) };
}

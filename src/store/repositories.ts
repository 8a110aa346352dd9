import type { Redis } from 'ioredis';
import { compareText } from '../domain/finding.js';
import type { Installation, InstalledRepository } from '../domain/repository.js';
import { scanKeys } from './connection.js';
import { dropFromDays } from './daily/marks.js';
import { readInstallation, KEYS, PREFIX, pullId, type Scope, toScope } from './keys.js';

const REPOSITORY_KEY = /^(?:repo|derived:index):([^:]+):(?:pull:(\d+)$)?/;
/** As long as GitHub redelivers for. */
const CATCH_UP_MS = 3 * 24 * 3600_000;
/** How long before its webhook arrived the first event may have happened, by the host's clock. */
const FIRST_WEBHOOK_MS = 10 * 60_000;

export interface KnownRepository extends InstalledRepository {
  /** When a webhook last named it. */
  seenAt: number;
  /** When one first did. An earlier release did not keep it. */
  addedAt?: number;
}

/** From when a host is read for what its webhooks did not bring. What is older was never ours to act on. */
export function findCatchUpStart({ addedAt = 0 }: KnownRepository): number {
  return Math.max(Date.now() - CATCH_UP_MS, addedAt - FIRST_WEBHOOK_MS);
}

/** The repositories that anything is stored for. */
export class Repositories {
  constructor(private readonly redis: Redis) {}

  async get(scope: Scope): Promise<KnownRepository | undefined> {
    const json = await this.redis.hget(KEYS.repositories, scope);
    return json ? (JSON.parse(json) as KnownRepository) : undefined;
  }

  async all(): Promise<KnownRepository[]> {
    const all = (await this.redis.hvals(KEYS.repositories)).map(
      (json) => JSON.parse(json) as KnownRepository,
    );
    return all.sort((a, b) => compareText(a.fullName, b.fullName));
  }

  /** `namedAt` is when the webhook arrived, which is long ago if its job had to wait for the host. */
  async add(repository: InstalledRepository, namedAt = Date.now()): Promise<void> {
    const { addedAt: first } = (await this.get(toScope(repository))) ?? { addedAt: namedAt };
    const addedAt = first && Math.min(first, namedAt);
    const known: KnownRepository = { ...repository, seenAt: Date.now(), addedAt };
    await this.redis.hset(KEYS.repositories, toScope(repository), JSON.stringify(known));
  }

  /** Deletes everything of these repositories. It can be run again if it was cut short. */
  async remove(...scopes: readonly Scope[]): Promise<void> {
    if (scopes.length === 0) return;
    await this.redis.hdel(KEYS.repositories, ...scopes);
    const doomed = new Set(scopes);
    await this.unlinkRepositoryKeys(scopes.length > 1 ? '*' : scopes.join(), (scope) => doomed.has(scope));
    await dropFromDays(this.redis, scopes);
  }

  /** Deletes everything of one installation, its spending included. */
  async removeInstallation(installation: Installation): Promise<void> {
    const scopes = (await this.redis.hkeys(KEYS.repositories)).filter(
      (scope) => readInstallation(scope) === installation,
    );
    if (scopes.length > 0) await this.redis.hdel(KEYS.repositories, ...scopes);
    await this.unlinkRepositoryKeys(`${installation}-*`, () => true);
    for await (const keys of scanKeys(this.redis, KEYS.inInstallation(installation, '*')))
      if (keys.length > 0) await this.redis.unlink(keys);
    await dropFromDays(this.redis, scopes);
  }

  /** One walk over the keys serves any number of repositories, and holds one batch at a time. */
  private async unlinkRepositoryKeys(scopes: string, isDoomed: (scope: Scope) => boolean): Promise<void> {
    for await (const keys of scanKeys(this.redis, `${PREFIX}*:${scopes}:*`)) {
      const deletions: Promise<number>[] = [];
      for (const key of keys) {
        const [, scope, pull] = REPOSITORY_KEY.exec(key.slice(PREFIX.length)) ?? [];
        if (!scope || !isDoomed(scope)) continue;
        for (const list of pull ? [KEYS.polls, KEYS.unsettled, KEYS.incomplete] : [])
          deletions.push(this.redis.zrem(list, pullId({ scope, pull: Number(pull) })));
        deletions.push(this.redis.unlink(key));
      }
      await Promise.all(deletions);
    }
  }
}

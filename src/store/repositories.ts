import type { Redis } from 'ioredis';
import { compareText } from '../domain/finding.js';
import type { Installation, InstalledRepository } from '../domain/repository.js';
import { keysMatching } from './connection.js';
import { readInstallation, KEYS, pullId, type Scope, toScope } from './keys.js';

const UNLINK_BATCH = 1000;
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

  /** Deletes everything of one repository. It can be run again if it was cut short. */
  async remove(scope: Scope): Promise<void> {
    await this.redis.hdel(KEYS.repositories, scope);
    await this.unlinkRepositoryKeys(KEYS.inRepository(scope, '*'));
  }

  /** Deletes everything of one installation, its spending included. */
  async removeInstallation(installation: Installation): Promise<void> {
    const scopes = (await this.redis.hkeys(KEYS.repositories)).filter(
      (scope) => readInstallation(scope) === installation,
    );
    if (scopes.length > 0) await this.redis.hdel(KEYS.repositories, ...scopes);
    await this.unlinkRepositoryKeys(KEYS.inRepository(`${installation}-*`, '*'));
    await this.unlink(await keysMatching(this.redis, KEYS.inInstallation(installation, '*')));
  }

  private async unlinkRepositoryKeys(pattern: string): Promise<void> {
    const keys = await keysMatching(this.redis, pattern);
    const lists = this.redis.pipeline();
    for (const key of keys) {
      const [, scope, pull] = /:repo:([^:]+):pull:(\d+)$/.exec(key) ?? [];
      const id = scope && pullId({ scope, pull: Number(pull) });
      if (id) lists.zrem(KEYS.polls, id).zrem(KEYS.unsettled, id);
    }
    await lists.exec();
    await this.unlink(keys);
  }

  private async unlink(keys: string[]): Promise<void> {
    while (keys.length > 0) await this.redis.unlink(keys.splice(0, UNLINK_BATCH));
  }
}

import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Network } from '../config/network.js';
import { routeGit } from '../config/routes.js';
import { sum } from '../domain/collections.js';
import { describeError, UsageError } from '../domain/errors.js';
import type { Comparison } from '../domain/snapshot.js';
import { type Commits, type Remote, RepositoryCache } from '../git/cache.js';
import type { Environment } from '../git/git.js';
import { Shells } from '../git/shells.js';
import { claimFolder } from '../store/private-redis/ownership.js';
import { socketFolder } from '../store/private-redis/socket.js';

export interface Borrowed {
  comparison: Comparison;
  /** Until then its repository is not evicted. */
  giveBack(): void;
}

/** One worker's copies of repositories, in `<dataDir>/git/<slot>/repositories`. */
export class GitCache {
  private readonly borrowed = new Set<{ key: string }>();
  /** In kibibytes. A repository is measured again after it was used. */
  private readonly sizes = new Map<string, number>();

  private constructor(
    private readonly cache: RepositoryCache,
    readonly close: () => Promise<void>,
  ) {}

  /** Takes the first slot that no live worker has, so that a restarted worker finds its copies again. */
  static async claim(dataDir: string, env: Environment, network?: Network): Promise<GitCache> {
    for (let slot = 0; ; slot += 1) {
      const folder = join(dataDir, 'git', String(slot));
      await mkdir(folder, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
        throw new UsageError(
          `${describeError(error)}. Set DIFFJURY_DATA_DIR to a folder that can be written.`,
        );
      });
      const sockets = await socketFolder(folder);
      const ownership = await claimFolder(sockets.path);
      const shells = new Shells(env);
      const release = async (): Promise<void> => {
        shells.close();
        await ownership?.release();
        await sockets.remove();
      };
      const cache = new RepositoryCache(
        join(folder, 'repositories'),
        env,
        (url) => routeGit(network, url),
        shells.launch,
      );
      if (ownership) return new GitCache(cache, release);
      await release();
    }
  }

  async borrow(remote: Remote, commits: Commits): Promise<Borrowed> {
    const loan = { key: remote.key };
    const giveBack = (): void => {
      this.borrowed.delete(loan);
      this.sizes.delete(loan.key);
    };
    this.borrowed.add(loan);
    try {
      return { comparison: await this.cache.open(remote, commits), giveBack };
    } catch (error) {
      giveBack();
      throw error;
    }
  }

  async read<Result>(
    remote: Remote,
    commits: Commits,
    work: (comparison: Comparison) => Promise<Result>,
  ): Promise<Result> {
    const loan = await this.borrow(remote, commits);
    return work(loan.comparison).finally(() => loan.giveBack());
  }

  /** Deletes the copies that are no longer wanted, and then the longest unused until the rest fit. */
  async trim(isWanted: (key: string) => Promise<boolean>, mostMegabytes: number): Promise<void> {
    const copies: { key: string; size: number; usedAt: number }[] = [];
    for (const key of await this.cache.keys()) {
      const folder = join(this.cache.directory, key);
      if (await isWanted(key))
        copies.push({ key, size: await this.measureSize(key, folder), usedAt: (await stat(folder)).mtimeMs });
      else await this.evict(key);
    }
    let excess = sum(copies.map(({ size }) => size)) - mostMegabytes * 1024;
    for (const { key, size } of copies.sort((a, b) => a.usedAt - b.usedAt)) {
      if (excess > 0 && (await this.evict(key))) excess -= size;
    }
  }

  private async evict(key: string): Promise<boolean> {
    if ([...this.borrowed].some((loan) => loan.key === key)) return false;
    this.sizes.delete(key);
    await this.cache.remove(key);
    return true;
  }

  private async measureSize(key: string, folder: string): Promise<number> {
    const size = this.sizes.get(key) ?? (await measureKibibytes(folder));
    this.sizes.set(key, size);
    return size;
  }
}

function measureKibibytes(folder: string): Promise<number> {
  // du fails, and still gives the total, when a fetch's temporary file goes while it counts.
  return new Promise((resolve) => {
    execFile('du', ['-sk', folder], (_, stdout) => resolve(parseInt(stdout)));
  });
}

/** Deletes the chosen repositories from every slot of a data folder. Other machines' workers trim their own. */
export async function purgeGitCaches(dataDir: string, isChosen: (key: string) => boolean): Promise<void> {
  const list = async (folder: string): Promise<string[]> => (existsSync(folder) ? readdir(folder) : []);
  for (const slot of await list(join(dataDir, 'git'))) {
    const folder = join(dataDir, 'git', slot, 'repositories');
    for (const key of (await list(folder)).filter(isChosen))
      await rm(join(folder, key), { recursive: true, force: true, maxRetries: 3 });
  }
}

import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import { unique } from '../domain/collections.js';
import type { Comparison } from '../domain/snapshot.js';
import { GitComparison } from './comparison.js';
import { type Environment, Git } from './git.js';
import type { Launch } from './launch.js';
import { commit } from './local.js';
import type { Listings, Revision } from './snapshot.js';

export interface Remote {
  /** Names the repository's folder, and does not change when the repository is renamed. */
  key: string;
  url: string;
  credentials(): Promise<{ username: string; password: string } | undefined>;
}

/** How git gets to a remote. */
export interface Route {
  env: Environment;
  /** Every certificate to trust, in place of the system's. */
  authorities?: string[];
}

export interface Commits {
  base: string;
  head: string;
  policy: string;
}

const FETCH_TIMEOUT_MS = 10 * 60_000;
/** Each is three processes, of 19 MB in all. */
const FETCHES_AT_ONCE = 2;
const SLOW_FETCH_MS = 500;
const HISTORY_DEPTH = 100;
/** At about 250 bytes each. */
const KEPT_PATHS = 40_000;

/** Bare, shallow copies of the repositories under review. One process owns the folder. */
export class RepositoryCache {
  /** git cannot run two shallow fetches in one repository at once. */
  private readonly turns = new Map<string, LimitFunction>();
  private readonly starting = pLimit(FETCHES_AT_ONCE);
  /** A review lists the default branch twice, and the next one often finds it unmoved. */
  private readonly listings: Listings = new LRUCache({
    maxSize: KEPT_PATHS,
    sizeCalculation: ({ size }) => size + 1,
  });

  constructor(
    readonly directory: string,
    private readonly env: Environment,
    private readonly findRoute: (url: string) => Route = () => ({ env: {} }),
    private readonly launch?: Launch,
  ) {}

  async open(remote: Remote, commits: Commits): Promise<Comparison> {
    const git = Git.isolated(join(this.directory, remote.key), this.env, this.launch);
    await this.inTurn(remote.key, async () => {
      const missing = await this.missingFrom(git, unique([commits.base, commits.head, commits.policy]));
      if (missing.length > 0) await this.fetch(git, remote, missing, 1);
      await utimes(git.directory, new Date(), new Date());
    });

    let deepened: Promise<void> | undefined;
    const deepen = (): Promise<void> =>
      (deepened ??= this.inTurn(remote.key, () =>
        this.fetch(git, remote, unique([commits.base, commits.head]), HISTORY_DEPTH),
      ));
    const shared = (sha: string): Revision => ({ ...commit(sha), listings: this.listings });
    return new GitComparison(
      git,
      { base: shared(commits.base), head: commit(commits.head), policy: shared(commits.policy) },
      deepen,
    );
  }

  async keys(): Promise<string[]> {
    return existsSync(this.directory) ? readdir(this.directory) : [];
  }

  remove(key: string): Promise<void> {
    return this.inTurn(key, () => rm(join(this.directory, key), { recursive: true, force: true }));
  }

  /** A commit's ref is written only after its fetch is complete, so a killed fetch is made again. */
  private async missingFrom(git: Git, shas: string[]): Promise<string[]> {
    if (!existsSync(join(git.directory, 'objects'))) {
      await mkdir(git.directory, { recursive: true, mode: 0o700 });
      await git.bytes(['init', '--quiet', '--bare', '--template=']);
    }
    return shas.filter((sha) => !existsSync(join(git.directory, nameRef(sha))));
  }

  private async fetch(git: Git, remote: Remote, shas: string[], depth: number): Promise<void> {
    const { env, authorities } = this.findRoute(remote.url);
    const bundle = authorities && join(git.directory, 'authorities.pem');
    if (bundle) await writeFile(bundle, authorities.join('\n'));
    const trust = bundle && {
      GIT_SSL_CAINFO: this.env.GIT_SSL_CAINFO || bundle,
      GIT_PROXY_SSL_CAINFO: bundle,
    };
    await this.staggered(() => fetchCommits(git, remote, shas, depth, { ...env, ...trust }));
  }

  /** A burst of fetches is spread out. One that is slow is waiting for the network, and holds up no other. */
  private staggered(fetch: () => Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      void this.starting(() =>
        Promise.race([fetch().then(resolve, reject), sleep(SLOW_FETCH_MS, undefined, { ref: false })]),
      );
    });
  }

  private async inTurn(key: string, work: () => Promise<void>): Promise<void> {
    const turn = this.turns.get(key) ?? pLimit(1);
    this.turns.set(key, turn);
    try {
      await turn(work);
    } finally {
      if (turn.activeCount + turn.pendingCount === 0) this.turns.delete(key);
    }
  }
}

function nameRef(sha: string): string {
  return `refs/fetched/${sha}`;
}

async function fetchCommits(
  git: Git,
  remote: Remote,
  shas: string[],
  depth: number,
  env: Environment,
): Promise<void> {
  // Nothing else writes here, so a lock was left by a fetch that was killed.
  const locks = ['shallow', ...shas.map(nameRef)].map((name) => join(git.directory, `${name}.lock`));
  await Promise.all(locks.map((lock) => rm(lock, { force: true })));

  const credentials = await remote.credentials();
  const basic =
    credentials && Buffer.from(`${credentials.username}:${credentials.password}`).toString('base64');
  const options = [
    '--quiet',
    '--no-tags',
    '--no-auto-gc',
    '--no-write-fetch-head',
    '--no-recurse-submodules',
    `--depth=${depth}`,
  ];
  await git.bytes(['fetch', ...options, '--', remote.url, ...shas.map((sha) => `${sha}:${nameRef(sha)}`)], {
    timeoutMs: FETCH_TIMEOUT_MS,
    env: {
      ...env,
      GIT_ALLOW_PROTOCOL: 'https:http',
      // In the environment, the token is neither on disk nor on a command line; it goes to this URL alone.
      GIT_CONFIG_COUNT: basic ? '1' : '0',
      GIT_CONFIG_KEY_0: `http.${remote.url}.extraHeader`,
      GIT_CONFIG_VALUE_0: `Authorization: Basic ${basic}`,
    },
  });
}

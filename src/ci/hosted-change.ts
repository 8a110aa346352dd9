import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Thresholds, withThresholds } from '../api/gate.js';
import { type LoadedConfig, loadConfig } from '../config/load-config.js';
import { UsageError } from '../domain/errors.js';
import type { Comparison } from '../domain/snapshot.js';
import { type Rules, rulesOf } from '../domain/tracking.js';
import { type Commits, type Remote, RepositoryCache } from '../git/cache.js';
import type { Environment } from '../git/git.js';
import type { PullRequest } from '../hosts/pull-request.js';
import { nameOf, type Target } from './address.js';
import { asking } from './asking.js';
import type { Host } from './host.js';

export interface ChangeRequest {
  target: Target;
  /** The commit that a CI job stands for, which a later push may have passed. Default: the present head. */
  head: string | undefined;
  /** These replace the repository's own. */
  thresholds: Partial<Thresholds>;
  env: Environment;
  signal: AbortSignal;
}

/** An open pull request, its code, and the settings of its repository's default branch. */
export interface HostedChange extends LoadedConfig {
  host: Host;
  /** Its `head` is the commit under review. */
  pull: PullRequest;
  comparison: Comparison;
  rules: Rules;
  signal: AbortSignal;
  /** Every request to the host goes through this. `work` must be safe to repeat. */
  ask<Result>(this: void, work: () => Promise<Result>): Promise<Result>;
  /** Whether it comes from the fork of someone with no write access. */
  isByOutsider: boolean;
}

/** Fetches a pull request into a temporary folder, which lasts for as long as `work` does. */
export async function withHostedChange<Result>(
  { target, head, thresholds, env, signal }: ChangeRequest,
  work: (change: HostedChange) => Promise<Result>,
): Promise<Result> {
  const ask: HostedChange['ask'] = (request) => asking(target, signal, request);
  const { kind, noun, token } = target.site;
  const adapter = await (kind === 'github' ? import('./github.js') : import('./gitlab.js'));
  const host = await ask(() => adapter.connect(target));
  const { repository } = host;
  const present = await ask(() => host.pull());
  if (!present.isOpen) {
    throw new UsageError(
      `The ${noun} ${nameOf(target)} is closed. Reopen it, or review its commits in a clone with --base and --head.`,
    );
  }
  const pull = { ...present, head: head ?? present.head };
  const commits = await ask(() => commitsOf(pull, host));
  // No host tells a stranger who may write.
  const isByOutsider = pull.isFork && !(token && (await ask(() => repository.hasWriteAccess(pull.author))));

  const folder = await mkdtemp(join(tmpdir(), 'diffjury-hosted-'));
  try {
    const comparison = await ask(() => new RepositoryCache(folder, env).open(remoteOf(host, token), commits));
    const loaded = await ask(() => loadConfig(comparison.policy, async () => repository.ownersConfig?.()));
    const config = withThresholds(loaded.config, thresholds);
    return await work({
      ...loaded,
      config,
      host,
      pull,
      comparison,
      rules: rulesOf(config),
      signal,
      ask,
      isByOutsider,
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function commitsOf(pull: PullRequest, { repository, defaultBranch }: Host): Promise<Commits> {
  const [base, policy] = await Promise.all([repository.mergeBase(pull), repository.tipOf(defaultBranch)]);
  if (base) return { base, head: pull.head, policy };
  throw new UsageError(
    `This change and ${pull.baseBranch} have no common ancestor. Rebase it, or aim it at another branch.`,
  );
}

/** The address is made from the configured one, so that no answer can send the token elsewhere. */
function remoteOf({ repository, gitUser }: Host, token: string | undefined): Remote {
  return {
    key: 'repository',
    url: `${repository.webUrl}.git`,
    credentials: () => Promise.resolve(token ? { username: gitUser, password: token } : undefined),
  };
}

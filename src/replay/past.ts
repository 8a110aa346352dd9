import type { PolicySnapshot } from '../domain/snapshot.js';
import type { Environment, Git } from '../git/git.js';
import { commit } from '../git/local.js';
import { LocalRefs } from '../git/local-refs.js';
import { GitPolicySnapshot } from '../git/policy-snapshot.js';
import { ScratchRepository } from '../git/scratch.js';
import { type Commit, readHistory } from './history.js';
import { findLaterFixes, type LaterFixes } from './later-fixes.js';

export interface PastRequest {
  repo: string;
  /** Default: the default branch, or else what is checked out. */
  branch?: string;
  last: number;
}

/** The last changes of a clone, and what became of them. */
export interface Past {
  /** It has the clone's objects, and none of its refs or settings. */
  git: Git;
  /** The clone's own folder. */
  directory: string;
  branch: string;
  /** The tip of the branch. */
  today: PolicySnapshot;
  changes: Commit[];
  fixes: LaterFixes;
  notices: string[];
}

/** Runs `work` on the past of a clone, which is never written to. */
export async function withPast<Result>(
  request: PastRequest,
  { env, signal }: { env: Environment; signal: AbortSignal },
  work: (past: Past) => Promise<Result>,
): Promise<Result> {
  const refs = await LocalRefs.open(request.repo, env);
  const branch = request.branch ?? (await refs.defaultBranch()) ?? 'HEAD';
  const tip = await refs.resolve(branch);
  const directory = refs.layout.objects.replace(/(?:\/\.git)?\/objects$/, '');
  const scratch = await ScratchRepository.over(refs, env);
  try {
    const { git } = scratch;
    const { changes, notices } = await readHistory(git, tip, request.last);
    const fixes = await findLaterFixes(git, changes, signal);
    const today = new GitPolicySnapshot(git, commit(tip));
    return await work({
      git,
      directory,
      branch,
      today,
      changes,
      fixes,
      notices: [...notices, ...fixes.notices],
    });
  } finally {
    await scratch.remove();
  }
}

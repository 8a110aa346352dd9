import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { maskSecrets } from '../analysis/secrets/mask.js';
import { UsageError } from '../domain/errors.js';
import type { PolicySnapshot } from '../domain/snapshot.js';
import { GitComparison } from '../git/comparison.js';
import type { Environment } from '../git/git.js';
import { commit, type LocalChange } from '../git/local.js';
import { LocalRefs } from '../git/local-refs.js';
import { GitPolicySnapshot } from '../git/policy-snapshot.js';
import { ScratchRepository } from '../git/scratch.js';
import type { Case } from './cases.js';

/** Makes a commit the same whoever makes it, and whenever. */
export const FIXED_AUTHOR: Environment = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'diffjury'],
    [`GIT_${role}_EMAIL`, 'diffjury@localhost'],
    [`GIT_${role}_DATE`, '2020-01-01T00:00:00Z'],
  ]),
);

export async function openRepository({ repo }: Case, repos: string, env: Environment): Promise<LocalRefs> {
  const directory = join(repos, repo);
  if (!['.git', 'objects'].some((part) => existsSync(join(directory, part))))
    throw new UsageError(`There is no git repository at ${directory}. Clone ${repo} there.`);
  return LocalRefs.open(directory, env);
}

interface CaseChange extends LocalChange {
  /** The tip of the clone's default branch, if it has one. */
  today: PolicySnapshot | undefined;
}

/**
 * A case as a reviewer may see it. Commit messages can give the answer away ("Fix the injection"), so the
 * head is a bare tree, and the base keeps its history only if that really came before the change.
 */
export async function openCaseChange(subject: Case, refs: LocalRefs, env: Environment): Promise<CaseChange> {
  const [base, head] = await Promise.all([refs.resolve(subject.base), refs.resolve(subject.head)]);
  const branch = await refs.defaultBranch();
  const tip = branch && (await refs.resolve(branch));
  const scratch = await ScratchRepository.over(refs, env);
  try {
    const { git } = scratch;
    const readTree = (sha: string): Promise<string> => git.text(['rev-parse', `${sha}^{tree}`]);
    const [before, after, fork] = await Promise.all([
      readTree(base),
      subject.paths ? scratch.treeWith(base, head, subject.paths) : readTree(head),
      refs.mergeBase(base, head),
    ]);
    if (before === after)
      throw new UsageError(`Its base and head do not differ${subject.paths ? ' in its paths' : ''}.`);
    const parent =
      fork === base ? base : await git.text(['commit-tree', '-m', 'Start', before], { env: FIXED_AUTHOR });
    return {
      comparison: new GitComparison(git, {
        base: commit(parent),
        head: { object: after, name: 'head', parent },
        policy: commit(parent),
      }),
      intent: { title: namesItself(subject) ? '' : maskSecrets(subject.title), description: '', issues: [] },
      today: tip ? new GitPolicySnapshot(git, commit(tip)) : undefined,
      close: () => scratch.remove(),
    };
  } catch (error) {
    await scratch.remove();
    throw error;
  }
}

function namesItself({ id, title }: Case): boolean {
  const words = (text: string): string =>
    ` ${text
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(' ')} `;
  return words(title).includes(words(id));
}

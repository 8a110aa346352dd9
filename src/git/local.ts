import { maskSecrets } from '../analysis/secrets/mask.js';
import type { Intent } from '../domain/change.js';
import { UsageError } from '../domain/errors.js';
import type { Comparison } from '../domain/snapshot.js';
import { GitComparison, type Revisions } from './comparison.js';
import type { Environment } from './git.js';
import { LocalRefs } from './local-refs.js';
import { ScratchRepository } from './scratch.js';
import type { Revision } from './snapshot.js';

/** With neither `head` nor `staged`, the head is the working tree. */
export interface LocalRange {
  repo: string;
  base?: string;
  head?: string;
  staged?: boolean;
}

export interface LocalChange {
  comparison: Comparison;
  intent: Intent;
  close(): Promise<void>;
}

export async function openLocalChange(range: LocalRange, env: Environment): Promise<LocalChange> {
  if (range.staged && range.head)
    throw new UsageError('--staged reviews the index, so it cannot go with --head.');
  const refs = await LocalRefs.open(range.repo, env);
  if (range.staged && !range.base && !(await refs.find('HEAD'))) return withScratch(refs, env, firstCommit);
  const tip = await refs.resolve(range.head ?? 'HEAD');
  const target = range.base ?? (await refs.defaultBranch()) ?? (range.staged ? 'HEAD' : undefined);
  if (!target) throw new UsageError('Cannot tell which branch is the default. Name it with --base.');
  const policy = await refs.resolve(target);
  const base = range.staged && !range.base ? tip : await refs.mergeBase(policy, tip);
  if (!base) {
    throw new UsageError(
      `${target} and ${range.head ?? 'HEAD'} have no common ancestor. Name another --base, or, in a shallow clone, fetch more history.`,
    );
  }

  return withScratch(refs, env, async (scratch) => {
    const [head, messages] = await Promise.all([resolveHead(range, tip, scratch), refs.messages(base, tip)]);
    return { base: commit(base), head, policy: commit(policy), messages };
  });
}

type Versions = Revisions & { messages: string[] };

async function withScratch(
  refs: LocalRefs,
  env: Environment,
  versionsIn: (scratch: ScratchRepository) => Promise<Versions>,
): Promise<LocalChange> {
  const scratch = await ScratchRepository.over(refs, env);
  try {
    const { messages, ...revisions } = await versionsIn(scratch);
    const comparison = new GitComparison(scratch.git, revisions);
    return { comparison, intent: readIntent(messages), close: () => scratch.remove() };
  } catch (error) {
    await scratch.remove();
    throw error;
  }
}

/** A pre-commit hook also runs before a repository's first commit, when everything staged is new. */
async function firstCommit(scratch: ScratchRepository): Promise<Versions> {
  const empty = { object: await scratch.git.text(['mktree']), name: 'empty tree' };
  return {
    base: empty,
    head: { object: await scratch.indexTree(), name: 'index' },
    policy: empty,
    messages: [],
  };
}

export function commit(sha: string): Revision {
  return { object: sha, name: sha };
}

async function resolveHead(range: LocalRange, tip: string, scratch: ScratchRepository): Promise<Revision> {
  if (range.head) return commit(tip);
  const [tree, committed] = await Promise.all([
    range.staged ? scratch.indexTree() : scratch.workingTree(),
    scratch.git.text(['rev-parse', `${tip}^{tree}`]),
  ]);
  return tree === committed
    ? commit(tip)
    : { object: tree, name: range.staged ? 'index' : 'working tree', parent: tip };
}

/** The commit messages stand in for a pull request's title and description. */
export function readIntent(messages: string[]): Intent {
  const [title = '', ...rest] = maskSecrets(messages.join('\n\n')).split('\n');
  return { title, description: rest.join('\n').trim(), issues: [] };
}

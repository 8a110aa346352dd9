import { maskSecrets } from '../analysis/secrets/mask.js';
import { UsageError } from '../domain/errors.js';
import type { Comparison } from '../domain/snapshot.js';
import { oneLine, plural } from '../domain/text.js';
import { GitComparison } from '../git/comparison.js';
import type { Git } from '../git/git.js';
import { commit } from '../git/local.js';

export interface Commit {
  sha: string;
  /** The first parent. */
  parent: string;
  isMerge: boolean;
  /** For a merge, the title of its pull request, where the message has it. */
  title: string;
  /** The message after its first line. */
  body: string;
}

export interface History {
  /** The commits of the first-parent line, the newest first. A squash looks like any other commit. */
  changes: Commit[];
  notices: string[];
}

/** Gitea and Azure DevOps put the title in the subject. */
const TITLE_IN_SUBJECT = /^Merge pull request '(.+)' \(#\d+\) from |^Merged PR \d+: (.+)/;
/** GitHub, GitLab and Bitbucket put it below. */
const TITLE_IN_BODY = /^Merge pull request #\d+ |^Merge branch '.+' into '|^Merged in /;

/** The last `count` changes that led to `tip`. */
export async function readHistory(git: Git, tip: string, count: number): Promise<History> {
  const commits = await listCommits(git, ['--first-parent', `--max-count=${count}`, tip]);
  const changes = commits.filter(({ parent }) => parent);
  if (changes.length === count) return { changes, notices: [] };

  const isShallow = (await git.text(['rev-parse', '--is-shallow-repository'])) === 'true';
  const cause = isShallow
    ? 'This clone is shallow. Run `git fetch --unshallow` for the rest of its history.'
    : 'The first commit is left out, since it was merged into nothing.';
  if (changes.length === 0) throw new UsageError(`There is no change to replay. ${cause}`);
  return { changes, notices: [`The history has only ${plural(changes.length, 'change')}. ${cause}`] };
}

/** The commits that a merge brought in. */
export function listMergedCommits(git: Git, { sha, parent }: Commit): Promise<Commit[]> {
  return listCommits(git, ['--no-merges', `${parent}..${sha}`]);
}

/** Settings, instructions and history are those of the parent, so nothing in it is later than the commit. */
export function compareWithParent(git: Git, { sha, parent }: Commit): Comparison {
  return new GitComparison(git, { base: commit(parent), head: commit(sha), policy: commit(parent) });
}

/** The lines that a commit added and removed in each text file. */
export async function countChangedLines(
  git: Git,
  { sha, parent }: Commit,
): Promise<{ path: string; lines: number }[]> {
  // A partial clone lacks the contents, which the review then reports.
  const rows = await git.fields(['diff-tree', '-r', '-z', '--numstat', parent, sha], { allow: [128] });
  return rows.flatMap((row) => {
    const [, added, removed, path] = /^(\d+)\t(\d+)\t(.+)/s.exec(row) ?? [];
    return path ? [{ path, lines: Number(added) + Number(removed) }] : [];
  });
}

async function listCommits(git: Git, range: readonly string[]): Promise<Commit[]> {
  const format = ['-z', '--encoding=UTF-8', '--format=%H %P%n%B'];
  return (await git.fields(['log', ...format, ...range, '--'])).map((entry) => {
    const [ids = '', ...message] = entry.split('\n');
    const [sha = '', parent = '', second] = ids.split(' ');
    const [subject = '', ...rest] = maskSecrets(message.join('\n')).split('\n');
    const body = rest.join('\n').trim();
    const isMerge = second !== undefined;
    return { sha, parent, isMerge, title: oneLine(isMerge ? readMergeTitle(subject, body) : subject), body };
  });
}

function readMergeTitle(subject: string, body: string): string {
  const [, gitea, azure] = TITLE_IN_SUBJECT.exec(subject) ?? [];
  return gitea ?? azure ?? ((TITLE_IN_BODY.test(subject) && body.split('\n')[0]) || subject);
}

export function shorten(sha: string): string {
  return sha.slice(0, 8);
}

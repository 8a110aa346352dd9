import { z } from 'zod';
import { unique } from '../../domain/collections.js';
import type { GiteaClient } from './client.js';

const commitSchema = z.object({ sha: z.string(), parents: z.array(z.object({ sha: z.string() })).nullish() });

/**
 * Undefined when the commits have no common ancestor. A pull request's own `merge_base` is brought up to date
 * in the background, so just after a rebase it would put the base branch's commits under review.
 */
export async function findMergeBase(
  client: GiteaClient,
  at: string,
  base: string,
  head: string,
): Promise<string | undefined> {
  const between = (from: string, to: string): string =>
    `${at}/commits?sha=${to}&not=${from}&stat=false&verification=false&files=false`;
  const isAncestor = async (older: string, newer: string): Promise<boolean> =>
    (await client.getAll(`${between(newer, older)}&limit=1`, commitSchema)).length === 0;

  const commits = await client.getPages(between(base, head), commitSchema);
  if (commits.length === 0) return head;
  const own = new Set(commits.map(({ sha }) => sha));
  const parents = unique(commits.flatMap((commit) => commit.parents ?? []).map(({ sha }) => sha));
  // Each merge of the base branch adds a shared parent. The one wanted is no ancestor of another.
  const [first, ...others] = parents.filter((sha) => !own.has(sha));
  let newest = first;
  for (const other of others) if (newest && (await isAncestor(newest, other))) newest = other;
  return newest;
}

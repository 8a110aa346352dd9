import { z } from 'zod';
import { digest } from '../../domain/digest.js';
import type { PullRequest } from '../../pull/ports/host.js';
import type { GiteaClient } from './client.js';
import { authorSchema, locateRepository, repositorySchema } from './payloads.js';
import { listReviews } from './reviews.js';

/** Gitea's default prefixes, for a version that does not say whether a pull request is a draft. */
const WORK_IN_PROGRESS = /^(?:WIP:|\[WIP\])/i;

const pullSchema = z.object({
  number: z.number(),
  state: z.string(),
  draft: z.boolean().optional(),
  title: z.string(),
  body: z.string().nullish(),
  user: authorSchema,
  labels: z.array(z.object({ name: z.string() })).nullish(),
  comments: z.number(),
  is_locked: z.boolean().optional(),
  updated_at: z.string(),
  merge_base: z.string().nullish(),
  head: z.object({ sha: z.string(), ref: z.string(), repo_id: z.number() }),
  base: z.object({ ref: z.string(), repo: repositorySchema }),
});
type Pull = z.output<typeof pullSchema>;

export async function getPull(client: GiteaClient, at: string, number: number): Promise<PullRequest> {
  return completePull(client, at, await client.get(`${at}/pulls/${number}`, pullSchema));
}

export async function getHead(client: GiteaClient, at: string, number: number): Promise<string> {
  return (await client.get(`${at}/pulls/${number}`, pullSchema)).head.sha;
}

export async function listUpdatedPulls(
  client: GiteaClient,
  at: string,
  since: number,
): Promise<PullRequest[]> {
  // Gitea's times are whole seconds.
  const isOlder = ({ updated_at }: Pull): boolean => Date.parse(updated_at) + 1000 <= since;
  const listed = await client.getPages(`${at}/pulls?state=all&sort=recentupdate`, pullSchema, isOlder);
  const pulls: PullRequest[] = [];
  for (const pull of listed.filter((each) => !isOlder(each)))
    pulls.push(await completePull(client, at, pull));
  return pulls;
}

async function completePull(client: GiteaClient, at: string, pull: Pull): Promise<PullRequest> {
  const { number, state, draft, title, body, user, labels, head, base } = pull;
  const fields = {
    number,
    isOpen: state === 'open',
    isDraft: draft ?? WORK_IN_PROGRESS.test(title),
    // With AGit a reader can open a pull request in the repository itself, from no branch.
    isFork: head.repo_id !== base.repo.id || head.ref === '' || head.ref.startsWith('refs/pull/'),
    title,
    description: body ?? '',
    author: user.login,
    labels: (labels ?? []).map(({ name }) => name).sort(),
    head: head.sha,
    baseBranch: base.ref,
    closedAgainst: (state !== 'open' && pull.merge_base) || undefined,
  };
  // Two changes in one second have the same time, and a reply on a line is counted by its review alone.
  const reviews = (await listReviews(client, `${at}/pulls/${number}`))
    .filter(({ isPending }) => !isPending)
    .map(({ id, commentCount }) => [id, commentCount]);
  const { isOpen, description } = fields;
  const content = [isOpen, title, description, fields.labels, head.sha, base.ref];
  return {
    ...fields,
    repository: locateRepository(client.server.webUrl, base.repo),
    revision: digest([content, pull.updated_at, pull.comments, pull.is_locked, reviews]),
  };
}

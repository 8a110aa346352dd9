import type { Octokit } from '@octokit/rest';
import DataLoader from 'dataloader';
import { z } from 'zod';
import type { VoteState } from '../../domain/tracking.js';
import type { Reaction } from '../../pull/ports/conversation.js';

// What REST cannot do: name who reacted to many comments at once, and read or resolve a thread.

const REACTIONS = `query($ids: [ID!]!, $after: String) {
  nodes(ids: $ids) {
    ... on PullRequestReviewComment {
      reactions(first: 100, after: $after) {
        nodes { content createdAt user { login } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}`;

const THREADS = `query($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        nodes { id isResolved resolvedBy { login } comments(first: 1) { nodes { id } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}`;

/** The most ids that one query takes. Such a query costs one point. */
const BATCH = 100;

const MEANINGS: Readonly<Record<string, VoteState>> = {
  THUMBS_DOWN: 'false_positive',
  THUMBS_UP: 'accepted',
  CONFUSED: 'ignored',
};

const connection = <Node extends z.ZodType>(node: Node): z.ZodObject<{ nodes: z.ZodArray<Node> }> =>
  z.object({ nodes: z.array(node) });
const reaction = z.object({
  content: z.string(),
  createdAt: z.string(),
  user: z.object({ login: z.string() }).nullable(),
});
const pageInfoSchema = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });
const reactionPage = connection(reaction).extend({ pageInfo: pageInfoSchema });
const reactionsSchema = connection(z.object({ reactions: reactionPage }).nullable());
const threadsSchema = z.object({
  repository: z.object({
    pullRequest: z.object({
      reviewThreads: connection(
        z.object({
          id: z.string(),
          isResolved: z.boolean(),
          resolvedBy: z.object({ login: z.string() }).nullable(),
          comments: connection(z.object({ id: z.string() })),
        }),
      ).extend({ pageInfo: pageInfoSchema }),
    }),
  }),
});

export type ReactionLoader = DataLoader<string, Reaction[] | undefined>;

/** Reads reactions by a comment's node id. What is asked in one tick, of any pull requests, shares queries. */
export function createReactionLoader(octokit: Octokit): ReactionLoader {
  type Page = z.output<typeof reactionPage> | undefined;
  const readPages = async (ids: readonly string[], after: string | null): Promise<Page[]> => {
    const data = await octokit.graphql(REACTIONS, { ids, after }).catch(dataDespite('NOT_FOUND'));
    return reactionsSchema.parse(data).nodes.map((comment) => comment?.reactions);
  };
  const readRest = async (id: string, page: Page): Promise<Reaction[] | undefined> => {
    if (!page) return undefined;
    const votes = page.nodes.flatMap(({ content, createdAt, user }) => {
      const state = MEANINGS[content];
      return state && user ? [{ by: user.login, at: createdAt, state }] : [];
    });
    if (!page.pageInfo.hasNextPage) return votes;
    const [next] = await readPages([id], page.pageInfo.endCursor);
    const rest = await readRest(id, next);
    return rest && [...votes, ...rest];
  };
  return new DataLoader(
    async (ids) => {
      const pages = await readPages(ids, null);
      return Promise.all(ids.map((id, index) => readRest(id, pages[index])));
    },
    { maxBatchSize: BATCH, cache: false },
  );
}

interface PullName {
  owner: string;
  repo: string;
  number: number;
}

interface Thread {
  id: string;
  /** Its node id. */
  firstComment: string;
  isResolved: boolean;
  resolvedBy: string | undefined;
}

export async function listThreads(octokit: Octokit, pull: PullName): Promise<Thread[]> {
  const threads: Thread[] = [];
  let after: string | null = null;
  do {
    const data: unknown = await octokit.graphql(THREADS, { ...pull, after });
    const { nodes, pageInfo } = threadsSchema.parse(data).repository.pullRequest.reviewThreads;
    for (const { id, isResolved, resolvedBy, comments } of nodes) {
      const firstComment = comments.nodes[0]?.id ?? '';
      threads.push({ id, firstComment, isResolved, resolvedBy: isResolved ? resolvedBy?.login : undefined });
    }
    after = pageInfo.hasNextPage ? pageInfo.endCursor : null;
  } while (after);
  return threads;
}

/** GitHub allows this only with write access to a repository's contents. Without that it does nothing. */
export async function setThreadsResolved(
  octokit: Octokit,
  pull: PullName,
  commentNodeIds: readonly string[],
  resolved: boolean,
): Promise<void> {
  const name = resolved ? 'resolveReviewThread' : 'unresolveReviewThread';
  const mutation = `mutation($id: ID!) { done: ${name}(input: { threadId: $id }) { thread { id } } }`;
  for (const { id, isResolved, firstComment } of await listThreads(octokit, pull)) {
    if (isResolved === resolved || !commentNodeIds.includes(firstComment)) continue;
    const result = await octokit.graphql(mutation, { id }).catch(dataDespite('FORBIDDEN'));
    if (!z.object({ done: z.object({}) }).safeParse(result).success) return;
  }
}

/** For `catch`: an answer whose only errors are of this type still holds data. */
function dataDespite(type: string): (error: unknown) => unknown {
  const tolerable = z.object({ errors: z.array(z.object({ type: z.literal(type) })), data: z.unknown() });
  return (error) => {
    const answer = tolerable.safeParse(error);
    if (!answer.success) throw error;
    return answer.data.data;
  };
}

import type { Backend } from '../backend.js';
import type { Actor } from '../credentials.js';
import type { StandInPull } from '../pull.js';
import { timestamp } from '../records.js';
import type { Cost } from './cost.js';
import { issueCommentNode, pullNode, reviewCommentNode, threadNode, threadsOf } from './nodes.js';
import { TypedError } from './typed-error.js';

const MAX_IDS = 100;

interface ThreadInput {
  input: { threadId: string; clientMutationId?: string };
}

/** The fields of Query and Mutation. graphql reports an Error that is returned, even inside a list, in its place. */
export function rootFields({ site, quota }: Backend, viewer: Actor, cost: Cost): object {
  const pulls = site.repositories
    .filter((repository) => viewer.sees(repository))
    .flatMap((each) => each.pulls);
  const readable = (node: object): object => (viewer.may('pull_requests', 'read') ? node : forbidden());
  const node = (id: string): object => readable(findNode(viewer, pulls, id) ?? unknownId(id));

  function setResolved({ input }: ThreadInput, resolved: boolean): object {
    for (const pull of pulls) {
      const thread = threadsOf(pull).find(({ id }) => id === input.threadId);
      if (!thread) continue;
      if (!viewer.may('contents', 'write') || !viewer.may('pull_requests', 'write')) return forbidden();
      for (const comment of thread.comments) comment.resolved = resolved;
      thread.first.resolvedBy = resolved ? viewer.user : undefined;
      return { clientMutationId: input.clientMutationId ?? null, thread: threadNode(viewer, pull, thread) };
    }
    return unknownId(input.threadId);
  }

  return {
    node: ({ id }: { id: string }) => node(id),
    nodes: ({ ids }: { ids: string[] }) =>
      ids.length > MAX_IDS
        ? new TypedError(
            'ARGUMENT_LIMIT',
            `You may not provide more than ${MAX_IDS} node ids; you provided ${ids.length}.`,
          )
        : ids.map(node),
    repository: ({ owner, name }: { owner: string; name: string }) => {
      const repository = site.findRepository(`${owner}/${name}`);
      if (!repository || !viewer.sees(repository))
        return notFound(`a Repository with the name '${owner}/${name}'`);
      return {
        id: repository.nodeId,
        databaseId: repository.id,
        name: repository.name,
        nameWithOwner: repository.fullName,
        pullRequest: ({ number }: { number: number }) => {
          const pull = repository.pulls.find((each) => each.number === number);
          return pull
            ? readable(pullNode(viewer, pull))
            : notFound(`a PullRequest with the number of ${number}`);
        },
      };
    },
    viewer: { id: viewer.user.node_id, databaseId: viewer.user.id, login: viewer.user.login },
    rateLimit: () => {
      const { reset, ...allowance } = quota.allowance(viewer, 'graphql');
      return { ...allowance, cost: cost.points, nodeCount: cost.nodes, resetAt: timestamp(reset * 1000) };
    },
    resolveReviewThread: (input: ThreadInput) => setResolved(input, true),
    unresolveReviewThread: (input: ThreadInput) => setResolved(input, false),
  };
}

function findNode(viewer: Actor, pulls: StandInPull[], id: string): object | undefined {
  for (const pull of pulls) {
    if (pull.nodeId === id) return pullNode(viewer, pull);
    const reviewComment = pull.reviewComments.find(({ node_id }) => node_id === id);
    if (reviewComment) return reviewCommentNode(viewer, pull, reviewComment);
    const issueComment = pull.issueComments.find(({ node_id }) => node_id === id);
    if (issueComment) return issueCommentNode(viewer, issueComment);
    const thread = id.startsWith('PRRT_') && threadsOf(pull).find((each) => each.id === id);
    if (thread) return threadNode(viewer, pull, thread);
  }
  return undefined;
}

function forbidden(): TypedError {
  return new TypedError('FORBIDDEN', 'Resource not accessible by integration');
}

function notFound(what: string): TypedError {
  return new TypedError('NOT_FOUND', `Could not resolve to ${what}.`);
}

function unknownId(id: string): TypedError {
  return notFound(`a node with the global id of '${id}'`);
}

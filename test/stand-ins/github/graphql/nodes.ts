// Values for graphql's default resolver, which calls a function with the field's arguments.
import type { Actor } from '../credentials.js';
import { pageUrl } from '../payloads.js';
import type { StandInPull } from '../pull.js';
import {
  REACTION_NAMES,
  type IssueComment,
  type Reaction,
  type ReviewComment,
  type User,
} from '../records.js';
import { connection, type PageArguments } from './connection.js';

export interface Thread {
  id: string;
  first: ReviewComment;
  comments: ReviewComment[];
}

/** A thread outlives its first comment while it has replies. */
export function threadsOf(pull: StandInPull): Thread[] {
  const threads = new Map<string, Thread>();
  for (const comment of pull.reviewComments) {
    const id = `PRRT_${comment.in_reply_to_id ?? comment.id}`;
    const thread = threads.get(id) ?? { id, first: comment, comments: [] };
    thread.comments.push(comment);
    threads.set(id, thread);
  }
  return [...threads.values()];
}

export function pullNode(viewer: Actor, pull: StandInPull): object {
  const { repository } = pull;
  return {
    __typename: 'PullRequest',
    id: pull.nodeId,
    fullDatabaseId: String(pull.id),
    number: pull.number,
    title: pull.title,
    body: pull.body ?? '',
    url: pageUrl(pull),
    state: pull.merged ? 'MERGED' : pull.state.toUpperCase(),
    closed: pull.state === 'closed',
    merged: pull.merged,
    locked: pull.locked,
    isDraft: pull.draft,
    isCrossRepository: pull.fork !== false,
    headRefOid: pull.head,
    baseRefName: pull.base,
    baseRefOid: pull.baseSha,
    author: actorNode(pull.user),
    repository: {
      id: repository.nodeId,
      databaseId: repository.id,
      name: repository.name,
      nameWithOwner: repository.fullName,
    },
    comments: (page: PageArguments) =>
      connection(pull.issueComments, page, (each) => issueCommentNode(viewer, each)),
    reviewThreads: (page: PageArguments) =>
      connection(threadsOf(pull), page, (each) => threadNode(viewer, pull, each)),
  };
}

export function threadNode(viewer: Actor, pull: StandInPull, { id, first, comments }: Thread): object {
  return {
    __typename: 'PullRequestReviewThread',
    id,
    isResolved: first.resolved,
    resolvedBy: first.resolvedBy ? { login: first.resolvedBy.login } : null,
    viewerCanResolve: !first.resolved && viewer.may('contents', 'write'),
    path: first.path,
    line: first.line,
    comments: (page: PageArguments) =>
      connection(comments, page, (each) => reviewCommentNode(viewer, pull, each)),
  };
}

export function reviewCommentNode(viewer: Actor, pull: StandInPull, comment: ReviewComment): object {
  const parent = pull.reviewComments.find(({ id }) => id === comment.in_reply_to_id);
  return {
    ...issueCommentNode(viewer, comment),
    __typename: 'PullRequestReviewComment',
    url: `${pageUrl(pull)}#discussion_r${comment.id}`,
    path: comment.path,
    line: comment.line,
    startLine: comment.start_line,
    replyTo: () => (parent ? reviewCommentNode(viewer, pull, parent) : null),
    pullRequest: () => pullNode(viewer, pull),
  };
}

export function issueCommentNode(viewer: Actor, comment: IssueComment): object {
  const named = (name?: string | null): Reaction[] =>
    comment.reactions.filter(({ content }) => !name || REACTION_NAMES[content] === name);
  return {
    __typename: 'IssueComment',
    id: comment.node_id,
    databaseId: comment.id,
    fullDatabaseId: String(comment.id),
    body: comment.body,
    createdAt: comment.created_at,
    updatedAt: comment.updated_at,
    author: actorNode(comment.user),
    viewerDidAuthor: comment.user === viewer.user,
    reactions: (page: PageArguments & { content?: string | null }) =>
      connection(named(page.content), page, reactionNode),
    reactionGroups: () =>
      Object.values(REACTION_NAMES).map((content) => ({
        content,
        reactors: (page: PageArguments) => connection(named(content), page, ({ user }) => actorNode(user)),
      })),
  };
}

function reactionNode({ id, node_id, content, created_at, user }: Reaction): object {
  return {
    id: node_id,
    databaseId: id,
    content: REACTION_NAMES[content],
    createdAt: created_at,
    user: { id: user.node_id, databaseId: user.id, login: user.login },
  };
}

/** Unlike REST, GraphQL gives a bot's login without `[bot]`. */
function actorNode(user: User): object {
  return {
    __typename: user.type,
    id: user.node_id,
    databaseId: user.id,
    login: user.login.replace('[bot]', ''),
  };
}

import { z } from 'zod';
import { maskSecrets } from '../../analysis/secrets/mask.js';
import type { Dialect } from '../../domain/dialect.js';
import { hasStatus } from '../../domain/errors.js';
import type { RepositoryFacts } from '../../domain/repository.js';
import { plural } from '../../domain/text.js';
import type { PostedComment, VoteState } from '../../domain/tracking.js';
import type {
  CommentableLines,
  Conversation,
  GeneralComment,
  InlineComment,
  Reaction,
  ThreadComment,
  UserComment,
} from '../../pull/ports/conversation.js';
import type { RequestOptions } from '../../pull/ports/host.js';
import { couldConcernUs } from '../comment-filter.js';
import { readTimes } from '../comment-times.js';
import { catchStatus, noneOn } from '../http-status.js';
import type { GiteaClient } from './client.js';
import { createDialect } from './dialect.js';
import { readDiffLines } from './diff.js';
import { authorSchema, isPerson, timeSchema, type User } from './payloads.js';
import { getHead } from './pulls.js';
import { listLineComments, listReviews, type Review, sendReview } from './reviews.js';
import { addThreadNote, assignThreads, splitByLine, type ThreadedComment } from './threads.js';

export interface ConversationOptions extends RequestOptions {
  /** Only the service hears commands and writes statuses. */
  isService: boolean;
}

const VOTES = new Map<string, VoteState>([
  ['+1', 'accepted'],
  ['-1', 'false_positive'],
  ['confused', 'ignored'],
]);

const commentSchema = z.object({
  id: z.number(),
  user: authorSchema,
  body: z.string(),
  created_at: timeSchema,
  updated_at: timeSchema,
});
const reactionSchema = z.object({ user: authorSchema, content: z.string(), created_at: timeSchema });

export class GiteaConversation implements Conversation {
  readonly dialect: Dialect;
  /** Paths in the API. */
  private readonly at: string;
  private readonly pull: string;

  constructor(
    private readonly client: GiteaClient,
    { fullName, webUrl }: RepositoryFacts,
    private readonly number: number,
    private readonly options: ConversationOptions,
  ) {
    this.dialect = createDialect(webUrl, options.isService);
    this.at = `/repos/${fullName}`;
    this.pull = `${this.at}/pulls/${number}`;
  }

  getBotLogin(): Promise<string> {
    return this.client.getLogin();
  }

  async listGeneralComments(): Promise<{ id: string; body: string }[]> {
    const login = await this.getBotLogin();
    return (await this.listAllGeneralComments())
      .filter(({ by }) => by === login)
      .map(({ id, body }) => ({ id, body }));
  }

  /** Gitea has no bot accounts but that of its Actions, whose id is below a deleted account's. */
  async listAllGeneralComments(): Promise<GeneralComment[]> {
    const comments = await this.client.getAll(`${this.at}/issues/${this.number}/comments`, commentSchema);
    return comments.map(({ id, user, body }) => ({
      id: String(id),
      by: user.login,
      isBot: user.id < -1,
      body,
    }));
  }

  async addGeneralComment(body: string): Promise<string> {
    await this.options.beforeCreating?.();
    const created = await this.client.write('POST', `${this.at}/issues/${this.number}/comments`, { body });
    return String(commentSchema.parse(created).id);
  }

  async editGeneralComment(id: string, body: string): Promise<boolean> {
    const edit = this.client.write('PATCH', `${this.at}/issues/comments/${id}`, { body });
    return (await this.unlessDeleted(edit.then(() => true))) ?? false;
  }

  async listThreadComments(): Promise<ThreadComment[]> {
    const login = await this.getBotLogin();
    return (await this.readReviews()).comments.map(({ id, threadId, user, body }) => ({
      id,
      nodeId: String(id),
      threadId,
      by: user.login,
      isOurs: user.login === login,
      body,
    }));
  }

  async getCommentableLines(head: string): Promise<Map<string, CommentableLines> | undefined> {
    const diff = await this.client.getText(`${this.pull}.diff`);
    // The diff is that of whatever the head is now.
    return (await getHead(this.client, this.at, this.number)) === head ? readDiffLines(diff) : undefined;
  }

  /** A comment stands on one line, under which Gitea shows it, so a range gets its last. */
  async addInlineComments(head: string, comments: readonly InlineComment[]): Promise<unknown[]> {
    const placed = comments.map(({ file_path, line_end, side, body }) => ({
      path: file_path,
      body,
      new_position: side === 'head' ? line_end : 0,
      old_position: side === 'base' ? line_end : 0,
    }));
    const errors: unknown[] = [];
    for (const review of splitByLine(placed)) {
      const body = `${plural(review.length, 'finding')} on these lines. The summary comment has the whole review.`;
      const sending = sendReview(this.client, this.pull, this.options, {
        commit_id: head,
        body,
        comments: review,
      });
      errors.push(...(await catchStatus(sending, 422)));
    }
    return errors;
  }

  editInlineComment({ id }: PostedComment, body: string): Promise<boolean> {
    return this.editGeneralComment(id, body);
  }

  async replyInThread(threadId: number, body: string): Promise<void> {
    const first = (await this.readReviews()).comments.find(({ id }) => id === threadId);
    if (!first) return;
    const place = { path: first.path, new_position: first.position, old_position: first.original_position };
    await sendReview(this.client, this.pull, this.options, {
      comments: [{ ...place, body: addThreadNote(threadId, body) }],
    });
  }

  async listResolvers(comments: readonly PostedComment[]): Promise<(string | undefined)[]> {
    const shown = (await this.readReviews()).comments;
    return comments.map(({ id }) => {
      const resolver = shown.find((comment) => String(comment.id) === id)?.resolver;
      return resolver && isPerson(resolver) ? resolver.login : undefined;
    });
  }

  async listReactions(comments: readonly PostedComment[]): Promise<(Reaction[] | undefined)[]> {
    // With no service the token may be a person's, whose reactions count.
    const botLogin = this.options.isService ? await this.getBotLogin() : undefined;
    const lists: (Reaction[] | undefined)[] = [];
    for (const { id } of comments) {
      const path = `${this.at}/issues/comments/${id}/reactions`;
      const reactions = await this.unlessDeleted(this.client.getAll(path, reactionSchema));
      lists.push(
        reactions?.flatMap(({ user, content, created_at }) => {
          const state = VOTES.get(content);
          return state && isPerson(user) && user.login !== botLogin
            ? [{ by: user.login, at: created_at, state }]
            : [];
        }),
      );
    }
    return lists;
  }

  /** Gitea keeps one reaction of a kind for each account, so this can be repeated. */
  async react({ id }: UserComment, content: '+1' | 'eyes' | 'confused'): Promise<void> {
    await this.options.beforeCreating?.();
    await this.client
      .write('POST', `${this.at}/issues/comments/${id}/reactions`, { content })
      .catch(noneOn(404));
  }

  async listUserComments(): Promise<UserComment[]> {
    const login = await this.getBotLogin();
    const general = await this.client.getAll(`${this.at}/issues/${this.number}/comments`, commentSchema);
    const { reviews, comments } = await this.readReviews();
    const all: (Omit<UserComment, 'by'> & { user: User })[] = [
      ...general.map(({ id, user, body, ...times }) => ({ id, user, body, ...readTimes(times) })),
      ...reviews.flatMap(({ commentId, user, body, at }) =>
        commentId ? [{ id: commentId, user, body, at }] : [],
      ),
      ...comments.map(({ id, user, body, threadId, path, position, original_position, ...times }) => {
        const thread = { id: threadId, path, line: position || original_position };
        return { id, user, body, thread, ...readTimes(times) };
      }),
    ];
    return all
      .filter(({ user }) => isPerson(user) && user.login !== login)
      .filter(couldConcernUs)
      .sort((a, b) => a.id - b.id)
      .map(({ user, body, ...rest }) => ({ ...rest, by: user.login, body: maskSecrets(body) }));
  }

  /** An administrator of the site is also shown the reviews that people have not sent. */
  private async readReviews(): Promise<{ reviews: Review[]; comments: ThreadedComment[] }> {
    const reviews = (await listReviews(this.client, this.pull)).filter(({ isPending }) => !isPending);
    const comments = await listLineComments(this.client, this.pull, reviews);
    return { reviews, comments: assignThreads(comments, await this.getBotLogin()) };
  }

  /** Undefined for a comment that has been deleted. A repository that is closed to us answers 404 as well. */
  private async unlessDeleted<Value>(request: Promise<Value>): Promise<Value | undefined> {
    try {
      return await request;
    } catch (error) {
      if (!hasStatus(error, 404)) throw error;
      await getHead(this.client, this.at, this.number);
      return undefined;
    }
  }
}

import type { Octokit } from '@octokit/rest';
import type { Dialect } from '../../domain/dialect.js';
import { describeError, Refused } from '../../domain/errors.js';
import { plural } from '../../domain/text.js';
import type { PostedComment } from '../../domain/tracking.js';
import type {
  CommentableLines,
  Conversation,
  GeneralComment,
  InlineComment,
  Reaction,
  ThreadComment,
  UserComment,
} from '../../pull/ports/conversation.js';
import { asRefusal, catchStatus, noneOn } from '../http-status.js';
import { readCommentableLines } from '../patch.js';
import { createReactionLoader, listThreads, type ReactionLoader, setThreadsResolved } from './graphql.js';

/** Who we are to GitHub. */
export interface Account {
  /** The App, which hears commands and writes checks, and not a token in a CI job. */
  isApp: boolean;
  getToken(): Promise<string | undefined>;
  getLogin(): Promise<string>;
  /** A loader that is shared with other pull requests. */
  reactions?: ReactionLoader;
}

interface RepositoryAccess {
  octokit: Octokit;
  at: { owner: string; repo: string };
  webUrl: string;
  getHead(): Promise<string>;
}

const SIDES = { base: 'LEFT', head: 'RIGHT' } as const;

export class GitHubConversation implements Conversation {
  readonly dialect: Dialect;
  readonly announcesResolving = true;
  private readonly reactions: ReactionLoader;

  constructor(
    private readonly repository: RepositoryAccess,
    private readonly number: number,
    private readonly account: Account,
  ) {
    this.reactions = account.reactions ?? createReactionLoader(repository.octokit);
    this.dialect = {
      permalink: ({ file_path, line_start, line_end }, commit) => {
        const path = file_path.split('/').map(encodeURIComponent).join('/');
        // GitHub renders these files, and a rendered file has no lines to link to.
        const view = /\.(?:md|markdown|mdx|rst|adoc|csv|tsv)$/i.test(path) ? '?plain=1' : '';
        const lines = line_end > line_start ? `L${line_start}-L${line_end}` : `L${line_start}`;
        return `${repository.webUrl}/blob/${commit}/${path}${view}#${lines}`;
      },
      suggestionTag: () => 'suggestion',
      hearsCommands: account.isApp,
    };
  }

  getBotLogin(): Promise<string> {
    return this.account.getLogin();
  }

  async listGeneralComments(): Promise<{ id: string; body: string }[]> {
    const login = await this.getBotLogin();
    return (await this.listAllGeneralComments())
      .filter(({ by }) => by === login)
      .map(({ id, body }) => ({ id, body }));
  }

  async listAllGeneralComments(): Promise<GeneralComment[]> {
    const { octokit, at } = this.repository;
    const all = await octokit.paginate(octokit.issues.listComments, {
      ...at,
      issue_number: this.number,
      per_page: 100,
    });
    return all.map(({ id, user, body = '' }) => ({
      id: String(id),
      by: user?.login ?? 'ghost',
      isBot: user?.type === 'Bot',
      body,
    }));
  }

  async addGeneralComment(body: string): Promise<string> {
    const { octokit, at } = this.repository;
    const { data } = await octokit.issues
      .createComment({ ...at, issue_number: this.number, body })
      .catch(asRefusal);
    return String(data.id);
  }

  async editGeneralComment(id: string, body: string): Promise<boolean> {
    const { octokit, at } = this.repository;
    const edit = octokit.issues.updateComment({ ...at, comment_id: Number(id), body });
    return (await edit.catch(noneOn(404)).catch(asRefusal)) !== undefined;
  }

  async listThreadComments(): Promise<ThreadComment[]> {
    const login = await this.getBotLogin();
    const { octokit, at } = this.repository;
    const all = await octokit.paginate(octokit.pulls.listReviewComments, {
      ...at,
      pull_number: this.number,
      per_page: 100,
    });
    return all.map(({ id, node_id, in_reply_to_id, user, body }) => {
      const by = user?.login ?? 'ghost';
      return {
        id,
        nodeId: node_id,
        threadId: in_reply_to_id ?? id,
        by,
        isOurs: by === login,
        body,
      };
    });
  }

  async getCommentableLines(
    head: string,
    paths: readonly string[],
  ): Promise<Map<string, CommentableLines> | undefined> {
    const { octokit, at } = this.repository;
    const wanted = new Set(paths);
    const lines = new Map<string, CommentableLines>();
    const pages = octokit.paginate.iterator(octokit.pulls.listFiles, {
      ...at,
      pull_number: this.number,
      per_page: 100,
    });
    for await (const { data } of pages) {
      for (const { filename, patch } of data) {
        if (wanted.delete(filename) && patch) lines.set(filename, readCommentableLines(patch));
      }
      if (wanted.size === 0) break;
    }
    // The files are those of whatever the head is now.
    return (await this.repository.getHead()) === head ? lines : undefined;
  }

  async addInlineComments(head: string, comments: readonly InlineComment[]): Promise<unknown[]> {
    const { octokit, at } = this.repository;
    const review = octokit.pulls.createReview({
      ...at,
      pull_number: this.number,
      commit_id: head,
      event: 'COMMENT',
      body: `${plural(comments.length, 'finding')} on these lines. The summary comment has the whole review.`,
      comments: comments.map(({ file_path, line_start, line_end, side, body }) => ({
        path: file_path,
        line: line_end,
        side: SIDES[side],
        ...(line_end > line_start && { start_line: line_start, start_side: SIDES[side] }),
        body,
      })),
    });
    return catchStatus(review, 422);
  }

  async editInlineComment({ id }: PostedComment, body: string): Promise<boolean> {
    const { octokit, at } = this.repository;
    const edit = octokit.pulls.updateReviewComment({ ...at, comment_id: Number(id), body });
    return (await edit.catch(noneOn(404)).catch(asRefusal)) !== undefined;
  }

  async replyInThread(threadId: number, body: string): Promise<void> {
    const { octokit, at } = this.repository;
    const reply = octokit.pulls.createReplyForReviewComment({
      ...at,
      pull_number: this.number,
      comment_id: threadId,
      body,
    });
    // A pending review of the same account blocks replies too.
    const [cause] = await catchStatus(reply.catch(noneOn(404)), 422);
    if (cause) throw new Refused(describeError(cause), { cause });
  }

  /** GitHub keeps one reaction of a kind for each account, so this can be repeated. */
  async react({ id, thread, isReview }: UserComment, content: '+1' | 'eyes' | 'confused'): Promise<void> {
    if (isReview) return;
    const { octokit, at } = this.repository;
    const { createForPullRequestReviewComment, createForIssueComment } = octokit.reactions;
    const create = thread ? createForPullRequestReviewComment : createForIssueComment;
    await create({ ...at, comment_id: id, content })
      .catch(noneOn(404))
      .catch(asRefusal);
  }

  setResolved(comments: readonly PostedComment[], resolved: boolean): Promise<void> {
    const { octokit, at } = this.repository;
    return setThreadsResolved(
      octokit,
      { ...at, number: this.number },
      comments.map(({ nodeId }) => nodeId),
      resolved,
    );
  }

  async listResolvers(comments: readonly PostedComment[]): Promise<(string | undefined)[]> {
    const { octokit, at } = this.repository;
    const threads = await listThreads(octokit, { ...at, number: this.number });
    return comments.map(({ nodeId }) => {
      const login = threads.find(({ firstComment }) => firstComment === nodeId)?.resolvedBy;
      return login?.endsWith('[bot]') ? undefined : login;
    });
  }

  listReactions(comments: readonly PostedComment[]): Promise<(Reaction[] | undefined)[]> {
    return Promise.all(comments.map(({ nodeId }) => this.reactions.load(nodeId)));
  }
}

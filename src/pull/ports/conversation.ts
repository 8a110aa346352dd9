import type { Dialect } from '../../domain/dialect.js';
import type { Place, Side } from '../../domain/finding.js';
import type { VoteState, PostedComment } from '../../domain/tracking.js';

/** The comments of one pull request. */
export interface Conversation {
  readonly dialect: Dialect;
  /** The account that we write as. */
  getBotLogin(): Promise<string>;

  /** Our comments that stand on no line, oldest first. */
  listGeneralComments(): Promise<{ id: string; body: string }[]>;
  /** The same of everyone, for a reader who is not the bot. */
  listAllGeneralComments(): Promise<GeneralComment[]>;
  addGeneralComment(body: string): Promise<string>;
  /** False when the comment has been deleted. */
  editGeneralComment(id: string, body: string): Promise<boolean>;

  /** Everyone's comments on lines, oldest first. */
  listThreadComments(): Promise<ThreadComment[]>;
  /** For at least these paths; undefined when `head` is no longer the pull request's head. */
  getCommentableLines(
    head: string,
    paths: readonly string[],
  ): Promise<ReadonlyMap<string, CommentableLines> | undefined>;
  /** Comments that the host refuses to place are left out. It gives the errors that say why. */
  addInlineComments(head: string, comments: readonly InlineComment[]): Promise<unknown[]>;
  /** False when the comment has been deleted. */
  editInlineComment(comment: PostedComment, body: string): Promise<boolean>;
  /** Does nothing when the thread has been deleted. */
  replyInThread(threadId: number, body: string): Promise<void>;
  /** It does nothing where we lack the permission. Without it, a fixed finding's comment only says so. */
  setResolved?(comments: readonly PostedComment[], resolved: boolean): Promise<void>;
  /** Who resolved each comment's thread, in order; undefined for one that is open, gone, or resolved by a bot. */
  listResolvers(comments: readonly PostedComment[]): Promise<(string | undefined)[]>;
  /** Resolving a thread sends a webhook. Without it, threads are polled together with the reactions. */
  readonly announcesResolving?: true;

  /** People's reactions to each comment, in order; undefined for a comment that has been deleted. */
  listReactions(comments: readonly PostedComment[]): Promise<(Reaction[] | undefined)[]>;
  /** It can be repeated. */
  react(comment: UserComment, emoji: '+1' | 'eyes' | 'confused'): Promise<void>;

  /**
   * People's comments, on lines or not, oldest first. A host that has it is read after each of its webhooks, so
   * a lost one loses no command. Without it, each comment must arrive as an event.
   */
  listUserComments?(): Promise<UserComment[]>;
}

export interface GeneralComment {
  id: string;
  by: string;
  /** The host says that the account is no person's. */
  isBot: boolean;
  body: string;
}

export interface ThreadComment {
  id: number;
  /** What the host's other API calls it, or its thread. */
  nodeId: string;
  /** The id of the first comment of its thread, which may be this one. */
  threadId: number;
  by: string;
  isOurs: boolean;
  body: string;
}

/** What a person wrote. Queued jobs hold it in this form. */
export interface UserComment {
  id: number;
  by: string;
  at: string;
  /** With its credentials masked. */
  body: string;
  /** It changed before we read it. Others can edit a comment, so the words may not be those of `by`. */
  isEdited?: boolean;
  /** It is the text of a review, which has an id of another kind than a comment and takes no reaction. */
  isReview?: boolean;
  /** For a comment on a line: its thread's first comment, which may be this one. */
  thread?: { id: number; path: string; line?: number };
}

export interface InlineComment extends Place {
  side: Side;
  body: string;
}

/** The lines of a file that a host lets a comment stand on: one range for each hunk that it shows. */
export type CommentableLines = Record<Side, { first: number; last: number }[]>;

export interface Reaction {
  by: string;
  at: string;
  state: VoteState;
}

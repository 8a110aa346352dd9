import { z } from 'zod';
import type { Dialect } from '../../domain/dialect.js';
import { Refused } from '../../domain/errors.js';
import type { VoteState, PostedComment } from '../../domain/tracking.js';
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
import { FULL_PAGES } from './client.js';
import { gitLabDialect, withoutQuickActions } from './dialect.js';
import { GitLabError, noneIfMissing } from './errors.js';
import { type Note, pickUserComments, readNotes } from './notes.js';
import { identified } from './payloads.js';
import { type DiffRefs, type FileDiff, fileDiffSchema, findPosition } from './position.js';
import type { ProjectAccess } from './project-access.js';

/** GitLab answers 500 to a larger page of diffs. */
const DIFF_PAGES = { perPage: 30 };

const MEANINGS: ReadonlyMap<string, VoteState> = new Map([
  ['thumbsdown', 'false_positive'],
  ['thumbsup', 'accepted'],
  ['confused', 'ignored'],
]);

const awardsSchema = z.array(
  z.object({ name: z.string(), created_at: z.string(), user: z.object({ username: z.string() }) }),
);

const EMOJI = { '+1': 'thumbsup', eyes: 'eyes', confused: 'confused' } as const;

/** A comment's `id` is its note's, and its `nodeId` its thread's. */
export class GitLabConversation implements Conversation {
  readonly dialect: Dialect;
  /** The diff from which `getCommentableLines` last answered. */
  private shown?: { refs: DiffRefs; files: ReadonlyMap<string, FileDiff> };

  constructor(
    private readonly project: ProjectAccess,
    private readonly number: number,
  ) {
    this.dialect = gitLabDialect(project.facts.webUrl, project.isServed);
  }

  async getBotLogin(): Promise<string> {
    return (await this.project.accounts.getOwn()).username;
  }

  async listGeneralComments(): Promise<{ id: string; body: string }[]> {
    const own = await this.project.accounts.getOwn();
    return (await this.listNotes())
      .filter(({ thread, author }) => !thread && author?.id === own.id)
      .map(({ id, body }) => ({ id: String(id), body }));
  }

  async listAllGeneralComments(): Promise<GeneralComment[]> {
    const comments: GeneralComment[] = [];
    for (const { id, thread, author, body } of await this.listNotes()) {
      if (thread || !author) continue;
      const isBot = await this.project.accounts.isBotAccount(author);
      comments.push({ id: String(id), by: author.username, isBot, body });
    }
    return comments;
  }

  async addGeneralComment(body: string): Promise<string> {
    const { gitlab, id } = this.project;
    const note = gitlab.MergeRequestNotes.create(id, this.number, withoutQuickActions(body));
    return String(identified.parse(await note.catch(asRefusal)).id);
  }

  async editGeneralComment(noteId: string, body: string): Promise<boolean> {
    try {
      return await this.editNote(noteId, body);
    } catch (error) {
      // A new project access token is a new account, which must leave the old one's summary and write its own.
      if (error instanceof Refused && !(await this.listGeneralComments()).some(({ id }) => id === noteId))
        return false;
      throw error;
    }
  }

  async listThreadComments(): Promise<ThreadComment[]> {
    const own = await this.project.accounts.getOwn();
    return (await this.listNotes()).flatMap(({ id, discussionId, thread, author, body }) => {
      const writer = { by: author?.username ?? 'ghost', isOurs: author?.id === own.id };
      return thread ? { id, nodeId: discussionId, threadId: thread.id, ...writer, body } : [];
    });
  }

  async listUserComments(): Promise<UserComment[]> {
    return pickUserComments(await this.listNotes(), this.project.accounts);
  }

  async getCommentableLines(
    head: string,
    paths: readonly string[],
  ): Promise<Map<string, CommentableLines> | undefined> {
    const { gitlab, id } = this.project;
    // The diffs name no commit, so they are the head's only if GitLab says so both before and after.
    if (!(await this.getDiffRefs(head))) return undefined;
    const all = z
      .array(fileDiffSchema)
      .parse(await gitlab.MergeRequests.allDiffs(id, this.number, DIFF_PAGES));
    const refs = await this.getDiffRefs(head);
    if (!refs) return undefined;
    const wanted = all.filter(({ new_path }) => paths.includes(new_path));
    this.shown = { refs, files: new Map(wanted.map((file) => [file.new_path, file])) };
    return new Map(wanted.map(({ new_path, diff }) => [new_path, readCommentableLines(diff)]));
  }

  async addInlineComments(head: string, comments: readonly InlineComment[]): Promise<unknown[]> {
    const { gitlab, id } = this.project;
    const { shown } = this;
    if (shown?.refs.head_sha !== head) throw new Error('Ask for the commentable lines of this commit first.');
    const errors: unknown[] = [];
    for (const { file_path, side, line_end, body } of comments) {
      const file = shown.files.get(file_path);
      const position = file && findPosition(file, shown.refs, side, line_end);
      if (!position) continue;
      // The client's own `create` flattens a position into a form, and cuts a path short at an `&`.
      const posting = gitlab.MergeRequestDiscussions.requester.post(
        `${id}/merge_requests/${this.number}/discussions`,
        {
          body: { body: withoutQuickActions(body), position },
        },
      );
      errors.push(...(await catchStatus(posting, 400)));
    }
    return errors;
  }

  editInlineComment({ id }: PostedComment, body: string): Promise<boolean> {
    return this.editNote(id, body);
  }

  /** A Reporter may not, and then the comment alone says that its finding is fixed. */
  async setResolved(comments: readonly PostedComment[], resolved: boolean): Promise<void> {
    const { gitlab, id } = this.project;
    for (const { nodeId } of comments)
      await gitlab.MergeRequestDiscussions.resolve(id, this.number, nodeId, resolved).catch(noneOn(403, 404));
  }

  async listResolvers(comments: readonly PostedComment[]): Promise<(string | undefined)[]> {
    const notes = await this.listNotes();
    const resolvers = [];
    for (const { id } of comments) {
      const user = notes.find((note) => String(note.id) === id && note.resolved)?.resolved_by;
      resolvers.push(user && !(await this.project.accounts.isBot(user)) ? user.username : undefined);
    }
    return resolvers;
  }

  async listReactions(comments: readonly PostedComment[]): Promise<(Reaction[] | undefined)[]> {
    const reactions = [];
    for (const { id } of comments)
      reactions.push(await this.listNoteReactions(Number(id)).catch(noneIfMissing));
    return reactions;
  }

  async replyInThread(threadId: number, body: string): Promise<void> {
    const { gitlab, id } = this.project;
    const thread = (await this.listThreadComments()).find((note) => note.id === threadId);
    if (!thread) return;
    await gitlab.MergeRequestDiscussions.addNote(id, this.number, thread.nodeId, withoutQuickActions(body))
      .catch(noneIfMissing)
      .catch(asRefusal);
  }

  /** GitLab answers 404 to an emoji that we have already given. */
  async react(comment: UserComment, emoji: keyof typeof EMOJI): Promise<void> {
    const { gitlab, id } = this.project;
    await gitlab.MergeRequestNoteAwardEmojis.award(id, this.number, comment.id, EMOJI[emoji])
      .catch(noneIfMissing)
      .catch(asRefusal);
  }

  private async listNoteReactions(noteId: number): Promise<Reaction[]> {
    const { gitlab, id } = this.project;
    const awards = await gitlab.MergeRequestNoteAwardEmojis.all(id, this.number, noteId, FULL_PAGES);
    return awardsSchema.parse(awards).flatMap(({ name, created_at, user }) => {
      const state = MEANINGS.get(name.replace(/_tone\d$/, ''));
      return state ? [{ by: user.username, at: created_at, state }] : [];
    });
  }

  private async editNote(noteId: string, body: string): Promise<boolean> {
    const { gitlab, id } = this.project;
    const fields = { body: withoutQuickActions(body) };
    const edit = gitlab.MergeRequestNotes.edit(id, this.number, Number(noteId), fields);
    return (await edit.catch(noneIfMissing).catch(asRefusal)) !== undefined;
  }

  /** Undefined for a head that was overtaken. While they lag it fails as a busy server does, to be asked again. */
  private async getDiffRefs(head: string): Promise<DiffRefs | undefined> {
    const { sha, diff_refs } = await this.project.getMergeRequest(this.number);
    if (sha !== head) return undefined;
    if (diff_refs?.head_sha === head) return diff_refs;
    throw new GitLabError("the merge request's diff is not yet that of its last push", 503);
  }

  private async listNotes(): Promise<Note[]> {
    const { gitlab, id } = this.project;
    return readNotes(await gitlab.MergeRequestDiscussions.all(id, this.number, FULL_PAGES));
  }
}

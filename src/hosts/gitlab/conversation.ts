import { z } from 'zod';
import type { Dialect } from '../../domain/dialect.js';
import type { VoteState, PostedComment } from '../../domain/tracking.js';
import type {
  CommentableLines,
  Conversation,
  InlineComment,
  Reaction,
  ThreadComment,
  UserComment,
} from '../../pull/ports/conversation.js';
import { asRefusal, noneOn } from '../http-status.js';
import { readCommentableLines } from '../patch.js';
import type { GitLabClient } from './client.js';
import { gitLabDialect, withoutQuickActions } from './dialect.js';
import { type DiffRefs, type FileDiff, fileDiffSchema, findPosition } from './position.js';

const FULL_PAGES = { perPage: 100 };

const MEANINGS: ReadonlyMap<string, VoteState> = new Map([
  ['thumbsdown', 'false_positive'],
  ['thumbsup', 'accepted'],
  ['confused', 'ignored'],
]);

const identified = z.object({ id: z.number() });
const userSchema = identified.extend({ username: z.string() });
const noteSchema = identified.extend({
  body: z.string(),
  author: userSchema.nullable(),
  system: z.boolean(),
  type: z.string().nullable(),
});
const threadsSchema = z.array(z.object({ id: z.string(), notes: z.array(noteSchema) }));
const awardsSchema = z.array(
  z.object({ name: z.string(), created_at: z.string(), user: z.object({ username: z.string() }) }),
);

const EMOJI = { '+1': 'thumbsup', eyes: 'eyes', confused: 'confused' } as const;

interface ProjectAccess {
  gitlab: GitLabClient;
  id: number;
  webUrl: string;
  getDiffRefs(): Promise<DiffRefs | undefined>;
}

/** A comment's `id` is its note's, and its `nodeId` its thread's. */
export class GitLabConversation implements Conversation {
  readonly dialect: Dialect;
  /** The diff from which `getCommentableLines` last answered. */
  private shown?: { refs: DiffRefs; files: ReadonlyMap<string, FileDiff> };
  private login?: string;

  constructor(
    private readonly project: ProjectAccess,
    private readonly number: number,
  ) {
    this.dialect = gitLabDialect(project.webUrl);
  }

  async getBotLogin(): Promise<string> {
    return (this.login ??= userSchema.parse(await this.project.gitlab.Users.showCurrentUser()).username);
  }

  async listGeneralComments(): Promise<{ id: string; body: string }[]> {
    return (await this.listNotes(false))
      .filter(({ isOurs }) => isOurs)
      .map(({ id, body }) => ({ id: String(id), body }));
  }

  async addGeneralComment(body: string): Promise<string> {
    const { gitlab, id } = this.project;
    const note = gitlab.MergeRequestNotes.create(id, this.number, withoutQuickActions(body));
    return String(identified.parse(await note.catch(asRefusal)).id);
  }

  async editGeneralComment(noteId: string, body: string): Promise<boolean> {
    const { gitlab, id } = this.project;
    const fields = { body: withoutQuickActions(body) };
    const edit = gitlab.MergeRequestNotes.edit(id, this.number, Number(noteId), fields);
    return (await edit.catch(noneOn(404)).catch(asRefusal)) !== undefined;
  }

  listThreadComments(): Promise<ThreadComment[]> {
    return this.listNotes(true);
  }

  async getCommentableLines(
    head: string,
    paths: readonly string[],
  ): Promise<Map<string, CommentableLines> | undefined> {
    const { gitlab, id } = this.project;
    const all = z
      .array(fileDiffSchema)
      .parse(await gitlab.MergeRequests.allDiffs(id, this.number, FULL_PAGES));
    // The diffs are those of whatever the head is now.
    const refs = await this.project.getDiffRefs();
    if (refs?.head_sha !== head) return undefined;
    const wanted = all.filter(({ new_path }) => paths.includes(new_path));
    this.shown = { refs, files: new Map(wanted.map((file) => [file.new_path, file])) };
    return new Map(wanted.map(({ new_path, diff }) => [new_path, readCommentableLines(diff)]));
  }

  async addInlineComments(head: string, comments: readonly InlineComment[]): Promise<void> {
    const { gitlab, id } = this.project;
    const { shown } = this;
    if (shown?.refs.head_sha !== head) throw new Error('Ask for the commentable lines of this commit first.');
    for (const { file_path, side, line_end, body } of comments) {
      const file = shown.files.get(file_path);
      const position = file && findPosition(file, shown.refs, side, line_end);
      if (!position) continue;
      // The client's own `create` flattens a position into a form, and cuts a path short at an `&`.
      await gitlab.MergeRequestDiscussions.requester
        .post(`${id}/merge_requests/${this.number}/discussions`, {
          body: { body: withoutQuickActions(body), position },
        })
        .catch(noneOn(400))
        .catch(asRefusal);
    }
  }

  editInlineComment({ id }: PostedComment, body: string): Promise<boolean> {
    return this.editGeneralComment(id, body);
  }

  async setResolved(comments: readonly PostedComment[], resolved: boolean): Promise<void> {
    const { gitlab, id } = this.project;
    for (const { nodeId } of comments)
      await gitlab.MergeRequestDiscussions.resolve(id, this.number, nodeId, resolved).catch(noneOn(403, 404));
  }

  async listReactions(comments: readonly PostedComment[]): Promise<(Reaction[] | undefined)[]> {
    const reactions = [];
    for (const { id } of comments) reactions.push(await this.reactionsToNote(Number(id)).catch(noneOn(404)));
    return reactions;
  }

  async replyInThread(threadId: number, body: string): Promise<void> {
    const { gitlab, id } = this.project;
    const thread = (await this.listThreadComments()).find((note) => note.id === threadId);
    if (!thread) return;
    await gitlab.MergeRequestDiscussions.addNote(id, this.number, thread.nodeId, withoutQuickActions(body))
      .catch(noneOn(404))
      .catch(asRefusal);
  }

  /** GitLab answers 404 to an emoji that we have already given. */
  async react(comment: UserComment, emoji: keyof typeof EMOJI): Promise<void> {
    const { gitlab, id } = this.project;
    await gitlab.MergeRequestNoteAwardEmojis.award(id, this.number, comment.id, EMOJI[emoji])
      .catch(noneOn(404))
      .catch(asRefusal);
  }

  private async reactionsToNote(noteId: number): Promise<Reaction[]> {
    const { gitlab, id } = this.project;
    const awards = await gitlab.MergeRequestNoteAwardEmojis.all(id, this.number, noteId, FULL_PAGES);
    return awardsSchema.parse(awards).flatMap(({ name, created_at, user }) => {
      const state = MEANINGS.get(name.replace(/_tone\d$/, ''));
      return state ? [{ by: user.username, at: created_at, state }] : [];
    });
  }

  private async listNotes(onLines: boolean): Promise<ThreadComment[]> {
    const { gitlab, id } = this.project;
    const login = await this.getBotLogin();
    const threads = threadsSchema.parse(
      await gitlab.MergeRequestDiscussions.all(id, this.number, FULL_PAGES),
    );
    return threads.flatMap(({ id: nodeId, notes }) => {
      const [first] = notes;
      if (!first || (first.type === 'DiffNote') !== onLines) return [];
      return notes
        .filter(({ system }) => !system)
        .map(({ id: noteId, author, body }) => {
          const by = author?.username ?? 'ghost';
          return { id: noteId, nodeId, threadId: first.id, by, isOurs: by === login, body };
        });
    });
  }
}

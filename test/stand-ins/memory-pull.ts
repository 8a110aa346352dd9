import { diffArrays } from 'diff';
import { maskSecrets } from '../../src/analysis/secrets/mask.js';
import type { Edit } from '../../src/domain/change.js';
import { digest } from '../../src/domain/digest.js';
import type { FileChange } from '../../src/domain/file-change.js';
import type { VoteState } from '../../src/domain/tracking.js';
import { couldConcernUs } from '../../src/hosts/comment-filter.js';
import type {
  CommentableLines,
  Conversation,
  InlineComment,
  Reaction,
  UserComment,
} from '../../src/pull/ports/conversation.js';
import type { PullRequest, RequestOptions } from '../../src/pull/ports/host.js';
import type { MemoryHost } from './memory-host.js';

export const BOT = 'diffjury';
const CONTEXT_LINES = 3;

export type Files = Record<string, string>;

export interface MemoryComment extends UserComment {
  place?: Omit<InlineComment, 'body'>;
  resolved: boolean;
  resolvedBy?: string;
  reactions: Reaction[];
  /** The bot's own reactions. */
  emoji: string[];
}

/** A pull request of a `MemoryHost`, with what people can do to it. */
export class MemoryPull {
  comments: MemoryComment[] = [];
  files: Files;
  updatedAt = Date.now();

  constructor(
    private readonly host: MemoryHost,
    readonly facts: PullRequest,
    readonly base: { sha: string | undefined; files: Files },
  ) {
    this.files = base.files;
  }

  /** The first comment of each thread. */
  get threads(): MemoryComment[] {
    return this.comments.filter(({ id, thread }) => thread?.id === id);
  }

  update(fields: Partial<PullRequest> = {}): void {
    Object.assign(this.facts, fields, { revision: String(this.host.takeId()) });
    this.updatedAt = Date.now();
  }

  push(files: Files): string {
    this.files = { ...this.files, ...files };
    this.update({ head: digest([this.facts.head, files], 40) });
    return this.facts.head;
  }

  comment(by: string, body: string, threadId?: number): MemoryComment {
    const comment: MemoryComment = {
      id: this.host.takeId(),
      by,
      at: this.host.readClock(),
      body,
      thread: this.find(threadId)?.thread,
      resolved: false,
      reactions: [],
      emoji: [],
    };
    this.comments.push(comment);
    this.update();
    return comment;
  }

  react(id: number, by: string, state: VoteState): void {
    this.find(id)?.reactions.push({ by, state, at: this.host.readClock() });
  }

  unreact(id: number, by: string): void {
    const comment = this.find(id);
    if (comment) comment.reactions = comment.reactions.filter((reaction) => reaction.by !== by);
  }

  /** With nobody named, it is opened again. */
  resolve(id: number, by?: string): void {
    Object.assign(this.find(id) ?? {}, { resolved: by !== undefined, resolvedBy: by });
  }

  deleteComment(id: number): void {
    this.comments = this.comments.filter((comment) => comment.id !== id);
  }

  find(id: number | string | undefined): MemoryComment | undefined {
    return this.comments.find((comment) => comment.id === Number(id));
  }

  listChanges(): FileChange[] {
    return Object.entries(this.files)
      .filter(([path, text]) => text !== this.base.files[path])
      .map(([path, text]) => {
        const [base, head] = [splitLines(this.base.files[path]), splitLines(text)];
        return {
          path,
          basePath: path,
          status: path in this.base.files ? 'modified' : 'added',
          kind: 'code',
          base: { lines: base, secrets: [] },
          head: { lines: head, secrets: [] },
          edits: findEdits(base, head),
        };
      });
  }

  openConversation({ beforeCreating }: RequestOptions): Conversation {
    const { host } = this;
    const serveCreating: MemoryHost['serve'] =
      (operation, work) =>
      async (...args) => {
        await beforeCreating?.();
        return host.serve(operation, work)(...args);
      };
    const edit = (id: string, body: string): boolean => {
      const comment = this.find(id);
      if (comment) comment.body = body;
      return comment !== undefined;
    };
    const conversation: Conversation = {
      dialect: {
        permalink: ({ file_path, line_start }, commit) =>
          `${host.facts.webUrl}/blob/${commit}/${file_path}#L${line_start}`,
        hearsCommands: true,
      },
      getBotLogin: () => Promise.resolve(BOT),
      listGeneralComments: host.serve('listGeneralComments', () =>
        this.comments
          .filter(({ by, thread }) => by === BOT && !thread)
          .map(({ id, body }) => ({ id: String(id), body })),
      ),
      listAllGeneralComments: host.serve('listAllGeneralComments', () =>
        this.comments.flatMap(({ id, by, body, thread }) =>
          thread ? [] : { id: String(id), by, isBot: by === BOT, body },
        ),
      ),
      addGeneralComment: serveCreating('addGeneralComment', (body) => String(this.comment(BOT, body).id)),
      editGeneralComment: host.serve('editGeneralComment', edit),
      listThreadComments: host.serve('listThreadComments', () =>
        this.comments.flatMap(({ id, by, body, thread }) =>
          thread ? { id, nodeId: `node-${id}`, threadId: thread.id, by, isOurs: by === BOT, body } : [],
        ),
      ),
      getCommentableLines: host.serve('getCommentableLines', (head) =>
        head === this.facts.head
          ? new Map(this.listChanges().map((file) => [file.path, findCommentableLines(file)]))
          : undefined,
      ),
      addInlineComments: serveCreating('addInlineComments', (_head, comments) => {
        for (const { body, ...place } of comments) {
          if (!this.listChanges().some(({ path }) => path === place.file_path)) continue;
          const comment = this.comment(BOT, body);
          comment.place = place;
          comment.thread = { id: comment.id, path: place.file_path, line: place.line_end };
        }
        return [];
      }),
      editInlineComment: host.serve('editInlineComment', ({ id }, body) => edit(id, body)),
      replyInThread: serveCreating('replyInThread', (threadId, body) => {
        if (this.find(threadId)) this.comment(BOT, body, threadId);
      }),
      listReactions: host.serve('listReactions', (comments) =>
        comments.map(({ id }) => this.find(id)?.reactions.slice()),
      ),
      listResolvers: host.serve('listResolvers', (comments) =>
        comments.map(({ id }) => this.find(id)?.resolvedBy),
      ),
      react: serveCreating('react', ({ id }, emoji) => {
        const comment = this.find(id);
        if (comment && !comment.emoji.includes(emoji)) comment.emoji.push(emoji);
      }),
    };
    if (host.has('setResolved'))
      conversation.setResolved = host.serve('setResolved', (comments, resolved) => {
        for (const { id } of comments)
          Object.assign(this.find(id) ?? {}, { resolved }, !resolved && { resolvedBy: undefined });
      });
    if (host.has('listUserComments'))
      conversation.listUserComments = host.serve('listUserComments', () =>
        this.comments
          .filter(({ by }) => by !== BOT)
          .filter(couldConcernUs)
          .map(({ id, by, at, body, thread, isEdited }) => ({
            id,
            by,
            at,
            body: maskSecrets(body),
            thread,
            isEdited,
          })),
      );
    return conversation;
  }
}

function splitLines(text = ''): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

function findEdits(base: string[], head: string[]): Edit[] {
  const edits: Edit[] = [];
  const at = { base: 0, head: 0 };
  let edit: Edit | undefined;
  for (const { added, removed, count } of diffArrays(base, head)) {
    if (added || removed) {
      if (!edit)
        edits.push((edit = { base: { offset: at.base, count: 0 }, head: { offset: at.head, count: 0 } }));
      edit[added ? 'head' : 'base'].count += count;
    } else edit = undefined;
    if (!added) at.base += count;
    if (!removed) at.head += count;
  }
  return edits;
}

function findCommentableLines(file: FileChange): CommentableLines {
  const listRanges = (side: 'base' | 'head'): CommentableLines['head'] =>
    file.edits
      .map(({ [side]: { offset, count } }) => ({
        first: Math.max(1, offset + 1 - CONTEXT_LINES),
        last: Math.min(file[side].lines.length, offset + count + CONTEXT_LINES),
      }))
      .filter(({ first, last }) => first <= last);
  return { base: listRanges('base'), head: listRanges('head') };
}

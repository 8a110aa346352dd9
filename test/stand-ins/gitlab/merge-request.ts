import { createHash } from 'node:crypto';
import { type ChangedFile, locate } from '../github/diff.js';
import type { Files } from '../repository.js';
import type { CommitStatus, Pipeline } from './pipeline.js';
import type { StandInProject } from './project.js';
import { type Action, buildNoteEvent, buildRequestEvent, type GitLabEvent } from './webhooks.js';

const TOUCH_INTERVAL_MS = 60_000;

export interface MergeRequestOptions {
  files: Files;
  title?: string;
  description?: string;
  author?: string;
  draft?: boolean;
  /** The fork that it comes from. */
  source?: StandInProject;
}

export interface DiffRefs {
  base_sha: string;
  start_sha: string;
  head_sha: string;
}

export interface Position extends DiffRefs {
  old_path: string;
  new_path: string;
  old_line?: number;
  new_line?: number;
}

export interface Note {
  id: number;
  threadId: string;
  author: string;
  body: string;
  created_at: string;
  system: boolean;
  internal: boolean;
  /** A reply has that of its thread. */
  position?: Position;
  resolved: boolean;
  resolvedBy?: string;
  awards: { name: string; username: string; created_at: string }[];
}

/** A merge request into `main`. Its head exists only as `refs/merge-requests/N/head`. */
export class StandInMergeRequest {
  notes: Note[] = [];
  /** The lines of notes that GitLab would have run as commands. */
  readonly quickActions: string[] = [];
  state: 'opened' | 'closed' | 'merged' = 'opened';
  draft: boolean;
  labels: string[] = [];
  targetBranch = 'main';
  updatedAt = Date.now();
  diffRefs: DiffRefs = { base_sha: '', start_sha: '', head_sha: '' };
  /** While it is set, GitLab has not caught up with the last push, and shows this diff. Null is none at all. */
  laggingRefs: DiffRefs | null | undefined;
  readonly source: StandInProject;
  readonly sourceBranch: string;
  private readonly ownPipelines: Pipeline[] = [];

  constructor(
    readonly project: StandInProject,
    readonly iid: number,
    readonly options: MergeRequestOptions,
  ) {
    this.draft = options.draft ?? false;
    this.source = options.source ?? project;
    this.sourceBranch = options.source ? 'main' : `change-${iid}`;
  }

  get url(): string {
    return `${this.project.url}/-/merge_requests/${this.iid}`;
  }

  get head(): string {
    return this.diffRefs.head_sha;
  }

  get generalNotes(): Note[] {
    return this.notes.filter(({ position }) => !position);
  }

  get diffNotes(): Note[] {
    return this.notes.filter(({ position }) => position);
  }

  get shownRefs(): DiffRefs | null {
    return this.laggingRefs === undefined ? this.diffRefs : this.laggingRefs;
  }

  /** The newest of its own pipelines, or else of its source branch's. It decides whether it can be merged. */
  get headPipeline(): Pipeline | undefined {
    return this.ownPipelines.at(-1) ?? this.source.pipelines.findLast(({ ref }) => ref === this.sourceBranch);
  }

  /** Starts a merge request pipeline, on the head or on its merge with the target. */
  async runPipeline(on: 'head' | 'merge' = 'head'): Promise<Pipeline> {
    const { project, head } = this;
    const sha =
      on === 'head'
        ? head
        : await project.work.git('commit-tree', '-p', 'main', '-p', head, '-m', 'Merge', `${head}^{tree}`);
    const pipeline = project.addPipeline(sha, `refs/merge-requests/${this.iid}/${on}`);
    this.ownPipelines.push(pipeline);
    return pipeline;
  }

  /** Every status that a commit has had, here or in the fork, oldest first. */
  statuses(sha = this.head): CommitStatus[] {
    return [...new Set([this.project, this.source])]
      .flatMap(({ pipelines }) => pipelines)
      .flatMap((pipeline) => (pipeline.sha === sha ? pipeline.statuses : []))
      .sort((a, b) => a.id - b.id);
  }

  event(action: Action, by = this.options.author ?? 'author'): GitLabEvent {
    return buildRequestEvent(this, action, by);
  }

  noteEvent(note: Note): GitLabEvent {
    return buildNoteEvent(this, note);
  }

  async push(files: Files): Promise<string> {
    const { history } = this.project;
    const start_sha = (await history.ref('refs/heads/main')) ?? '';
    const head_sha = await history.commit(
      `refs/merge-requests/${this.iid}/head`,
      this.head || start_sha,
      files,
    );
    this.diffRefs = { base_sha: this.diffRefs.base_sha || start_sha, start_sha, head_sha };
    this.updatedAt = Date.now();
    return head_sha;
  }

  async changedFiles(): Promise<ChangedFile[]> {
    const refs = this.shownRefs;
    return refs ? this.project.history.diff(refs.base_sha, refs.head_sha) : [];
  }

  comment(author: string, body: string, position?: Position): Note {
    const id = this.project.site.newId();
    const threadId = createHash('sha1').update(String(id)).digest('hex');
    const flags = { system: false, internal: false, resolved: false };
    const created_at = new Date().toISOString();
    const note = {
      id,
      threadId,
      author,
      body: this.interpret(body),
      created_at,
      position,
      ...flags,
      awards: [],
    };
    this.notes.push(note);
    if (Date.now() - this.updatedAt > TOUCH_INTERVAL_MS) this.updatedAt = Date.now();
    return note;
  }

  reply(to: Note | undefined, author: string, body: string): Note {
    if (!to) throw new Error('There is no such note.');
    return Object.assign(this.comment(author, body, to.position), { threadId: to.threadId });
  }

  /** Gives the text as it is saved. Unlike GitLab it spares no code block, since versions differ on what one is. */
  interpret(body: string): string {
    const lines = body.replaceAll('\r', '').split('\n');
    // GitLab takes out only the commands that it has. Any word may become one, except ours.
    const isCommand = (line: string): boolean => /^\/(?!diffjury\b)[a-z_]+(?: |\s*$)/i.test(line);
    this.quickActions.push(...lines.filter(isCommand));
    return lines
      .filter((line) => !isCommand(line))
      .join('\n')
      .trimEnd();
  }

  award(note: Note | undefined, username: string, name: string): void {
    if (!note) throw new Error('There is no such note.');
    note.awards.push({ name, username, created_at: new Date().toISOString() });
  }

  /** Whether the present diff has this row: an added line has one number, a removed one the other, any other both. */
  async shows({ old_path, new_path, old_line, new_line, ...refs }: Position): Promise<boolean> {
    const file = (await this.changedFiles()).find(({ filename }) => filename === new_path);
    const isCurrent = (['base_sha', 'start_sha', 'head_sha'] as const).every(
      (name) => refs[name] === this.shownRefs?.[name],
    );
    if (!isCurrent || !file?.patch || old_path !== (file.previous_filename ?? new_path)) return false;
    const left = old_line === undefined ? undefined : locate(file.patch, 'LEFT', old_line);
    const right = new_line === undefined ? undefined : locate(file.patch, 'RIGHT', new_line);
    const signOf = (at: typeof left): string | undefined => at?.hunk.split('\n')[at.row]?.charAt(0);
    if (old_line === undefined) return signOf(right) === '+';
    if (new_line === undefined) return signOf(left) === '-';
    return left !== undefined && left.hunk === right?.hunk && left.row === right.row;
  }
}

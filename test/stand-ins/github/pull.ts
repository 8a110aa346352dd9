import type { Files } from '../repository.js';
import type { ChangedFile } from './diff.js';
import { mergeGroupEvent, pullEvent, rerunEvent, threadEvent } from './events.js';
import { StandInIssue, type IssueOptions } from './issue.js';
import type { Anchor, CheckRun, IssueComment, Review, ReviewComment, WebhookEvent } from './records.js';
import type { StandInRepository } from './repository.js';

export interface PullOptions extends IssueOptions {
  /** Committed on top of the base branch. */
  files?: Files;
  /** Instead of `files`, a commit made in the repository's `work`. */
  head?: string;
  base?: string;
  draft?: boolean;
  fork?: boolean | 'deleted';
}

/** A pull request. Its head exists only as `refs/pull/N/head`. No method sends a webhook. */
export class StandInPull extends StandInIssue {
  readonly reviews: Review[] = [];
  readonly reviewComments: ReviewComment[] = [];
  head = '';
  previousHead = '';
  base: string;
  /** As on GitHub, this is the base's tip at the last push, and falls behind when the base moves. */
  baseSha = '';
  previousBase?: { ref: string; sha: string };
  draft: boolean;
  fork: boolean | 'deleted';
  merged = false;
  /** Until this time, reading the pull request gives the head before the last push, or 404 if it is new. */
  lagsUntil = 0;

  constructor(repository: StandInRepository, number: number, options: PullOptions) {
    super(repository, number, options, 'PR');
    this.base = options.base ?? repository.defaultBranch;
    this.draft = options.draft ?? false;
    this.fork = options.fork ?? false;
  }

  /** Adds a commit. This and the other ways to move the head give its new SHA. */
  async push(files: Files): Promise<string> {
    return this.moved(await this.repository.history.commit(this.ref, this.head, files));
  }

  /** Replaces every commit with one new commit on the base's tip. */
  async forcePush(files: Files): Promise<string> {
    return this.moved(await this.repository.history.commit(this.ref, await this.baseTip(), files));
  }

  async rebase(): Promise<string> {
    const command = ['rebase', '--quiet', '--force-rebase', await this.baseTip()];
    return this.setHead(await this.repository.history.rewrite(this.head, ...command));
  }

  async mergeFromBase(): Promise<string> {
    const command = ['merge', '--quiet', '--no-ff', '--no-edit', await this.baseTip()];
    return this.setHead(await this.repository.history.rewrite(this.head, ...command));
  }

  /** For what `Files` cannot express: links, modes, submodules, unrelated history. */
  async setHead(sha: string): Promise<string> {
    await this.repository.work.git('update-ref', this.ref, sha);
    return this.moved(sha);
  }

  async retarget(branch: string): Promise<void> {
    const sha = await this.repository.tip(branch);
    this.previousBase = { ref: this.base, sha: this.baseSha };
    this.base = branch;
    this.baseSha = sha;
  }

  /** What GitHub shows for `commit`: the diff from its merge base. */
  async changedFiles(commit = this.head): Promise<ChangedFile[]> {
    const { history } = this.repository;
    const mergeBase = await history.mergeBase(await this.baseTip(), commit);
    return mergeBase ? history.diff(mergeBase, commit) : [];
  }

  startThread(login: string, body: string, anchor: Anchor, reviewId: number): ReviewComment {
    const comment = {
      ...this.newComment('PRRC', login, body),
      ...anchor,
      pull_request_review_id: reviewId,
      resolved: false,
    };
    this.reviewComments.push(comment);
    return comment;
  }

  /** Adds to the thread that holds `commentId`. */
  reply(commentId: number, login: string, body: string): ReviewComment {
    const parent = this.reviewComments.find(({ id }) => id === commentId);
    if (!parent) throw new Error(`Pull request ${this.number} has no review comment ${commentId}.`);
    const comment = {
      ...parent,
      ...this.newComment('PRRC', login, body),
      pull_request_review_id: this.site.newIdentity('PRR').id,
      in_reply_to_id: parent.in_reply_to_id ?? parent.id,
    };
    this.reviewComments.push(comment);
    return comment;
  }

  /** Resolves a thread by hand, or opens it again, and gives the event for that. */
  resolve(commentId: number, login: string, resolved = true): WebhookEvent {
    const first = this.reviewComments.find(({ id }) => id === commentId);
    if (!first) throw new Error(`Pull request ${this.number} has no review comment ${commentId}.`);
    Object.assign(first, { resolved, resolvedBy: resolved ? this.site.user(login) : undefined });
    return threadEvent(this, first, login);
  }

  checkRuns(sha = this.head): CheckRun[] {
    return this.repository.checkRuns.filter((run) => run.head_sha === sha);
  }

  /** A `pull_request` event for the present state, which it does not change. `extra` joins the payload. */
  event(action: string, extra: object = {}): WebhookEvent {
    return pullEvent(this, action, extra);
  }

  rerunEvent(checkRun: CheckRun, sender = 'maintainer'): WebhookEvent {
    return rerunEvent(this, checkRun, sender);
  }

  /** Makes the merge queue's commit for this pull request, and gives `merge_group` `checks_requested`. */
  async mergeGroupEvent(): Promise<WebhookEvent> {
    const base = await this.baseTip();
    const head = await this.repository.history.rewrite(
      base,
      'merge',
      '--quiet',
      '--no-ff',
      '--no-edit',
      this.head,
    );
    const ref = `refs/heads/gh-readonly-queue/${this.base}/pr-${this.number}-${base}`;
    await this.repository.work.git('update-ref', ref, head);
    return mergeGroupEvent(this.repository, {
      head_sha: head,
      head_ref: ref,
      base_sha: base,
      base_ref: `refs/heads/${this.base}`,
    });
  }

  protected override commentLists(): IssueComment[][] {
    return [this.issueComments, this.reviewComments];
  }

  private get ref(): string {
    return `refs/pull/${this.number}/head`;
  }

  private baseTip(): Promise<string> {
    return this.repository.tip(this.base);
  }

  private async moved(sha: string): Promise<string> {
    this.baseSha = await this.baseTip();
    this.previousHead = this.head || sha;
    this.head = sha;
    return sha;
  }
}

import assert from 'node:assert/strict';
import { markerIn } from '../../src/render/markers.js';
import { submitForm } from '../../test/support/gitea-browser.js';
import type { GiteaUser } from '../../test/support/gitea-server.js';

export interface Comment {
  id: number;
  body: string;
  user: { login: string };
}

export interface LineComment extends Comment {
  path: string;
  position: number;
  pull_request_review_id: number;
}

export interface Status {
  id: number;
  status: string;
  description: string;
  target_url: string;
}

/** A pull request as a person sees it. It shares no code with the adapter, whose work it checks. */
export class PullView {
  constructor(
    private readonly viewer: GiteaUser,
    readonly fullName: string,
    readonly number: number,
    readonly url: string,
  ) {}

  private get at(): string {
    return `/repos/${this.fullName}`;
  }

  /** Its path in the API. */
  get path(): string {
    return `${this.at}/pulls/${this.number}`;
  }

  listComments(): Promise<Comment[]> {
    return this.viewer.api('GET', `${this.at}/issues/${this.number}/comments`);
  }

  async listSummaries(): Promise<Comment[]> {
    return (await this.listComments()).filter(({ body }) => markerIn(body, 'summary') !== undefined);
  }

  async listLineComments(): Promise<LineComment[]> {
    const comments: LineComment[] = [];
    for (const { id } of await this.viewer.list<{ id: number }>(`${this.path}/reviews`))
      comments.push(...(await this.viewer.api<LineComment[]>('GET', `${this.path}/reviews/${id}/comments`)));
    return comments;
  }

  /** The names of the planted faults that have a comment, once for each comment. */
  async listFaults(): Promise<string[]> {
    return (await this.listLineComments())
      .flatMap(({ body }) => /Planted (\w+)/.exec(body)?.[1] ?? [])
      .sort();
  }

  async getFault(name: string): Promise<LineComment> {
    const comment = (await this.listLineComments()).find(({ body }) => body.includes(`Planted ${name}`));
    assert.ok(comment, `${name} has no comment`);
    return comment;
  }

  /** What the head shows. */
  async getStatus(): Promise<Status | undefined> {
    const { head } = await this.viewer.api<{ head: { sha: string } }>('GET', this.path);
    const combined = `${this.at}/commits/${head.sha}/status`;
    return (await this.viewer.api<{ statuses: Status[] | null }>('GET', combined)).statuses?.[0];
  }

  comment(user: GiteaUser, body: string): Promise<Comment> {
    return user.api('POST', `${this.at}/issues/${this.number}/comments`, { body });
  }

  async react(user: GiteaUser, { id }: Pick<Comment, 'id'>, content: string): Promise<void> {
    await user.api('POST', `${this.at}/issues/comments/${id}/reactions`, { content });
  }

  async listReactions({ id }: Comment): Promise<string[]> {
    const path = `${this.at}/issues/comments/${id}/reactions`;
    return ((await this.viewer.api<{ content: string }[] | null>('GET', path)) ?? []).map(
      ({ content }) => content,
    );
  }

  /** Through the reply box, which adds to the review above it. The API cannot do that. */
  async reply(user: GiteaUser, to: LineComment, content: string): Promise<void> {
    const place = { path: to.path, side: 'proposed', line: String(to.position) };
    const review = { reply: String(to.pull_request_review_id), single_review: 'true', origin: 'timeline' };
    await submitForm(user, this.url, `${this.url}/files/reviews/comments`, { ...place, ...review, content });
  }
}

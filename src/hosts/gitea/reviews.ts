import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { Refused } from '../../domain/errors.js';
import type { RequestOptions } from '../../pull/ports/host.js';
import { markerIn } from '../../render/markers.js';
import { noneOn } from '../http-status.js';
import type { GiteaClient } from './client.js';
import { authorSchema, timeSchema, userSchema } from './payloads.js';

// A comment on a line always belongs to a review. `pull` is a pull request's path in the API.

const ABANDONED_AFTER_MS = 3000;

const reviewSchema = z
  .object({
    id: z.number(),
    user: authorSchema,
    state: z.string(),
    body: z.string(),
    comments_count: z.number(),
    submitted_at: timeSchema,
    html_url: z.string(),
  })
  .transform(({ id, user, state, body, comments_count, submitted_at, html_url }) => ({
    id,
    user,
    body,
    at: submitted_at,
    isPending: state === 'PENDING',
    commentCount: comments_count,
    /** Of the comment that holds its body. */
    commentId: Number(/#issuecomment-(\d+)$/.exec(html_url)?.[1]) || undefined,
  }));
export type Review = z.output<typeof reviewSchema>;

const lineCommentSchema = z.object({
  id: z.number(),
  user: authorSchema,
  body: z.string(),
  created_at: timeSchema,
  updated_at: timeSchema,
  pull_request_review_id: z.number(),
  path: z.string(),
  /** The commit that last changed its line. */
  commit_id: z.string(),
  /** Its line in the head's file, or else 0. It stays as it was when the comment was made. */
  position: z.number(),
  /** The same for the base's file. */
  original_position: z.number(),
  /** Who resolved the conversation that it starts. */
  resolver: userSchema.nullish(),
});
export type LineComment = z.output<typeof lineCommentSchema>;

export interface NewLineComment {
  path: string;
  body: string;
  new_position: number;
  old_position: number;
}

export function listReviews(client: GiteaClient, pull: string): Promise<Review[]> {
  return client.getPages(`${pull}/reviews`, reviewSchema);
}

/** Oldest first. */
export async function listLineComments(
  client: GiteaClient,
  pull: string,
  reviews: readonly Review[],
): Promise<LineComment[]> {
  const comments: LineComment[] = [];
  for (const { id } of reviews.filter(({ commentCount }) => commentCount > 0)) {
    // It may have been deleted since it was listed.
    const more = await client.getAll(`${pull}/reviews/${id}/comments`, lineCommentSchema).catch(noneOn(404));
    comments.push(...(more ?? []));
  }
  return comments.sort((a, b) => a.id - b.id);
}

/**
 * Gitea adds a review's comments one by one to the account's unsent review, and then sends that. So two
 * requests at once would mix, and what a request that was cut off left there would be sent twice.
 */
export function sendReview(
  client: GiteaClient,
  pull: string,
  { beforeCreating }: RequestOptions,
  review: { commit_id?: string; body?: string; comments: NewLineComment[] },
): Promise<void> {
  return client.inTurn(pull, async () => {
    const abandoned = await findAbandonedReview(client, pull);
    await beforeCreating?.();
    if (abandoned) await client.write('DELETE', `${pull}/reviews/${abandoned.id}`).catch(noneOn(404));
    await client.write('POST', `${pull}/reviews`, { event: 'COMMENT', ...review });
  });
}

/** It rejects if the token is a person's and the review is their own draft, which is not ours to send. */
async function findAbandonedReview(client: GiteaClient, pull: string): Promise<Review | undefined> {
  const login = await client.getLogin();
  let earlier: Review | undefined;
  for (;;) {
    const unsent = (await listReviews(client, pull)).find(
      ({ isPending, user }) => isPending && user.login === login,
    );
    if (!unsent) return undefined;
    const comments = await listLineComments(client, pull, [unsent]);
    if (comments.some(({ body }) => !markerIn(body, 'findings') && !markerIn(body, 'reply')))
      throw new Refused(
        `${login} has a review in progress on this pull request: submit it or delete it first`,
      );
    if (unsent.id === earlier?.id && unsent.commentCount === earlier.commentCount) return unsent;
    // Another worker may be adding to it.
    earlier = unsent;
    await sleep(ABANDONED_AFTER_MS);
  }
}

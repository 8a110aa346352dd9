import { markerIn } from '../../render/markers.js';
import type { LineComment } from './reviews.js';

// Gitea has no threads: it shows together the comments that stand on one line. Here they are told apart again.

const THREAD_NOTE = /^<!-- diffjury:thread=(\d+) -->\s*/;

export interface ThreadedComment extends LineComment {
  threadId: number;
}

/** The API cannot add to a review that has been sent, so our reply says which thread it is in. */
export function addThreadNote(threadId: number, body: string): string {
  return `<!-- diffjury:thread=${threadId} -->\n\n${body}`;
}

/** `comments` are oldest first. Each of our findings starts a thread, whatever stands on its line. */
export function assignThreads(comments: readonly LineComment[], botLogin: string): ThreadedComment[] {
  const threaded: ThreadedComment[] = [];
  for (const comment of comments) {
    const { id, user, body, path, position, original_position } = comment;
    const onLine = threaded.filter(
      (other) =>
        other.path === path && other.position === position && other.original_position === original_position,
    );
    // A reply that is typed in the browser joins the review of the comment above it.
    const inReview = onLine.find((other) => other.pull_request_review_id === comment.pull_request_review_id);
    if (user.login === botLogin) {
      const noted = Number(THREAD_NOTE.exec(body)?.[1]);
      const threadId = noted || (!markerIn(body, 'findings') && inReview?.threadId) || id;
      threaded.push({ ...comment, body: body.replace(THREAD_NOTE, ''), threadId });
    } else {
      // After a push the same number can be another line, which another commit wrote.
      const onCode = onLine.findLast((other) => position === 0 || other.commit_id === comment.commit_id);
      threaded.push({ ...comment, threadId: (inReview ?? onCode)?.threadId ?? id });
    }
  }
  return threaded;
}

/** Splits comments into reviews that each have at most one on a line, so that each gets its own reply box. */
export function splitByLine<Comment extends { path: string; new_position: number; old_position: number }>(
  comments: readonly Comment[],
): Comment[][] {
  const reviews: Comment[][] = [];
  const counts = new Map<string, number>();
  for (const comment of comments) {
    const line = `${comment.new_position}:${comment.old_position}:${comment.path}`;
    const earlier = counts.get(line) ?? 0;
    counts.set(line, earlier + 1);
    (reviews[earlier] ??= []).push(comment);
  }
  return reviews;
}

import type { FollowUps } from '../../pull/commands/handle-comment.js';
import type { PullKey } from '../../store/keys.js';
import type { JobContext } from '../context.js';

/** What a comment leads to becomes a job. */
export function queueFollowUps({ queues, engine, origin, log }: JobContext, key: PullKey): FollowUps {
  return {
    review: () => queues.prepare(key, origin),
    publish: () => queues.publish(key, origin),
    answer: engine.agent && ((comment) => queues.answer(key, comment, origin)),
    log,
  };
}

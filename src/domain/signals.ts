/** Node fires a longer timer at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Follower {
  signal: AbortSignal;
  /** Must be called when the work is over. */
  release(): void;
}

/**
 * A signal that aborts with `outer`, or for a `reason` of its own after `ms`. `AbortSignal.any` would do,
 * but Node 20 never frees its result once a client has listened to it.
 */
export function follower(outer: AbortSignal | undefined, limit?: { ms: number; reason: Error }): Follower {
  const controller = new AbortController();
  const follow = (): void => controller.abort(outer?.reason);
  const expire = (): void => controller.abort(limit?.reason);
  const timer = limit && setTimeout(expire, Math.min(Math.max(0, limit.ms), LONGEST_TIMER_MS));
  if (limit && limit.ms <= 0) expire();
  if (outer?.aborted) follow();
  outer?.addEventListener('abort', follow);
  return {
    signal: controller.signal,
    release() {
      clearTimeout(timer);
      outer?.removeEventListener('abort', follow);
    },
  };
}

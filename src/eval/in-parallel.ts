import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';

/** Works on `jobs` items at once. After an error or an interruption, it rejects once all work has stopped. */
export async function runInParallel<Item>(
  items: readonly Item[],
  { jobs, signal: outer }: { jobs: number; signal: AbortSignal },
  work: (item: Item, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const stop = new AbortController();
  const signal = AbortSignal.any([outer, stop.signal]);
  // Every job, and every model call that one makes directly, listens to this one signal.
  setMaxListeners(Infinity, signal);
  await pLimit(jobs).map(items, async (item) => {
    if (signal.aborted) return;
    try {
      await work(item, signal);
    } catch (error) {
      stop.abort(error);
    }
  });
  signal.throwIfAborted();
}

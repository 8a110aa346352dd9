import { setMaxListeners } from 'node:events';
import { describeCause } from '../analysis/secrets/masked-errors.js';
import { ReviewFailure } from '../domain/errors.js';
import type { Logger } from '../domain/logger.js';
import type { Workspace } from '../review/workspace.js';
import type { Brief } from '../store/blackboard.js';
import { reviewId, type ReviewKey } from '../store/keys.js';

/** How often a review that is being worked on is checked for having been overtaken. */
const WATCH_MS = 500;
/** How long one stays open for its next job. */
const LINGER_MS = 10_000;

export interface OpenReview {
  brief: Brief;
  workspace: Workspace;
}

interface Entry {
  opened: Promise<OpenReview | undefined>;
  overtaken: AbortController;
  users: number;
  usedAt: number;
  timer: NodeJS.Timeout;
}

/** The reviews that this process has read into memory. The jobs of one review share its workspace. */
export class OpenReviews {
  private readonly entries = new Map<string, Entry>();

  constructor(
    private readonly isLive: (key: ReviewKey) => Promise<boolean>,
    private readonly log: Logger,
  ) {}

  /**
   * `open` is called unless the review is open already, and gives undefined for one that is over.
   * The signal aborts when a newer review overtakes this one.
   */
  async use(
    key: ReviewKey,
    open: () => Promise<OpenReview | undefined>,
    work: (review: OpenReview, signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    const entry = this.entries.get(reviewId(key)) ?? this.add(key, open());
    entry.users += 1;
    try {
      const review = await entry.opened;
      if (review) await work(review, entry.overtaken.signal);
      else this.retire(key, entry);
    } catch (error) {
      // The next attempt starts afresh.
      this.retire(key, entry);
      throw error;
    } finally {
      entry.users -= 1;
      entry.usedAt = Date.now();
      if (this.entries.get(reviewId(key)) !== entry) await this.closeIfIdle(entry);
    }
  }

  /** Closes a review as soon as no job is using it. */
  async release(key: ReviewKey): Promise<void> {
    const entry = this.entries.get(reviewId(key));
    if (!entry) return;
    this.retire(key, entry);
    await this.closeIfIdle(entry);
  }

  async close(): Promise<void> {
    const entries = [...this.entries.values()];
    this.entries.clear();
    await Promise.all(entries.map((entry) => this.closeIfIdle(entry)));
  }

  private add(key: ReviewKey, opened: Entry['opened']): Entry {
    const overtaken = new AbortController();
    setMaxListeners(Infinity, overtaken.signal);
    const watch = async (): Promise<void> => {
      if (!(await this.isLive(key))) overtaken.abort(new ReviewFailure('the review was cancelled'));
      const isIdle = entry.users === 0 && Date.now() - entry.usedAt > LINGER_MS;
      if ((overtaken.signal.aborted || isIdle) && this.entries.get(reviewId(key)) === entry)
        await this.release(key);
    };
    const timer = setInterval(() => void watch().catch((error: unknown) => this.warn(error)), WATCH_MS);
    const entry: Entry = { opened, overtaken, users: 0, usedAt: Date.now(), timer };
    this.entries.set(reviewId(key), entry);
    return entry;
  }

  private retire(key: ReviewKey, entry: Entry): void {
    if (this.entries.get(reviewId(key)) === entry) this.entries.delete(reviewId(key));
  }

  private async closeIfIdle({ users, timer, opened }: Entry): Promise<void> {
    if (users > 0) return;
    clearInterval(timer);
    const [result] = await Promise.allSettled([opened]);
    if (result.status === 'fulfilled')
      await result.value?.workspace.close().catch((error: unknown) => this.warn(error));
  }

  private warn(error: unknown): void {
    this.log.warn({ cause: describeCause(error) }, 'an open review could not be looked after');
  }
}

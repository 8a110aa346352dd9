import { LRUCache } from 'lru-cache';
import { RetryLater } from '../../domain/errors.js';
import type { RateLimiter, RateWindow, RequestOptions } from '../../pull/ports/host.js';
import type { Pacer, RequestKind } from './client.js';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
/** The least that GitHub gives an installation in an hour. */
const LEAST_QUOTA = 5000;
const POLLING_SHARE = 0.1;

/** GitHub's secondary limits, less a margin: 80 creations a minute, 500 an hour, and 900 points a minute at 5 a write. */
const WINDOWS: Readonly<Record<RequestKind, readonly RateWindow[]>> = {
  read: [],
  query: [],
  create: [
    { name: 'create', ms: MINUTE, most: 75 },
    { name: 'create', ms: HOUR, most: 490 },
  ],
  edit: [{ name: 'edit', ms: MINUTE, most: 60 }],
};

/** The primary limit that each kind of request draws on. */
const QUOTAS: Readonly<Record<RequestKind, string>> = {
  read: 'rest',
  query: 'graphql',
  create: 'rest',
  edit: 'rest',
};

/** Keeps each installation within GitHub's limits. */
export class Pacing {
  private readonly quotas = new LRUCache<number, number>({ max: 10_000 });

  constructor(private readonly openLimiter: (installation: number) => RateLimiter) {}

  createPacer(installation: number, { isPolling, beforeCreating }: RequestOptions): Pacer {
    const limits = this.openLimiter(installation);
    return {
      admit: async (kind) => {
        const windows = [...WINDOWS[kind], ...(isPolling ? this.pollingWindows(installation) : [])];
        const wait = await limits.admit(['all', QUOTAS[kind]], windows);
        if (wait > 0) throw new RetryLater("waiting for GitHub's rate limit", wait);
        // It comes last, since a full Redis holds the step above for as long as it is full.
        if (kind === 'create' || kind === 'edit') await beforeCreating?.();
      },
      pause: (kind, ms) => limits.pause(kind === 'all' ? kind : QUOTAS[kind], ms),
      noteQuota: (kind, limit) => {
        if (kind === 'query') this.quotas.set(installation, limit);
      },
    };
  }

  /** The shorter window keeps a burst from using up the hour. */
  private pollingWindows(installation: number): RateWindow[] {
    const most = Math.ceil((this.quotas.get(installation) ?? LEAST_QUOTA) * POLLING_SHARE);
    return [
      { name: 'poll', ms: HOUR, most },
      { name: 'poll', ms: 10 * MINUTE, most: Math.ceil(most / 4) },
    ];
  }
}

import type { Diagnosis } from './failures.js';

const RETRY_DELAYS_MS = [500, 2000, 4000];
const LONGEST_WAIT_MS = 90_000;
const MOST_TIMEOUTS = 2;
/** Most limits are by the minute, so one that outlasts this is not about to lift. */
const RATE_LIMIT = { patienceMs: 90_000, pollMs: 8000, longestWaitMs: 300_000 };

/** Decides, for one call, whether a passing failure is worth another try, and when. */
export class Retries {
  private failures = 0;
  private timeouts = 0;
  private limits = 0;
  private limitedMs = 0;

  /** With a fallback model at hand, a rate limit is not waited out. */
  constructor(private readonly hasFallback: boolean) {}

  /** Milliseconds, or undefined when it is time to give up. */
  planWait({ retryAfterMs: stated, timedOut, rateLimited }: Diagnosis): number | undefined {
    if (rateLimited && !this.hasFallback) return this.waitOutLimit(stated);
    const backOff = RETRY_DELAYS_MS[this.failures++];
    // A server that is too slow stays so, and further tries would use up the review's deadline.
    if (backOff === undefined || (timedOut && ++this.timeouts === MOST_TIMEOUTS)) return undefined;
    const wait = stated ?? addJitter(backOff);
    return wait > LONGEST_WAIT_MS ? undefined : wait;
  }

  private waitOutLimit(stated: number | undefined): number | undefined {
    const backOff = RETRY_DELAYS_MS[this.limits++];
    // Short waits that have not helped so far are not believed any more.
    const wait =
      backOff === undefined
        ? Math.max(stated ?? 0, addJitter(RATE_LIMIT.pollMs))
        : (stated ?? addJitter(backOff));
    const isSpent = backOff === undefined && this.limitedMs >= RATE_LIMIT.patienceMs;
    this.limitedMs += wait;
    return isSpent || wait > RATE_LIMIT.longestWaitMs ? undefined : wait;
  }
}

function addJitter(ms: number): number {
  return ms * (1 + Math.random() / 2);
}

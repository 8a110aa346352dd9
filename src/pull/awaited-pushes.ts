import { HostLag } from '../domain/errors.js';
import type { Push } from './ports/events.js';
import type { PullRequest } from './ports/host.js';
import type { AwaitedPush, PullRecord } from './record.js';

const LONGEST_LAG_MS = 60_000;
/** With no `before`, a host that lags cannot be told from a webhook that a later push has overtaken. */
const LONGEST_UNSURE_LAG_MS = 10_000;
const LOOK_AGAIN_MS = 2000;

/** `at` is when the push was heard of, and `known` the head that was last seen. */
export function expectPush({ before, after }: Push, at: number, known?: string): AwaitedPush[] {
  const from = before ?? known;
  const until = at + (before ? LONGEST_LAG_MS : LONGEST_UNSURE_LAG_MS);
  return from && from !== after ? [{ before: from, after, until }] : [];
}

export function notePush(record: PullRecord, push: Push, at: number): void {
  record.awaitedPushes = [...(record.awaitedPushes ?? []), ...expectPush(push, at, record.run?.head)];
}

/** Only the very head that a push replaced is waited on. Any other means that the push was overtaken. */
export function rejectWhileBehind(
  pushes: readonly AwaitedPush[],
  pull: Pick<PullRequest, 'isOpen' | 'head'>,
): void {
  if (pull.isOpen && pushes.some(({ before, until }) => before === pull.head && Date.now() < until))
    throw new HostLag('the host does not show the latest push yet', LOOK_AGAIN_MS);
}

/** Forgets the pushes that have shown, or are waited for no longer. */
export function settlePushes(record: PullRecord, head: string): void {
  const left = record.awaitedPushes?.filter(({ after, until }) => after !== head && Date.now() < until);
  record.awaitedPushes = left?.length ? left : undefined;
}

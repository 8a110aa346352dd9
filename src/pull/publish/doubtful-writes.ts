import { HostLag, readStatus } from '../../domain/errors.js';
import type { PullStore } from '../ports/store.js';
import type { PullRecord } from '../record.js';

/** How long a host may still be carrying out a write that its gateway has given up on. */
const DOUBT_MS = 20_000;
const LOOK_AGAIN_MS = 4000;

/**
 * Creates things that were looked for and not found. If an earlier try at one of them could still show when
 * the look began, it rejects with `HostLag`, so that the caller looks again.
 */
export async function createOnce<Result>(
  store: PullStore,
  names: readonly string[],
  lookedAt: number,
  create: () => Promise<Result>,
): Promise<Result> {
  await rejectWhileInDoubt(store, names, lookedAt);
  return noteIfDoubtful(store, names, create);
}

export async function rejectWhileInDoubt(
  store: PullStore,
  names: readonly string[],
  at: number,
): Promise<void> {
  const doubtful = (await store.load())?.doubtfulWrites;
  const left = Math.max(...names.map((name) => doubtful?.[name] ?? 0)) - at;
  if (left > 0) throw new HostLag('a write that failed may still show up', Math.min(left, LOOK_AGAIN_MS));
}

export async function noteIfDoubtful<Result>(
  store: PullStore,
  names: readonly string[],
  create: () => Promise<Result>,
): Promise<Result> {
  try {
    return await create();
  } catch (error) {
    if (!isDoubtful(error)) throw error;
    const now = Date.now();
    await store.note((record) => {
      const standing = Object.entries(record.doubtfulWrites ?? {}).filter(([, until]) => until > now);
      const added = names.map((name) => [name, now + DOUBT_MS] as const);
      record.doubtfulWrites = Object.fromEntries([...standing, ...added]);
    });
    throw error;
  }
}

/** The parts that must be written even if they seem up to date. */
export function listDueRewrites({ rewrites = {} }: PullRecord, at: number): string[] {
  return Object.entries(rewrites).flatMap(([part, from]) => (from <= at ? [part] : []));
}

/** An edit that failed may yet land, and undo a later one. So its part is written once more when it no longer can. */
export async function planRewrite(store: PullStore, part: string, error: unknown): Promise<void> {
  const from = Date.now() + DOUBT_MS;
  if (isDoubtful(error))
    await store.note((record) => void (record.rewrites = { ...record.rewrites, [part]: from }));
}

/** Forgets the rewrites that were due at a time before the parts were written. */
export function settleRewrites(record: PullRecord, at: number): void {
  const left = Object.entries(record.rewrites ?? {}).filter(([, from]) => from > at);
  record.rewrites = left.length > 0 ? Object.fromEntries(left) : undefined;
}

function isDoubtful(error: unknown): boolean {
  // Adapters give a lost connection and a timeout the status 500.
  return (readStatus(error) ?? 0) >= 500;
}

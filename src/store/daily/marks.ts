import type { Redis } from 'ioredis';
import { type Day, DAY_MS, listLastDays, toDay } from '../../domain/days.js';
import { KEYS, type Scope } from '../keys.js';
import type { Write } from '../repository-space.js';
import { horizonFor, RETENTION_DAYS } from '../retention.js';

// Whatever changes a day's figures leaves a mark in the same write, and `recount` later counts what is marked
// afresh. A mark is a counter, so that one which is made during a count outlives it.

/** Beside a repository's scope, these can be marked. */
export const SPENDING = 'spending';
export const EVERYTHING = 'everything';

/** What is kept of each day, as a hash with a field for each repository that has any. */
export const SHEETS = ['totals', 'parts', 'reviews', 'titles', 'audit'] as const;
export type Sheet = (typeof SHEETS)[number];

// A script that has begun with a deletion may go on writing in a Redis that is full.
const DROP = `
for sheet = 2, #KEYS do
  redis.call('HDEL', KEYS[sheet], '')
  for scope = 3, #ARGV do redis.call('HDEL', KEYS[sheet], ARGV[scope]) end
end
redis.call('HINCRBY', KEYS[1], ARGV[1], 1)
redis.call('PEXPIREAT', KEYS[1], ARGV[2])`;

export function markStale(at: number, what: Scope): Write[] {
  if (at < horizonFor('reviewHistory')) return [];
  const day = toDay(at);
  return [
    ['HINCRBY', KEYS.inDay(day, 'stale'), what, '1'],
    ['PEXPIREAT', KEYS.inDay(day, 'stale'), String(findExpiry(day))],
  ];
}

/** Takes removed repositories out of every day, and has the days added up again. */
export async function dropFromDays(redis: Redis, scopes: readonly Scope[]): Promise<void> {
  for (const day of listKeptDays()) {
    const keys = ['stale', ...SHEETS].map((name) => KEYS.inDay(day, name));
    await redis.eval(DROP, keys.length, ...keys, SPENDING, findExpiry(day), ...scopes);
  }
}

export function listKeptDays(): Day[] {
  return listLastDays(RETENTION_DAYS.reviewHistory);
}

export function findExpiry(day: Day): number {
  return Date.parse(day) + RETENTION_DAYS.reviewHistory * DAY_MS;
}

import type { Redis } from 'ioredis';
import { IncompletePulls } from '../incomplete-pulls.js';
import { KEYS } from '../keys.js';
import { Learning } from '../learning.js';
import { RepositorySpace } from '../repository-space.js';
import { EVERYTHING, listKeptDays, markStale } from './marks.js';
import { DailyTotals } from './totals.js';

/** Processes of an earlier release leave no marks, so all is counted once more when an upgrade should be over. */
const UPGRADE_MS = 3600_000;
const FOR_GOOD = 'for good';

/** Makes the indexes and every day's totals from what is stored, a batch at a time. Writes may go on beside it. */
export async function rebuildTotals(redis: Redis): Promise<void> {
  const isRepeat = (await isCounted(redis)) && (await isRebuildDue(redis));
  for (const scope of await redis.hkeys(KEYS.repositories)) {
    const space = new RepositorySpace(redis, scope);
    await Promise.all([new Learning(space).feedback.reindex(), new IncompletePulls(redis).refill(space)]);
  }
  for (const day of listKeptDays().reverse()) {
    for (const [name, ...args] of markStale(Date.parse(day), EVERYTHING)) await redis.call(name, args);
    await new DailyTotals(redis).refresh([day]);
  }
  await redis.set(KEYS.counted, isRepeat ? FOR_GOOD : Date.now());
}

/** Until it is, the totals lack what an earlier release stored. */
export async function isCounted(redis: Redis): Promise<boolean> {
  return (await redis.exists(KEYS.counted)) === 1;
}

export async function isRebuildDue(redis: Redis): Promise<boolean> {
  const counted = await redis.get(KEYS.counted);
  return counted !== FOR_GOOD && Number(counted) < Date.now() - UPGRADE_MS;
}

import type { Redis } from 'ioredis';
import { sum } from '../../domain/collections.js';
import { DAY_MS } from '../../domain/days.js';
import { addTotals, selectReviews } from '../../pull/learning/totals.js';
import { History } from '../history.js';
import { IncompletePulls } from '../incomplete-pulls.js';
import { KEYS } from '../keys.js';
import { Learning } from '../learning.js';
import { RepositorySpace } from '../repository-space.js';
import { EVERYTHING, listKeptDays, markStale } from './marks.js';
import { DailyTotals } from './totals.js';

/** Processes of an earlier release leave no marks, so all is counted once more when an upgrade should be over. */
const UPGRADE_MS = 3600_000;
const FOR_GOOD = 'for good';
/** A rebuild that has made no step for this long has died, and another may begin. */
const STEP_SECONDS = 30;

/** Makes the indexes and every day's totals from what is stored, a batch at a time. Writes may go on beside it. */
export async function rebuildTotals(redis: Redis): Promise<void> {
  const isRepeat = (await isCounted(redis)) && (await isRebuildDue(redis));
  const showLife = (): Promise<unknown> => redis.set(KEYS.counting, 1, 'EX', STEP_SECONDS);
  const [spaces, days] = [await listSpaces(redis), listKeptDays().reverse()];
  const isBlank = spaces.length === 0 && !(await redis.exists(days.map((day) => KEYS.inDay(day, 'sums'))));
  for (const space of spaces)
    await Promise.all([showLife(), new Learning(space).reindex(), new IncompletePulls(redis).refill(space)]);
  for (const day of isBlank ? [] : days) {
    const marks = markStale(Date.parse(day), EVERYTHING).map(([name, ...args]) => redis.call(name, args));
    await Promise.all([showLife(), ...marks]);
    await new DailyTotals(redis).refresh([day]);
  }
  await redis.set(KEYS.counted, isRepeat ? FOR_GOOD : Date.now());
  await redis.del(KEYS.counting);
}

/** Counts what has changed, or everything if that is due, unless another process is at it. */
export async function keepTotals(redis: Redis): Promise<void> {
  if (await redis.exists(KEYS.counting)) return;
  await ((await isRebuildDue(redis)) ? rebuildTotals(redis) : new DailyTotals(redis).refresh());
}

/** Has everything counted again if reviews were stored behind the totals' back, as by a release that was rolled back to. */
export async function checkTotals(redis: Redis): Promise<void> {
  if (!(await isCounted(redis)) || (await redis.exists(KEYS.counting))) return;
  // Today is left out, since it changes between the two counts.
  const [days, totals] = [listKeptDays().slice(0, -1), new DailyTotals(redis)];
  const since = Date.parse(days[0] ?? '');
  await totals.refresh(days);
  const stored = (await listSpaces(redis)).map((space) =>
    new History(space).count(since, since + days.length * DAY_MS),
  );
  if (sum(await Promise.all(stored)) !== selectReviews(addTotals(await totals.read(days))).times.length)
    await redis.del(KEYS.counted);
}

/** Until it is, the totals lack what an earlier release stored. */
export async function isCounted(redis: Redis): Promise<boolean> {
  return (await redis.exists(KEYS.counted)) === 1;
}

async function isRebuildDue(redis: Redis): Promise<boolean> {
  const counted = await redis.get(KEYS.counted);
  return counted !== FOR_GOOD && Number(counted) < Date.now() - UPGRADE_MS;
}

async function listSpaces(redis: Redis): Promise<RepositorySpace[]> {
  return (await redis.hkeys(KEYS.repositories)).map((scope) => new RepositorySpace(redis, scope));
}

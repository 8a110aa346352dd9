import type { Redis } from 'ioredis';

const BATCH = 1000;

/** The members of a sorted set from `least` up to but not including `below`, a batch to a command. */
export async function* readByScore(
  redis: Redis,
  key: string,
  least: number,
  below: number,
): AsyncGenerator<string[]> {
  const top = below === Infinity ? '+inf' : `(${below}`;
  let [from, skip] = [least, 0];
  for (;;) {
    const flat = await redis.zrangebyscore(key, from, top, 'WITHSCORES', 'LIMIT', skip, BATCH);
    if (flat.length > 0) yield flat.filter((_, at) => at % 2 === 0);
    if (flat.length < 2 * BATCH) return;
    // The next batch starts at the last score, past the members of that score which have been read.
    const last = flat.at(-1);
    const tied = flat.filter((score, at) => at % 2 === 1 && score === last).length;
    [from, skip] = [Number(last), Number(last) === from ? skip + tied : tied];
  }
}

import { markStale } from './daily/marks.js';
import { KEYS } from './keys.js';
import { readByScore } from './read-by-score.js';
import type { RepositorySpace, Write } from './repository-space.js';
import { horizonFor, secondsFor } from './retention.js';

const BATCH = 500;

/** A repository's hash of a year's entries, with an index by time, so that a period is read without the rest. */
export class DatedHash<Entry extends { at: string }> {
  private readonly key: string;
  private readonly index: string;

  constructor(
    private readonly space: RepositorySpace,
    name: string,
    private readonly toField: (entry: Entry) => string,
  ) {
    this.key = space.key(name);
    this.index = KEYS.index(space.scope, name);
  }

  put(entry: Entry): Write[] {
    const [field, at] = [this.toField(entry), Date.parse(entry.at)];
    return [
      ['HSET', this.key, field, JSON.stringify(entry)],
      ['EXPIRE', this.key, secondsFor('learning')],
      ...this.addToIndex([at, field]),
      ...markStale(at, this.space.scope),
    ];
  }

  drop(entry: Entry): Write[] {
    return [...this.remove([this.toField(entry)]), ...markStale(Date.parse(entry.at), this.space.scope)];
  }

  /** In batches, the oldest first. Times are in milliseconds, and `until` is left out. */
  async *read(since = 0, until = Infinity): AsyncGenerator<Entry[]> {
    for await (const fields of readByScore(this.space.redis, this.index, since, until)) {
      const stored = await this.space.redis.hmget(this.key, ...fields);
      yield stored.flatMap((json) => (json ? [JSON.parse(json) as Entry] : []));
    }
  }

  async list(since?: number, until?: number): Promise<Entry[]> {
    const entries: Entry[] = [];
    for await (const batch of this.read(since, until)) entries.push(...batch);
    return entries;
  }

  async trim(): Promise<void> {
    await this.ensureIndexed();
    for await (const fields of readByScore(this.space.redis, this.index, 0, horizonFor('learning')))
      await this.space.write(this.remove(fields));
  }

  /** An earlier release wrote the hash alone. */
  async ensureIndexed(): Promise<void> {
    const { redis } = this.space;
    const [entries, indexed] = await Promise.all([redis.hlen(this.key), redis.zcard(this.index)]);
    if (entries !== indexed) await this.reindex();
  }

  async reindex(): Promise<void> {
    const batches: AsyncIterable<string[]> = this.space.redis.hscanStream(this.key, { count: BATCH });
    for await (const flat of batches) {
      const pairs = flat.flatMap((json, at) =>
        at % 2 ? [Date.parse((JSON.parse(json) as Entry).at), flat[at - 1] ?? ''] : [],
      );
      if (pairs.length > 0) await this.space.write(this.addToIndex(pairs));
    }
  }

  private addToIndex(timesAndFields: readonly (string | number)[]): Write[] {
    return [
      ['ZADD', this.index, ...timesAndFields],
      ['EXPIRE', this.index, secondsFor('learning')],
    ];
  }

  private remove(fields: readonly string[]): Write[] {
    return [
      ['HDEL', this.key, ...fields],
      ['ZREM', this.index, ...fields],
    ];
  }
}

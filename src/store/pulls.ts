import type { Redis } from 'ioredis';
import {
  hasReactionsToRead,
  isLeftIncomplete,
  isRunning,
  isSettled,
  type PullRecord,
} from '../pull/record.js';
import { KEYS, pullId, type PullKey, type ReviewKey, type Scope } from './keys.js';
import { Learning } from './learning.js';
import { RepositorySpace, type Write } from './repository-space.js';
import { secondsFor } from './retention.js';

/** How long outstanding work is left alone before it is looked into. */
export const SETTLING_MS = 20_000;

/**
 * Edits a record in place, and may add writes that must go with the edit. It is run again after a
 * conflict, or after a write whose answer was lost, so it must be safe to repeat.
 */
export type Edit = (record: PullRecord, writes: Write[]) => void;

/** The state of each pull request. What is learned from it is written in the same step, and so agrees with it. */
export class Pulls {
  constructor(private readonly redis: Redis) {}

  async load(key: PullKey): Promise<PullRecord | undefined> {
    const json = await this.redis.hget(toKey(key), 'json');
    return json ? (JSON.parse(json) as PullRecord) : undefined;
  }

  /** The pull requests whose head is this commit, by number. */
  async at(scope: Scope, head: string): Promise<Map<number, PullRecord>> {
    const found = new Map<number, PullRecord>();
    for (const pull of (await this.redis.hkeys(headKey(scope, head))).map(Number)) {
      const record = await this.load({ scope, pull });
      if (record?.run?.head === head) found.set(pull, record);
    }
    return found;
  }

  /** Whether a review is still wanted. It is cheap enough to ask often. */
  async isLive(key: ReviewKey): Promise<boolean> {
    return Number(await this.redis.hget(toKey(key), 'live')) === key.generation;
  }

  /** A change that the host must follow. Undefined when there is no record, and no `blank` to start from. */
  change(key: PullKey, edit: Edit, blank?: PullRecord): Promise<PullRecord | undefined> {
    const counted: Edit = (record, writes) => {
      const before = JSON.stringify(record);
      edit(record, writes);
      if (JSON.stringify(record) === before) return;
      record.changes += 1;
      record.activeAt = Date.now();
    };
    return this.note(key, counted, blank);
  }

  /** A change that the host need not follow, such as a note of what it now shows. */
  async note(key: PullKey, edit: Edit, blank?: PullRecord): Promise<PullRecord | undefined> {
    const space = new RepositorySpace(this.redis, key.scope);
    for (;;) {
      const [stored, revision] = await this.redis.hmget(toKey(key), 'json', 'revision');
      const json = stored ?? (blank && JSON.stringify(blank));
      if (!json) return undefined;
      const [before, record] = [JSON.parse(json) as PullRecord, JSON.parse(json) as PullRecord];
      const writes: Write[] = [];
      edit(record, writes);
      if (JSON.stringify(record) === stored && writes.length === 0) return record;

      writes.push(
        ...new Learning(space).writesFor(key.pull, before, record),
        ...writesFor(key, record),
        ...indexWrites(key, before, record),
      );
      const result = await space.write(writes, { key: toKey(key), revision: revision ?? '' });
      if (result !== 'conflict') return result === 'written' ? record : undefined;
    }
  }
}

/** When the last review finished, in milliseconds. */
export function findFinishTime({ run, outcome }: PullRecord): number {
  return (run?.askedAt ?? 0) + (outcome?.ms ?? 0);
}

function toKey({ scope, pull }: PullKey): string {
  return KEYS.inRepository(scope, `pull:${pull}`);
}

function headKey(scope: Scope, head: string): string {
  return KEYS.inRepository(scope, `head:${head}`);
}

function indexWrites(
  { scope, pull }: PullKey,
  { run: was }: PullRecord,
  { run, closed }: PullRecord,
): Write[] {
  if (!run) return [];
  return [
    ...(was && was.head !== run.head ? [['HDEL', headKey(scope, was.head), pull] as const] : []),
    ['HSET', headKey(scope, run.head), pull, 1],
    ['EXPIRE', headKey(scope, run.head), secondsFor(closed ? 'closedPulls' : 'openPulls')],
  ];
}

function writesFor(key: PullKey, record: PullRecord): Write[] {
  const live = isRunning(record) ? (record.run?.generation ?? 0) : 0;
  const listed = (list: string, isDue: boolean, at: number): Write =>
    isDue ? ['ZADD', list, at, pullId(key)] : ['ZREM', list, pullId(key)];
  return [
    ['HSET', toKey(key), 'json', JSON.stringify(record), 'live', live],
    ['HINCRBY', toKey(key), 'revision', 1],
    ['EXPIRE', toKey(key), secondsFor(record.closed ? 'closedPulls' : 'openPulls')],
    listed(KEYS.unsettled, !isSettled(record), Date.now() + SETTLING_MS),
    listed(KEYS.polls, hasReactionsToRead(record), Date.now()),
    listed(KEYS.incomplete, isLeftIncomplete(record), findFinishTime(record)),
  ];
}

import type { Redis } from 'ioredis';
import { z } from 'zod';
import { UsageError } from '../domain/errors.js';
import { FORMAT, keysMatching } from './connection.js';
import { KEYS, PREFIX } from './keys.js';

// An export is JSON Lines: a heading, a line for each key, and a last line that counts them.

const BATCH = 200;
/** These belong to running processes. The work that the queues stood for is found again from the records. */
const TRANSIENT = [`${KEYS.queues}:`, KEYS.lease(''), KEYS.session(''), KEYS.format, KEYS.derived];

const headingSchema = z.object({ diffjury: z.literal('export'), format: z.int() });
const endingSchema = z.object({ keys: z.int() });
const about = { key: z.string().startsWith(PREFIX), seconds_left: z.int().positive().optional() };
const entrySchema = z.discriminatedUnion('type', [
  z.object({ ...about, type: z.literal('string'), value: z.string() }),
  z.object({ ...about, type: z.literal('list'), value: z.array(z.string()).min(1) }),
  z.object({ ...about, type: z.literal('hash'), value: z.record(z.string(), z.string()) }),
  z.object({ ...about, type: z.literal('zset'), value: z.record(z.string(), z.number()) }),
]);

export type Entry = z.output<typeof entrySchema>;

export async function* exportLines(redis: Redis): AsyncGenerator<string> {
  yield JSON.stringify({ diffjury: 'export', format: FORMAT, at: new Date().toISOString() });
  const keys = (await keysMatching(redis, `${PREFIX}*`))
    .filter((key) => !TRANSIENT.some((start) => key.startsWith(start)))
    .sort();
  let count = 0;
  while (keys.length > 0) {
    for (const entry of await Promise.all(keys.splice(0, BATCH).map((key) => read(redis, key)))) {
      if (!entry) continue;
      count += 1;
      yield JSON.stringify(entry);
    }
  }
  yield JSON.stringify({ keys: count });
}

/** Throws a `UsageError` at the first fault, which for a file that was cut short is at its end. */
export async function* entriesIn(lines: AsyncIterable<string>, source: string): AsyncGenerator<Entry> {
  const fault = (problem: string): UsageError =>
    new UsageError(`${source} ${problem}. Nothing was imported.`);
  let [number, count] = [0, 0];
  let format: number | undefined;
  let total: number | undefined;
  for await (const line of lines) {
    number += 1;
    if (!line.trim()) continue;
    const json = parseJson(line.trim());
    if (format === undefined) {
      format = headingSchema.safeParse(json).data?.format;
      if (format === undefined) throw fault('is not the UTF-8 output of `diffjury data export`');
      if (format !== FORMAT)
        throw fault(`has format ${format}, and this diffjury reads ${FORMAT}: upgrade it`);
      continue;
    }
    const entry = entrySchema.safeParse(json).data;
    const ending = endingSchema.safeParse(json).data;
    if (total !== undefined || !(entry ?? ending)) throw fault(`is damaged at line ${number}`);
    total = ending?.keys;
    if (!entry) continue;
    count += 1;
    yield entry;
  }
  if (total !== count) throw fault(format === undefined ? 'is empty' : 'is incomplete: export it again');
}

/** Hashes and sorted sets are merged, since some are shared between repositories. */
export async function restore(redis: Redis, entry: Entry): Promise<void> {
  const { key, seconds_left: seconds } = entry;
  const writes = redis.multi();
  if (entry.type === 'string') writes.set(key, entry.value);
  if (entry.type === 'list') writes.del(key).call('RPUSH', [key, ...entry.value]);
  if (entry.type === 'hash') writes.hset(key, entry.value);
  if (entry.type === 'zset')
    for (const [member, score] of Object.entries(entry.value)) writes.zadd(key, score, member);
  if (seconds) writes.expire(key, seconds);
  const failure = (await writes.exec())?.find(([error]) => error)?.[0];
  if (failure) throw failure;
}

/** Undefined for a key that has just expired. */
async function read(redis: Redis, key: string): Promise<Entry | undefined> {
  const [type, ms] = await Promise.all([redis.type(key), redis.pttl(key)]);
  const readers: Record<string, () => Promise<unknown>> = {
    string: () => redis.get(key),
    list: () => redis.lrange(key, 0, -1),
    hash: () => redis.hgetall(key),
    zset: async () => {
      const flat = await redis.zrangebyscore(key, '-inf', '+inf', 'WITHSCORES');
      return Object.fromEntries(
        flat.flatMap((member, at) => (at % 2 ? [] : [[member, Number(flat[at + 1])]])),
      );
    },
  };
  const value = await readers[type]?.();
  if (!value || (typeof value === 'object' && Object.keys(value).length === 0)) return undefined;
  return entrySchema.parse({ key, type, value, seconds_left: ms > 0 ? Math.ceil(ms / 1000) : undefined });
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

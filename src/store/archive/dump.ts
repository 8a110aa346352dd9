import type { Redis } from 'ioredis';
import { chunk } from '../../domain/collections.js';
import { scanKeys } from '../connection.js';
import { PREFIX } from '../keys.js';
import { type Entry, isExported } from './format.js';

const KEYS_AT_ONCE = 200;
const START = '0';

// For each key: its type, its time to live, and one step of a scan. The lists that we keep are short.
// The answer is one JSON text, since decoding thousands of small replies is most of what a client would do.
const READ = `
local parts = {}
for at, key in ipairs(KEYS) do
  local kind, step = redis.call('TYPE', key).ok, {'0', {}}
  if kind == 'string' then step[2] = {redis.call('GET', key)}
  elseif kind == 'list' then step[2] = redis.call('LRANGE', key, 0, -1)
  elseif kind == 'hash' then step = redis.call('HSCAN', key, ARGV[at], 'COUNT', 200)
  elseif kind == 'zset' then step = redis.call('ZSCAN', key, ARGV[at], 'COUNT', 200) end
  parts[at] = {key = key, type = kind, ms = redis.call('PTTL', key), cursor = step[1], flat = step[2][1] and step[2]}
end
return cjson.encode(parts)`;

interface Part {
  key: string;
  type: string;
  ms: number;
  cursor: string;
  /** Absent for a key that has just gone, and for a step that found nothing. */
  flat?: string[];
}

/** All that is stored, a little at a time. It writes nothing, so a Redis that is full allows it. */
export async function* dump(redis: Redis): AsyncGenerator<Entry[]> {
  for await (const found of scanKeys(redis, `${PREFIX}*`)) {
    for (const keys of chunk(found.filter(isExported).sort(), KEYS_AT_ONCE)) {
      let unread = keys.map((key) => ({ key, cursor: START }));
      while (unread.length > 0) {
        const args = [...unread.map(({ key }) => key), ...unread.map(({ cursor }) => cursor)];
        const parts = JSON.parse(String(await redis.eval(READ, unread.length, args))) as Part[];
        yield parts.flatMap(toEntries);
        unread = parts.filter(({ cursor }) => cursor !== START);
      }
    }
  }
}

function toEntries({ key, type, ms, flat }: Part): Entry[] {
  const about = { key, seconds_left: ms < 0 ? undefined : Math.floor(ms / 1000) + 1 };
  const pair = <Value>(read: (text: string) => Value): Record<string, Value> =>
    Object.fromEntries(chunk(flat ?? [], 2).map(([name = '', text = '']) => [name, read(text)]));
  switch (type) {
    case 'none':
      return [];
    case 'string':
      return [{ ...about, type, value: flat?.[0] ?? '' }];
    case 'list':
      return [{ ...about, type, value: flat ?? [] }];
    case 'hash':
      return flat ? [{ ...about, type, value: pair(String) }] : [];
    case 'zset':
      return flat ? [{ ...about, type, value: pair(Number) }] : [];
    default:
      throw new Error(`${key} is a ${type}, which an export cannot hold`);
  }
}

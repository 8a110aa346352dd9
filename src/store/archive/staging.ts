import type { Redis } from 'ioredis';
import { chunk } from '../../domain/collections.js';
import { scanKeys } from '../connection.js';
import { KEYS } from '../keys.js';
import type { Entry } from './format.js';

/** An import's keys wait under this prefix, where nothing reads them, until all have arrived. */
const STAGED = `${KEYS.import}:`;
const BATCH_CHARACTERS = 250_000;
const ITEMS_AT_ONCE = 500;

const WRITE = `for _, write in ipairs(cjson.decode(ARGV[1])) do redis.call(unpack(write)) end`;

// Hashes and sorted sets are merged, since some are shared between repositories. An account keeps the larger
// of each sum, for the longer time. A script that has begun with a deletion may write in a Redis that is full.
const MOVE = `
redis.call('DEL', ARGV[1])
for _, staged in ipairs(KEYS) do
  local key = staged:sub(#ARGV[1] + 1)
  local kind = redis.call('TYPE', staged).ok
  if (kind == 'hash' or kind == 'zset') and redis.call('TYPE', key).ok == kind then
    local ms = math.max(redis.call('PTTL', staged), redis.call('PTTL', key))
    if kind == 'zset' then redis.call('ZUNIONSTORE', key, 2, key, staged, 'AGGREGATE', 'MAX') else
      local isAccount, flat = key:find(':installation:[^:]+:spend:'), redis.call('HGETALL', staged)
      for at = 1, #flat, 2 do
        local spent = isAccount and tonumber(redis.call('HGET', key, flat[at]))
        if not spent or spent < (tonumber(flat[at + 1]) or 0) then redis.call('HSET', key, flat[at], flat[at + 1]) end
      end
    end
    if ms > 0 then redis.call('PEXPIRE', key, ms) end
    redis.call('UNLINK', staged)
  elseif kind ~= 'none' then redis.call('RENAME', staged, key) end
end`;

export async function stage(redis: Redis, entries: AsyncIterable<Entry>): Promise<void> {
  let batch = '';
  const flush = async (): Promise<void> => {
    await redis.eval(WRITE, 0, `[${batch.slice(1)}]`);
    batch = '';
  };
  for await (const entry of entries) {
    for (const write of listWrites(entry)) {
      batch += `,${JSON.stringify(write)}`;
      if (batch.length > BATCH_CHARACTERS) await flush();
    }
  }
  await flush();
}

/** Puts the staged keys in their places. It can be run again if it was cut short. */
export async function moveStaged(redis: Redis): Promise<void> {
  for await (const found of scanKeys(redis, `${STAGED}*`))
    for (const keys of chunk(found, ITEMS_AT_ONCE)) await redis.eval(MOVE, keys.length, ...keys, STAGED);
}

export async function discardStaged(redis: Redis): Promise<void> {
  for await (const found of scanKeys(redis, `${STAGED}*`))
    for (const keys of chunk(found, ITEMS_AT_ONCE)) await redis.unlink(keys);
}

function* listWrites(entry: Entry): Generator<string[]> {
  const key = STAGED + entry.key;
  switch (entry.type) {
    case 'string':
      yield ['SET', key, entry.value];
      break;
    case 'list':
      // A scan can meet a key twice.
      yield ['DEL', key];
      for (const items of chunk(entry.value, ITEMS_AT_ONCE)) yield ['RPUSH', key, ...items];
      break;
    case 'hash':
      for (const fields of chunk(Object.entries(entry.value), ITEMS_AT_ONCE))
        yield ['HSET', key, ...fields.flat()];
      break;
    case 'zset':
      for (const members of chunk(Object.entries(entry.value), ITEMS_AT_ONCE))
        yield ['ZADD', key, ...members.flatMap(([member, score]) => [String(score), member])];
  }
  if (entry.seconds_left) yield ['EXPIRE', key, String(entry.seconds_left)];
}

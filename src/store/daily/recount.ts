import type { Redis } from 'ioredis';
import { sum, unique } from '../../domain/collections.js';
import { type Day, DAY_MS } from '../../domain/days.js';
import { Counter } from '../../pull/learning/counter.js';
import { addParts, addTotals, type PartTotals, type Totals } from '../../pull/learning/totals.js';
import { History } from '../history.js';
import { KEYS, readInstallation, type Scope } from '../keys.js';
import { Learning } from '../learning.js';
import { type Spent, spentIn } from '../ledger.js';
import { RepositorySpace } from '../repository-space.js';
import { writeAuditLine, writeReviewLine, writeTitleLines } from './lines.js';
import { EVERYTHING, findExpiry, type Sheet, SHEETS, SPENDING } from './marks.js';

/** What all installations spent in a day, by the ledger. */
export interface DaySpending extends Spent {
  /** The most that one of them did. */
  mostUsd: number;
}

/** A repository's field in each of a day's sheets. It is empty where there is nothing to keep. */
type Fields = Record<Sheet, string>;

// Past the three plain arguments come triples of a hash, a field and its value. A value that is empty deletes.
const COMMIT = `
if (redis.call('HGET', KEYS[2], 'revision') or '') ~= ARGV[1] then return 0 end
redis.call('HINCRBY', KEYS[2], 'revision', 1)
for at = 4, #ARGV, 3 do
  if ARGV[at + 2] == '' then redis.call('HDEL', ARGV[at], ARGV[at + 1])
  else redis.call('HSET', ARGV[at], ARGV[at + 1], ARGV[at + 2]) end
end
for what, count in pairs(cjson.decode(ARGV[2])) do
  if redis.call('HGET', KEYS[1], what) == count then redis.call('HDEL', KEYS[1], what) end
end
for at = 2, #KEYS do redis.call('PEXPIREAT', KEYS[at], ARGV[3]) end
return 1`;

/**
 * Counts what is marked as stale in one day from the stored reviews and feedback, and adds the day up again.
 * It writes nothing, and gives false, if another process has done so meanwhile.
 */
export async function recount(redis: Redis, day: Day): Promise<boolean> {
  const key = (name: string): string => KEYS.inDay(day, name);
  // The revision is read first, so whatever changes after it is caught.
  const [revision, marks] = await Promise.all([
    redis.hget(key('sums'), 'revision'),
    redis.hgetall(key('stale')),
  ]);
  if (Object.keys(marks).length === 0) return true;
  const [known, totals, parts] = await Promise.all([
    redis.hkeys(KEYS.repositories).then((scopes) => new Set(scopes)),
    redis.hgetall(key('totals')),
    redis.hgetall(key('parts')),
  ]);

  const isStale = (what: string): boolean => what in marks || EVERYTHING in marks;
  const scopes = [...[...known].filter(isStale), ...Object.keys(totals).filter((scope) => !known.has(scope))];
  const counted = await Promise.all(
    scopes.map(async (scope) => ({
      scope,
      fields: known.has(scope) ? await count(redis, scope, day) : undefined,
    })),
  );
  const writes = counted.flatMap(({ scope, fields }) =>
    fields || scope in totals ? SHEETS.flatMap((sheet) => [key(sheet), scope, fields?.[sheet] ?? '']) : [],
  );
  for (const { scope, fields } of counted)
    [totals[scope], parts[scope]] = [fields?.totals ?? '', fields?.parts ?? ''];

  const sums = {
    totals: addTotals(parseValues<Totals>(totals)),
    parts: addParts(parseValues<PartTotals>(parts)),
    ...(isStale(SPENDING) && { spending: await addSpending(redis, [...known], day) }),
  };
  for (const [name, value] of Object.entries(sums)) writes.push(key('sums'), name, JSON.stringify(value));
  const keys = ['stale', 'sums', ...SHEETS].map(key);
  const args = [
    COMMIT,
    keys.length,
    ...keys,
    revision ?? '',
    JSON.stringify(marks),
    findExpiry(day),
    ...writes,
  ];
  return (await redis.call('EVAL', args)) === 1;
}

async function count(redis: Redis, scope: Scope, day: Day): Promise<Fields | undefined> {
  const space = new RepositorySpace(redis, scope);
  const span = [Date.parse(day), Date.parse(day) + DAY_MS] as const;
  const { feedback, audit } = new Learning(space);
  const [rows, entries, acts] = await Promise.all([
    new History(space).rows(...span),
    feedback.list(...span),
    audit.list(...span),
  ]);
  if (rows.length + entries.length + acts.length === 0) return undefined;
  const counter = new Counter(rows);
  counter.add(entries);
  return {
    totals: JSON.stringify(counter.totals),
    parts: JSON.stringify(counter.parts),
    reviews: rows.map((row) => writeReviewLine(row, counter.listTags(row))).join('\n'),
    titles: writeTitleLines(rows),
    audit: acts.map(writeAuditLine).join('\n'),
  };
}

async function addSpending(redis: Redis, scopes: readonly Scope[], day: Day): Promise<DaySpending> {
  const each = await Promise.all(
    unique(scopes.map(readInstallation)).map((installation) => spentIn(redis, installation, day)),
  );
  return {
    usd: sum(each.map(({ usd }) => usd)),
    tokens: sum(each.map(({ tokens }) => tokens)),
    unpricedTokens: sum(each.map(({ unpricedTokens }) => unpricedTokens)),
    mostUsd: each.reduce((most, { usd }) => Math.max(most, usd), 0),
  };
}

function parseValues<Value>(hash: Record<string, string>): Value[] {
  return Object.values(hash).flatMap((json) => (json ? [JSON.parse(json) as Value] : []));
}

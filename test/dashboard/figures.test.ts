import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { loadHistory } from '../../bench/history-loader.js';
import { runCli } from '../../src/cli/program.js';
import { findOutsideCosts } from '../../src/dashboard/cost.js';
import { PATHS, reviewPath } from '../../src/dashboard/paths.js';
import { sum } from '../../src/domain/collections.js';
import { DAY_MS, toDay } from '../../src/domain/days.js';
import { median } from '../../src/domain/median.js';
import { figureCells } from '../../src/pull/learning/feedback-table.js';
import type { Figures } from '../../src/pull/learning/feedback-figures.js';
import { checkTotals, keepTotals } from '../../src/store/daily/rebuild.js';
import { KEYS } from '../../src/store/keys.js';
import { readByScore } from '../../src/store/read-by-score.js';
import { listLinks, TOKEN } from '../support/operator.js';
import { useDashboard } from './rig.js';

const rig = useDashboard();
const [FIRST, SECOND] = ['1-1000', '2-1001'];
const USAGE = { calls: 1, input_tokens: 900, cached_tokens: 0, output_tokens: 100 };

async function live(weeks: number): Promise<void> {
  await loadHistory(rig.store.redis, { weeks, pullsAWeek: 12, repositories: 2, installations: 2 });
  await rig.store.rebuildTotals();
}

test('the median is that of the sorted numbers', () => {
  const holds = fc.property(fc.array(fc.nat(50), { minLength: 1 }), (numbers) => {
    const [sorted, middle] = [numbers.toSorted((a, b) => a - b), (numbers.length - 1) / 2];
    expect(median(numbers)).toBe(
      sum([Math.floor(middle), Math.ceil(middle)].map((at) => sorted[at] ?? NaN)) / 2,
    );
  });
  fc.assert(holds, { seed: 1 });
});

test('the median of an even number of reviews lies between the middle two, over days and repositories', async () => {
  await live(0);
  for (const [pull, ms] of [1000, 2000, 5000, 9000].entries())
    await rig.finish(pull % 2 ? FIRST : SECOND, { pull, ms, at: Date.now() - pull * DAY_MS });

  expect(await rig.operator.readTiles(PATHS.overview)).toMatchObject({
    Reviews: '4',
    'Median time': '3.5 s',
  });
  const rows = await rig.operator.readRows(PATHS.repositories, 'Median time');
  expect(rows.map((row) => row['Median time'])).toEqual(['5.5 s', '3.0 s']);
});

test('each count links to just as many reviews', async () => {
  await live(5);
  const pages = [PATHS.overview, PATHS.repositories].map((path) => rig.operator.read(`${path}?days=30`));
  const counts = (await Promise.all(pages)).flatMap(listLinks).filter(({ text }) => /^\d+$/.test(text));
  const timed = listLinks(await rig.operator.read(`${PATHS.feedback}?days=30`)).flatMap(
    ({ address, text }) => {
      const count = / s \((\d+)\)$/.exec(text)?.[1];
      return count && !address.includes('rule') ? [{ address, text: count }] : [];
    },
  );

  expect([counts.length, timed.length]).toEqual([6, 13]);
  for (const { address, text } of [...counts, ...timed])
    expect([address, (await rig.operator.readRows(address, 'Commit')).length]).toEqual([
      address,
      Number(text),
    ]);
});

test('the daily totals give what `diffjury feedback` counts from data that has no index', async () => {
  await loadHistory(rig.store.redis, { weeks: 5, pullsAWeek: 12, repositories: 2 });
  let json = '';
  const stdout = { write: (text: string) => (json += text) };
  const { host, port } = rig.store.redis.options;
  const context = {
    env: { REDIS_URL: `redis://${host}:${port}` },
    stdout,
    stderr: stdout,
    signal: new AbortController().signal,
  };
  await runCli(['feedback', '--format', 'json'], context);
  const { total, repositories, reviewers, rules } = JSON.parse(json) as Figures;
  await rig.store.rebuildTotals();

  const shown = await rig.operator.readRows(`${PATHS.feedback}?days=90`, 'Findings');
  expect(total.findings).toBeGreaterThan(50);
  expect(shown.map((row) => Object.values(row))).toEqual(
    expect.arrayContaining(
      [total, ...repositories, ...reviewers, ...rules].map((each) => [each.name, ...figureCells(each)]),
    ),
  );
});

test('a decision that comes days later changes the day of its finding', async () => {
  await live(1);
  const { feedback } = rig.store.learning(FIRST);
  const entry = (await feedback.list()).find((each) => each.kind === 'finding' && each.state === 'fixed');
  if (entry?.kind !== 'finding') throw new Error('No finding was fixed.');
  const read = async (): Promise<number | undefined> => {
    await rig.store.totals.refresh();
    return (await rig.store.totals.read([toDay(entry.at)]))[0]?.useful;
  };
  const before = Number(await read());
  for (const [name, ...args] of feedback.put({ ...entry, state: 'ignored' }))
    await rig.store.redis.call(name, args);

  expect(await read()).toBe(before - 1);
});

test('reviews that end while others count, and while all is counted again, are counted once', async () => {
  await live(0);
  const writing = Array.from({ length: 30 }, async (_, pull) => {
    for (let turn = 0; turn < pull; turn += 1) await rig.store.redis.ping();
    await rig.finish(pull % 2 ? FIRST : SECOND, { pull });
    await rig.store.totals.refresh();
  });
  await Promise.all([...writing, rig.store.rebuildTotals()]);

  expect(await rig.operator.readTiles(PATHS.overview)).toMatchObject({ Reviews: '30' });
});

test('a removed repository leaves the figures and the lists, even of a Redis that is full', async () => {
  await live(3);
  const { redis } = rig.store;
  const own = await rig.operator.readTiles(`${PATHS.reviews}?days=90&repository=${SECOND}`);
  await redis.config('SET', 'maxmemory', '1');
  await rig.store.repositories.remove(FIRST).finally(() => redis.config('SET', 'maxmemory', '0'));

  expect(await rig.operator.readTiles(`${PATHS.reviews}?days=90`)).toEqual(own);
  const sheets = await Promise.all((await redis.keys(KEYS.inDay('*', '*'))).map((key) => redis.hkeys(key)));
  expect([await redis.keys(`*${FIRST}*`), sheets.flat().includes(FIRST)]).toEqual([[], false]);
});

test('reviews that an earlier release stored later on are noticed, and a page says so until they are counted', async () => {
  await live(0);
  await checkTotals(rig.store.redis);
  expect(await rig.operator.read(PATHS.overview)).not.toContain('still being counted');

  await loadHistory(rig.store.redis, { weeks: 1, pullsAWeek: 12, repositories: 2 });
  await checkTotals(rig.store.redis);
  expect(await rig.operator.read(PATHS.overview)).toContain('still being counted');

  await keepTotals(rig.store.redis);
  expect(await rig.operator.readTiles(`${PATHS.overview}?days=30`)).toMatchObject({ Reviews: '36' });
});

test('feedback of over a year ago is dropped, also where an earlier release wrote it', async () => {
  await live(0);
  const entry = (days: number): string =>
    JSON.stringify({ kind: 'missed', at: new Date(Date.now() - days * DAY_MS) });
  await rig.store.redis.hset(KEYS.inRepository(FIRST, 'feedback'), { old: entry(366), young: entry(364) });
  await rig.store.trim();

  expect(await rig.store.redis.hkeys(KEYS.inRepository(FIRST, 'feedback'))).toEqual(['young']);
});

test('a sorted set is read whole in batches, however many members share a score', async () => {
  const members = Array.from({ length: 3500 }, (_, at) => String(10_000 + at));
  await rig.store.redis.zadd(
    'set',
    ...members.flatMap((member, at) => [at < 900 ? 1 : at < 3200 ? 2 : at, member]),
  );
  const read = [];
  for await (const batch of readByScore(rig.store.redis, 'set', 0, Infinity)) read.push(...batch);

  expect(read).toEqual(members);
});

test('a cost that is not known is never nothing, and one that is tiny is not either', async () => {
  await live(0);
  await rig.finish(FIRST, { usage: { ...USAGE, cost_usd: null } });
  expect(await rig.operator.readTiles(PATHS.overview)).toMatchObject({ 'Cost of reviews': 'no price' });

  await rig.finish(SECOND, { usage: { ...USAGE, cost_usd: 0.0002 } });
  expect(await rig.operator.readTiles(PATHS.overview)).toMatchObject({
    'Cost of reviews': 'at least $0.000200',
  });
});

test.each([
  ['$0.000200', { ...USAGE, cost_usd: 0.0002 }, '1,000 tokens, $0.000200'],
  ['no price', { ...USAGE, cost_usd: null }, '1,000 tokens, no price'],
  ['-', { calls: 0, input_tokens: 0, cached_tokens: 0, output_tokens: 0, cost_usd: 0 }, 'no model calls'],
])("a cost that is listed as %s is the same on its review's page", async (listed, usage, said) => {
  await live(0);
  await rig.finish(FIRST, { usage });

  expect(await rig.operator.readRows(PATHS.reviews, 'Cost')).toMatchObject([{ Cost: listed }]);
  expect(await rig.operator.read(reviewPath({ scope: FIRST, pull: 1, generation: 3 }))).toContain(
    `${said}</p>`,
  );
});

test('a full Redis is named to whoever signs in, and to whoever is signed in', async () => {
  await live(0);
  await rig.finish(FIRST, {});
  await rig.store.redis.config('SET', 'maxmemory', '1');
  const [signIn, overview] = await Promise.all([
    rig.operator.request(PATHS.signIn, { token: TOKEN }),
    rig.operator.read(PATHS.overview),
  ]).finally(() => rig.store.redis.config('SET', 'maxmemory', '0'));

  expect([signIn.status, await signIn.text()]).toEqual([503, expect.stringContaining('Redis is full.')]);
  expect(overview).toContain('could not be counted in. Redis is full.');
});

test('the lines of spending add up to their total as they are shown', async () => {
  await live(0);
  const account = KEYS.inInstallation(1, `spend:${toDay(Date.now())}`);
  await rig.store.redis.hset(account, { tokens: 2000, usd: 7.638 });
  await rig.finish(FIRST, { usage: { ...USAGE, cost_usd: 6.944 } });
  await rig.store.rebuildTotals();
  const lines = await rig.operator.readRows(PATHS.overview, 'Spent on');

  expect(lines.map(({ Cost }) => Cost)).toEqual(['$6.94', '$0.70', '$7.64']);
});

test('what a review spent before midnight is not spending outside reviews', () => {
  const costs = (...cents: number[]): Parameters<typeof findOutsideCosts>[0] =>
    cents.map((each) => ({ microUsd: each * 10_000, tokens: each, unpricedTokens: 0 }));

  expect(findOutsideCosts(costs(30, 10), costs(0, 35))).toEqual(costs(5, 0));
});

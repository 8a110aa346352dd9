import { beforeEach, expect, test } from '@jest/globals';
import { loadHistory } from '../../bench/history-loader.js';
import { PATHS, reviewPath } from '../../src/dashboard/paths.js';
import { DAY_MS, toDay } from '../../src/domain/days.js';
import type { PullRecord } from '../../src/pull/record.js';
import { blankRecord } from '../../src/pull/runs.js';
import { KEYS } from '../../src/store/keys.js';
import { listLinks, TOKEN } from '../support/operator.js';
import { inventPull, inventRecord } from '../../bench/invented-pull.js';
import { useDashboard } from './rig.js';

const rig = useDashboard();
const [FIRST, SECOND] = ['1-1000', '2-1001'];

beforeEach(async () => {
  await loadHistory(rig.store.redis, { weeks: 0, repositories: 2 });
});

async function listTitles(query: string): Promise<(string | undefined)[]> {
  return (await rig.operator.readRows(`${PATHS.reviews}?${query}`, 'Review')).map(({ Review }) => Review);
}

async function failReview(pull: number, changes: Partial<PullRecord> = {}): Promise<void> {
  const invented = inventPull(0, pull, Date.now());
  const rows = invented.rows.map((row) => ({ ...row, status: 'failed' as const }));
  const record = { ...inventRecord({ ...invented, rows, closed: false }), ...changes };
  await rig.store.pulls.note(
    { scope: FIRST, pull },
    (each) => void Object.assign(each, record),
    blankRecord(),
  );
  await rig.finish(FIRST, { pull, status: 'failed' });
}

test('pages hold each review once, though many ended in the same millisecond', async () => {
  const at = Date.now();
  for (let pull = 1; pull <= 120; pull += 1)
    await rig.finish(pull % 2 ? FIRST : SECOND, { pull, at: pull > 100 ? at - DAY_MS : at });
  const titles = await listTitles('');

  expect([titles.length, new Set(titles).size]).toEqual([120, 120]);
});

test('reviews are found by their words, number, commit, repository, status and day', async () => {
  const earlier = Date.now() - 10 * DAY_MS;
  await rig.finish(FIRST, { pull: 1, title: 'Größe\nof 100% [a-z]*', head: 'abc1234'.padEnd(40, '0') });
  await rig.finish(SECOND, { pull: 12, title: 'Complete |FAILED| tax', status: 'partial' });
  await rig.finish(SECOND, { pull: 3, title: 'Old tax', status: 'failed', at: earlier });
  const cases = {
    'q=GRÖßE': [1],
    'q=100%25+[a-z]*': [1],
    'q=%231': [1],
    [`q=${'abc1234'.padEnd(40, '0')}`]: [1],
    'q=service-1+tax&days=30': [12, 3],
    'q=service-0+tax': [],
    'q=complete': [12],
    'status=failed': [],
    'status=incomplete&days=30': [12, 3],
    'repository=Team-0/service-0': [1],
    [`days=${toDay(earlier)}`]: [3],
  };

  for (const [query, pulls] of Object.entries(cases))
    expect([query, (await listTitles(query)).map((title = '') => parseInt(title.slice(1)))]).toEqual([
      query,
      pulls,
    ]);
});

test.each([
  ['before=yesterday', 400],
  ['days=2001-01-01', 404],
  ['repository=acme/none', 404],
  ['days=x&status=x&page=-3', 200],
])('?%s is answered with %d', async (query, status) => {
  expect((await rig.operator.request(`${PATHS.reviews}?${query}`)).status).toBe(status);
});

test('a review that has expired is not linked to, and its page leads to the pull request', async () => {
  await rig.finish(FIRST, { title: 'Old' });
  await rig.store.redis.del(KEYS.inRepository(FIRST, 'review:1-3'));
  const page = await rig.operator.request(reviewPath({ scope: FIRST, pull: 1, generation: 3 }));

  expect(await listTitles('')).toEqual(['#1 Old (details expired)']);
  expect(await rig.operator.read(PATHS.reviews)).not.toContain('/pulls/1/reviews/');
  expect([page.status, await page.text()]).toEqual([
    404,
    expect.stringMatching(/expired.*service-0\/pull\/1"/s),
  ]);
});

test('lessons are paged across repositories, and forgetting one twice names it and takes no other', async () => {
  for (let id = 0; id < 130; id += 1) {
    const lesson = { id: `id${id}`, text: `Rule ${id}.`, pull: 1, by: 'ann', at: new Date().toISOString() };
    await rig.store.learning(id < 70 ? FIRST : SECOND).teach({ ...lesson, kind: 'rule' });
  }
  await rig.operator.request(PATHS.forget, { scope: FIRST, id: 'id7' });
  const { headers } = await rig.operator.request(PATHS.forget, { scope: FIRST, id: 'id7' });
  const left = (await rig.operator.readRows(PATHS.learning, 'Lesson')).map(({ Lesson }) => Lesson);

  expect(await rig.operator.read(headers.get('location') ?? '')).toContain('team-0/service-0: Rule 7.');
  expect([left.length, new Set(left).size, left.includes('Rule 7.')]).toEqual([129, 129, false]);
});

test('the audit log is paged across repositories, the newest first', async () => {
  for (let pull = 1; pull <= 70; pull += 1) {
    const [at, act] = [new Date(Date.now() - pull * 3600_000).toISOString(), 'forget all' as const];
    await rig.store
      .learning(pull % 2 ? FIRST : SECOND)
      .forget([], { act, via: 'command', pull, target: '1', subject: String(pull), by: 'ann', at });
  }
  const list = async (query: string): Promise<number[]> =>
    (await rig.operator.readRows(PATHS.audit + query, 'Subject')).map(({ Subject }) => Number(Subject));

  expect(await list('')).toEqual(Array.from({ length: 70 }, (_, index) => index + 1));
  expect(await list(`?repository=${FIRST}`)).toHaveLength(35);
});

test('Review again counts once, even when it comes again after that review has begun or ended', async () => {
  await failReview(1);
  const key = { scope: FIRST, pull: 1 };
  const send = async (generation = '3'): Promise<unknown> => {
    await rig.operator.request(PATHS.retry, { scope: FIRST, pull: '1', generation });
    return (await rig.store.pulls.load(key))?.request;
  };
  const move = (state: 'running' | 'done'): Promise<unknown> =>
    rig.store.pulls.note(key, (record) => {
      record.request = undefined;
      Object.assign(record.run ?? {}, { generation: 4, state });
    });

  expect(await Promise.all([send(), send()])).toEqual([{ full: false }, { full: false }]);
  await move('running');
  expect([await send(), await send('')]).toEqual([undefined, undefined]);
  await move('done');
  expect([await send(), await send('4')]).toEqual([undefined, { full: false }]);
});

test('Review again is offered only on open pull requests, also after the list is made again', async () => {
  await Promise.all([failReview(1), failReview(2, { closed: true })]);
  await rig.store.redis.del(KEYS.incomplete);
  await rig.store.rebuildTotals();
  const pages = [1, 2].map((pull) => rig.operator.read(reviewPath({ scope: FIRST, pull, generation: 3 })));

  expect((await Promise.all(pages)).map((page) => page.includes('Review again'))).toEqual([true, false]);
  expect(
    listLinks(await rig.operator.read(PATHS.queues)).filter(({ text }) => /service-0#/.test(text)),
  ).toEqual([{ address: 'https://github.example/team-0/service-0/pull/1', text: 'team-0/service-0#1' }]);
});

test.each([
  [`${PATHS.reviews}?q=a%26b&days=30`, `${PATHS.reviews}?q=a%26b&days=30`],
  ['//elsewhere.example', PATHS.overview],
  ['/dashboard/../metrics', PATHS.overview],
  [PATHS.signIn, PATHS.overview],
])('signing in on the way to %s leads to %s', async (next, location) => {
  const { headers } = await rig.operator.request(PATHS.signIn, { token: TOKEN, next });

  expect(headers.get('location')).toBe(location);
});

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { PATHS, repositoryPath, reviewPath } from '../../src/dashboard/paths.js';
import { sum } from '../../src/domain/collections.js';
import { median } from '../../src/domain/median.js';
import { isCounted } from '../../src/store/daily/rebuild.js';
import { Deployment } from '../../test/support/deployment.js';
import { eventually } from '../../test/support/eventually.js';
import { Operator, TOKEN } from '../../test/support/operator.js';
import { loadHistory } from '../history-loader.js';
import type { Row } from './row.js';

const ROUNDS = 11;
const BUSIEST = '1-1000';
/** Each is asked for with 7 days and with 90. */
const PERIOD_PAGES = {
  overview: `${PATHS.overview}?`,
  reviews: `${PATHS.reviews}?`,
  'failed reviews': `${PATHS.reviews}?status=failed&`,
  'a search that finds nothing': `${PATHS.reviews}?q=refund&`,
  'a search for common words that never meet': `${PATHS.reviews}?q=invoice+cookie&`,
  repositories: `${PATHS.repositories}?`,
  'the busiest repository': `${repositoryPath(BUSIEST)}?`,
  feedback: `${PATHS.feedback}?`,
  audit: `${PATHS.audit}?`,
};
const OTHER_PAGES = {
  'a review': reviewPath({ scope: BUSIEST, pull: 100_000, generation: 3 }),
  learning: PATHS.learning,
  queues: PATHS.queues,
};

interface Site {
  app: Deployment;
  operator: Operator;
  /** The processor time of the service and Redis so far. */
  readCpuMs: () => number;
  backfill: Timing;
}

interface Timing {
  ms: number;
  cpuMs: number;
}

/** Every dashboard page with a year of 10,000 pull requests a week behind it, beside one with a week. */
export async function history(): Promise<Row[]> {
  const apps = await Promise.all(
    [1, 2].map(() => Deployment.create({ settings: { DIFFJURY_DASHBOARD_TOKEN: TOKEN } })),
  );
  try {
    const [week, year] = await Promise.all(apps.map((app, index) => openSite(app, index ? 52 : 1)));
    assert.ok(week && year);
    const rows = await describeRedis(year);
    for (const [name, path] of Object.entries(PERIOD_PAGES)) {
      const [alone, short] = await timePage([week, year], `${path}days=7`);
      const [long] = await timePage([year], `${path}days=90`);
      assert.ok(alone && short && long);
      rows.push(...toRows(`${name}, 7 days`, short), ...toRows(`${name}, 90 days`, long));
      rows.push({
        measure: `${name}, 7 days, over the same with one week loaded`,
        value: short.ms / alone.ms,
        unit: '×',
        most: 1.5,
      });
    }
    for (const [name, path] of Object.entries(OTHER_PAGES))
      rows.push(...(await timePage([year], path)).flatMap((timing) => toRows(name, timing)));
    rows.push({ measure: 'load of the machine in the last minute', value: loadavg()[0] ?? 0, unit: '' });
    return [...rows, ...(await timeCommands(year))];
  } finally {
    await Promise.all(apps.map((app) => app.stop()));
  }
}

/** The service starts on data of format 1, and so makes the totals itself. */
async function openSite(app: Deployment, weeks: number): Promise<Site> {
  const { redis } = app.store;
  await redis.config('SET', 'appendonly', 'no');
  await loadHistory(redis, { weeks });
  const { pid, url } = await app.serve('web');
  const pids = [pid, readInfo(await redis.info('server'), 'process_id')];
  // The first field is the main thread's time on a processor, in nanoseconds.
  const readCpuMs = (): number =>
    sum(pids.map((each) => parseInt(readFileSync(`/proc/${each}/schedstat`, 'utf8')) / 1e6));
  const [start, cpuBefore] = [performance.now(), readCpuMs()];
  await eventually('the totals are made', () => isCounted(redis), 15 * 60_000);
  const backfill = { ms: performance.now() - start, cpuMs: readCpuMs() - cpuBefore };
  return { app, operator: await Operator.signIn(url), readCpuMs, backfill };
}

/** The median for each site. They take turns, so that other work on the machine slows them alike. */
async function timePage(sites: readonly Site[], path: string): Promise<Timing[]> {
  const timings = sites.map((): Timing[] => []);
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const [index, { operator, readCpuMs }] of sites.entries()) {
      const [start, cpuBefore] = [performance.now(), readCpuMs()];
      const text = await operator.read(path);
      timings[index]?.push({ ms: performance.now() - start, cpuMs: readCpuMs() - cpuBefore });
      assert.doesNotMatch(text, /being counted|could not be counted/);
    }
  }
  return timings.map((each) => ({
    ms: median(each.map(({ ms }) => ms)),
    cpuMs: median(each.map(({ cpuMs }) => cpuMs)),
  }));
}

async function describeRedis({ app, operator, backfill }: Site): Promise<Row[]> {
  const { redis } = app.store;
  const { Reviews: reviews } = await operator.readTiles(`${PATHS.overview}?days=90`);
  assert.ok(Number(reviews) > 380_000, `the overview counts ${reviews} reviews`);
  return [
    { measure: 'reviews in 90 days', value: Number(reviews), unit: '' },
    { measure: 'keys in Redis', value: await redis.dbsize(), unit: '' },
    {
      measure: 'memory of Redis',
      value: readInfo(await redis.info('memory'), 'used_memory') / 1e6,
      unit: ' MB',
    },
    { measure: 'making the totals at the first start', value: backfill.ms / 1000, unit: ' s' },
    { measure: 'of which on a processor', value: backfill.cpuMs / 1000, unit: ' s' },
  ];
}

async function timeCommands({ app }: Site): Promise<Row[]> {
  const rows: Row[] = [];
  for (const command of ['feedback --days 7', 'feedback', 'data delete --repository team-0/service-0']) {
    const start = performance.now();
    const { exitCode, stderr } = await app.run(command.split(' '));
    assert.equal(exitCode, 0, stderr);
    rows.push({ measure: `diffjury ${command}`, value: (performance.now() - start) / 1000, unit: ' s' });
  }
  return rows;
}

function toRows(measure: string, { ms, cpuMs }: Timing): Row[] {
  return [
    { measure, value: ms, unit: ' ms', most: 300 },
    { measure: 'of which on a processor', value: cpuMs, unit: ' ms' },
  ];
}

function readInfo(info: string, name: string): number {
  return Number(new RegExp(`^${name}:(\\d+)`, 'm').exec(info)?.[1]);
}

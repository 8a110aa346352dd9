import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { getRelease } from '../../checks/upgrade/release.js';
import { logTo } from '../../src/cli/context.js';
import { median } from '../../src/domain/median.js';
import { withOpenStore } from '../../src/store/open-store.js';
import type { StandInPull } from '../../test/stand-ins/github/index.js';
import type { Deployment } from '../../test/support/deployment.js';
import { eventually } from '../../test/support/eventually.js';
import { findsPlanted } from '../../test/support/planted.js';
import { codebase, demandReviewed, openChange, withDeployment } from './codebase.js';
import { Footprint } from './footprint.js';
import type { Row } from './row.js';
import { TimedWebhooks } from './timed-webhooks.js';

const FILES = 5;
const INSTALLATIONS = 40;
const AT_A_TIME = 10;
const A_MINUTE = 120;
/** With a private Redis, which is then one of the children. */
const OPTIONS = { settings: { REDIS_URL: undefined } };

/** Each has a major finding, which is edited and gets an inline comment. */
async function openPulls(app: Deployment, count: number): Promise<StandInPull[]> {
  const repositories = await pLimit(2).map(Array(INSTALLATIONS), (_, variant) =>
    app.newRepository(codebase(4 * FILES, undefined, variant)),
  );
  const turns = Array.from({ length: count / INSTALLATIONS }, () => repositories).flat();
  return pLimit(3).map(turns, (repository, index) =>
    openChange(repository, FILES, index + 1, 'major', index % INSTALLATIONS),
  );
}

async function review(app: Deployment, webhooks: TimedWebhooks, pull: StandInPull): Promise<void> {
  webhooks.send(pull.event('opened'));
  await eventually('it is reviewed', () => pull.checkRuns()[0]?.status === 'completed');
  demandReviewed([pull]);
  app.model.calls.length = app.github.requests.length = 0;
}

/** Keeps ten reviews under way until all are done. */
async function reviewAll(
  app: Deployment,
  webhooks: TimedWebhooks,
  pulls: readonly StandInPull[],
): Promise<void> {
  await pLimit(AT_A_TIME).map(pulls, (pull) => review(app, webhooks, pull));
}

interface Pace {
  aMinute: number;
  median: number;
  p99: number;
  /** At `A_MINUTE`. */
  pacedP99: number;
}

/** First as fast as it will go, and then at a steady pace. */
function measurePace(cli?: string): Promise<Pace> {
  return withDeployment(findsPlanted, OPTIONS, async (app) => {
    const flatOut = await openPulls(app, 520);
    const paced = flatOut.splice(400);
    await app.serve('all', {}, [], cli);
    const webhooks = new TimedWebhooks(app.github);
    const startedAt = Date.now();
    await reviewAll(app, webhooks, flatOut);
    const aMinute = flatOut.length / ((Date.now() - startedAt) / 60_000);
    const whenFull = webhooks.takePercentiles();
    await Promise.all(
      paced.map((pull, index) => sleep((index * 60_000) / A_MINUTE).then(() => review(app, webhooks, pull))),
    );
    return { aMinute, ...whenFull, pacedP99: webhooks.takePercentiles().p99 };
  });
}

function describePace(name: string, pace: Pace): Row[] {
  return [
    { measure: `${name}: ${FILES}-file reviews a minute, flat out`, value: pace.aMinute, unit: '' },
    { measure: `${name}: webhook answer when flat out, median`, value: pace.median, unit: ' ms' },
    { measure: `${name}: webhook answer when flat out, p99`, value: pace.p99, unit: ' ms' },
    { measure: `${name}: webhook answer at ${A_MINUTE} a minute, p99`, value: pace.pacedP99, unit: ' ms' },
  ];
}

/** This build beside the first release. */
export async function throughput(): Promise<Row[]> {
  const release = await getRelease();
  const old = await measurePace(join(release.folder, 'dist/cli/main.js')).finally(() => release.remove());
  const now = await measurePace();
  return [
    ...describePace('First release', old),
    ...describePace('This build', now),
    {
      measure: 'Reviews a minute, over the first release',
      value: now.aMinute / old.aMinute,
      unit: '×',
      least: 2,
    },
    {
      measure: 'p99 when flat out, over the first release',
      value: now.p99 / old.p99,
      unit: '×',
      most: 1 / 3,
    },
  ];
}

export function memory(): Promise<Row[]> {
  return withDeployment(findsPlanted, OPTIONS, async (app) => {
    const pulls = await openPulls(app, Number(process.env.REVIEWS ?? 2000));
    const footprint = new Footprint((await app.serve()).pid, 250);
    await reviewAll(app, new TimedWebhooks(app.github), pulls);
    const peak = footprint.stop();
    await sleep(1000);
    const storage = { redisUrl: undefined, dataDir: app.dataDir };
    const info = await withOpenStore(storage, logTo(process.stderr), ({ redis }) => redis.info('memory'));
    const stored = Number(/^used_memory_dataset:(\d+)/m.exec(info)?.[1]) / 1024;

    const { samples } = footprint;
    const fifth = (index: number): number =>
      median(samples.slice((index * samples.length) / 5, ((index + 1) * samples.length) / 5));
    return [
      {
        measure: `Peak of serve, its children and Redis, over ${pulls.length} reviews`,
        value: peak.megabytes,
        unit: ' MB',
      },
      { measure: 'Peak of summed RSS', value: peak.summed, unit: ' MB', most: 400 },
      ...[0, 1, 2, 3, 4].map((index) => ({
        measure: `Median in fifth ${index + 1} of the run`,
        value: fifth(index),
        unit: ' MB',
      })),
      { measure: 'Last fifth over second fifth', value: fifth(4) / fifth(1), unit: '×', most: 1.1 },
      { measure: 'Kept in Redis for each review', value: stored / pulls.length, unit: ' kB' },
    ];
  });
}

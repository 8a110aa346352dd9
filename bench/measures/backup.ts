import assert from 'node:assert/strict';
import { stat } from 'node:fs/promises';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import type { Redis } from 'ioredis';
import { sum } from '../../src/domain/collections.js';
import { scanKeys } from '../../src/store/connection.js';
import { KEYS } from '../../src/store/keys.js';
import { Deployment } from '../../test/support/deployment.js';
import { loadHistory } from '../history-loader.js';
import type { Row } from './row.js';

/** Has a command say, as it ends, the most memory that it held and its time on a processor. */
const REPORT = `process.on('exit', () => console.error('usage', JSON.stringify(process.resourceUsage())))`;

/** Export and import with a year of 10,000 pull requests a week. */
export async function backup(): Promise<Row[]> {
  const app = await Deployment.create();
  try {
    const { redis } = app.store;
    const path = join(app.dataDir, 'backup.jsonl');
    await redis.config('SET', 'appendonly', 'no');
    await loadHistory(redis, { weeks: 52 });
    const [keys, findings] = await Promise.all([redis.dbsize(), countFindings(redis)]);
    const exported = await measure(app, 'export', path);
    await redis.flushall();
    const imported = await measure(app, 'import', path);
    assert.equal(await countFindings(redis), findings);
    assert.ok((await redis.dbsize()) > 0.99 * keys, 'more keys are missing than can have expired');
    return [
      { measure: 'keys in Redis', value: keys, unit: '' },
      { measure: 'size of the export', value: (await stat(path)).size / 1e6, unit: ' MB' },
      ...exported,
      ...imported,
      { measure: 'load of the machine in the last minute', value: loadavg()[0] ?? 0, unit: '' },
    ];
  } finally {
    await app.stop();
  }
}

async function measure(app: Deployment, verb: string, path: string): Promise<Row[]> {
  const start = performance.now();
  const { exitCode, stderr } = await app.run(['data', verb, path], {
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(REPORT)}`,
  });
  const [, json] = /^usage (.*)$/.exec(stderr) ?? [];
  assert.ok(exitCode === 0 && json, stderr);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(json) as NodeJS.ResourceUsage;
  return [
    { measure: `${verb}: peak RSS`, value: (maxRSS * 1024) / 1e6, unit: ' MB', most: 300 },
    { measure: '  time', value: (performance.now() - start) / 1000, unit: ' s' },
    { measure: '  on a processor, without Redis', value: (userCPUTime + systemCPUTime) / 1e6, unit: ' s' },
  ];
}

/** These are the largest keys, which an export takes in parts. */
async function countFindings(redis: Redis): Promise<number> {
  const sizes = new Map<string, number>();
  for await (const keys of scanKeys(redis, KEYS.inRepository('*', 'feedback')))
    for (const key of keys) sizes.set(key, await redis.hlen(key));
  return sum([...sizes.values()]);
}

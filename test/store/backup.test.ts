import { lstat, mkdtemp, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, jest, test } from '@jest/globals';
import { Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { pino } from 'pino';
import { runCli } from '../../src/cli/program.js';
import { DEFAULT_OPERATOR_CONFIG } from '../../src/config/operator.js';
import { Queues } from '../../src/service/queues.js';
import { dump } from '../../src/store/archive/dump.js';
import type { Entry } from '../../src/store/archive/format.js';
import { importEntries } from '../../src/store/archive/import.js';
import { CLIENT_NAMES } from '../../src/store/clients.js';
import { KEYS } from '../../src/store/keys.js';
import { readSpentByRepository, RedisLedger } from '../../src/store/ledger.js';
import { Store } from '../../src/store/store.js';
import { type Finished, runHere } from '../one-shot/shell.js';
import { eventually } from '../support/eventually.js';
import { startTestRedis, type TestRedis } from '../support/redis.js';

const FORMAT_1 = fileURLToPath(new URL('../fixtures/export-format-1.jsonl', import.meta.url));
const LESSONS = KEYS.inRepository('1-1001', 'lessons');
const log = pino({ enabled: false });

let server: TestRedis;
let redis: Redis;
let folder: string;
let backup: string;
const others: Redis[] = [];

beforeAll(async () => {
  server = await startTestRedis();
  redis = new Redis(server.url, { maxRetriesPerRequest: null });
});
beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'diffjury-backup-'));
  backup = join(folder, 'backup.jsonl');
});
afterEach(async () => {
  jest.restoreAllMocks();
  for (const other of others.splice(0)) if (other.status !== 'end') await other.quit();
  await redis.config('SET', 'maxmemory', 0);
  await Promise.all([redis.flushall(), rm(folder, { recursive: true })]);
});
afterAll(async () => {
  redis.disconnect();
  await server.stop();
});

const data = (...args: string[]): Promise<Finished> =>
  runHere((context) => runCli(['data', ...args], context), {
    REDIS_URL: server.url,
    DIFFJURY_DATA_DIR: folder,
  });
const refusal = (cause: string): object => ({ exitCode: 2, stderr: expect.stringContaining(cause) });

async function connectAs(connectionName?: string, db = 0): Promise<Redis> {
  const other = new Redis(server.url, { connectionName, db });
  others.push(other);
  await other.ping();
  return other;
}

function merge(entries: readonly Partial<Entry>[]): Record<string, unknown> {
  const all: Record<string, unknown> = {};
  for (const { key, type, value } of entries)
    if (key) all[key] = type === 'hash' || type === 'zset' ? Object.assign(all[key] ?? {}, value) : value;
  return all;
}

async function readAll(): Promise<Record<string, unknown>> {
  const entries: Entry[] = [];
  for await (const batch of dump(redis)) entries.push(...batch);
  expect(await redis.keys(`${KEYS.import}*`)).toEqual([]);
  return merge(entries);
}

async function readLines(path: string): Promise<Entry[]> {
  return (await readFile(path, 'utf8'))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Entry);
}

async function addLargeKeys(): Promise<void> {
  const numbers = [...Array(3000).keys()];
  await redis.hset(
    KEYS.inRepository('1-1001', 'large'),
    ...numbers.flatMap((n) => [n, `é\0"/😀${n}`.repeat(80)]),
  );
  await redis.zadd(KEYS.polls, ...numbers.flatMap((n) => [1798275305872.5 + n, `1-1001_${n}`]));
  await redis.set(KEYS.inRepository('1-1001', 'blank'), '');
}

describe('an export', () => {
  test('takes large keys in parts, and comes back the same', async () => {
    await data('import', FORMAT_1);
    await addLargeKeys();
    const before = await readAll();
    await data('export', backup);
    await redis.flushall();
    await data('import', backup);

    expect(await readAll()).toEqual(before);
    expect(await redis.hget(KEYS.inRepository('1-1001', 'large'), '7')).toBe('é\0"/😀7'.repeat(80));
    expect(await redis.zcard(KEYS.polls)).toBe(3000);
    const sizes = (await readLines(backup)).map(({ value }) =>
      typeof value === 'object' ? Object.keys(value).length : 0,
    );
    expect(Math.max(...sizes)).toBeLessThan(500);
  });

  test('of nothing replaces no backup, but may replace one of nothing', async () => {
    await writeFile(backup, await readFile(FORMAT_1));
    expect(await data('export', backup)).toMatchObject(refusal('was not replaced with an empty export'));
    expect(await readFile(backup)).toEqual(await readFile(FORMAT_1));
    expect(await readdir(folder)).toEqual(['backup.jsonl']);

    const warned = { exitCode: 0, stderr: expect.stringContaining('No repository is stored') };
    expect(await data('export', `${backup}.new`)).toMatchObject(warned);
    expect(await data('export', `${backup}.new`)).toMatchObject(warned);
  });

  test('that cannot hold a key leaves the backup, and names the key', async () => {
    await data('import', FORMAT_1);
    await writeFile(backup, 'earlier');
    await redis.sadd(KEYS.inRepository('1-1001', 'odd'), 'x');

    expect(await data('export', backup)).toMatchObject(refusal('1-1001:odd is a set'));
    expect(await readFile(backup, 'utf8')).toBe('earlier');
  });

  test('goes where a link leads', async () => {
    await data('import', FORMAT_1);
    await writeFile(join(folder, 'elsewhere'), '');
    await symlink('elsewhere', backup);
    await data('export', backup);

    expect((await lstat(backup)).isSymbolicLink()).toBe(true);
    expect(merge(await readLines(join(folder, 'elsewhere')))).toEqual(await readAll());
  });
});

describe('an import', () => {
  test('opens every key of format 1', async () => {
    await data('import', FORMAT_1);
    expect(await readAll()).toEqual(merge(await readLines(FORMAT_1)));
  });

  test('gives a review that format 1 left under way the settings that it did not have', async () => {
    await data('import', FORMAT_1);
    const config = { ignore: ['vendor/**'], fail_on: 'major' };
    await redis.hset(
      KEYS.inRepository('1-1001', 'board:3-1'),
      'brief',
      JSON.stringify({ assignment: { config } }),
    );
    const brief = await new Store(redis).blackboard({ scope: '1-1001', pull: 3, generation: 1 }).brief();

    expect(brief?.assignment.config).toMatchObject({ ...config, never_send: [], overrides: [], rules: {} });
  });

  test.each([
    ['missing', 'ENOENT'],
    ['', 'EISDIR'],
  ])('says why %j cannot be read', async (name, cause) => {
    expect(await data('import', join(folder, name))).toMatchObject(refusal(cause));
  });

  test('keeps the larger of what has been spent, and the other repositories', async () => {
    const month = KEYS.inInstallation(1, 'spend:2026-12');
    await data('import', FORMAT_1);
    await redis.hset(month, { tokens: 5, usd: 12.5 });
    await redis.hset(KEYS.repositories, '2-7', '{"id":7,"installation":2,"fullName":"a/b"}');
    await redis.hset(LESSONS, 'newer', '{}');

    expect((await data('import', FORMAT_1, '--replace')).exitCode).toBe(0);
    expect(await redis.hgetall(month)).toEqual({ tokens: '19486', usd: '12.5' });
    expect((await redis.hkeys(KEYS.repositories)).sort()).toEqual(['1-1001', '2-7']);
    expect(await redis.hlen(LESSONS)).toBe(3);
  });

  test("brings back the audit log, and does not lower a repository's month", async () => {
    const [scope, store] = ['1-1001', new Store(redis)];
    const ledger = new RedisLedger(redis, {
      scope,
      review: 'r',
      budget: DEFAULT_OPERATOR_CONFIG.budget,
      holdMs: 1000,
    });
    const spend = async (usd: number): Promise<void> => {
      const reservation = await ledger.reserve({ tokens: 1, usd });
      if (reservation.kind === 'granted') await reservation.settle({ tokens: 1, usd });
    };
    const act = {
      act: 'forget all',
      via: 'reaction',
      pull: 1,
      target: '7',
      subject: 'all',
      by: 'a',
    } as const;
    const entry = { ...act, at: new Date().toISOString() };
    await data('import', FORMAT_1);
    await store.learning(scope).forget([], entry);
    await spend(0.25);
    await data('export', backup);
    await spend(0.25);
    await data('delete', '--repository', 'acme/shop-1');
    expect(await store.learning(scope).audit.list()).toEqual([]);

    await data('import', backup);
    expect(await store.learning(scope).audit.list()).toEqual([entry]);
    expect((await readSpentByRepository(redis, scope)).usd).toBe(0.5);
    await data('delete', '--installation', '1');
    expect(await redis.keys('*:spend:*')).toEqual([]);
  });

  test('changes nothing when Redis fills up half way', async () => {
    await data('import', FORMAT_1);
    await addLargeKeys();
    await data('export', backup);
    await redis.hset(LESSONS, 'newer', '{}');
    const before = await readAll();
    const used = Number(/used_memory:(\d+)/.exec(await redis.info('memory'))?.[1]);
    await redis.config('SET', 'maxmemory', used + 1_000_000);

    expect(await data('import', backup, '--replace')).toMatchObject(refusal('Redis is full'));
    expect(await readAll()).toEqual(before);
  });

  test.each([
    [CLIENT_NAMES.service, 'Stop every `diffjury serve`'],
    [`${KEYS.queues}:dGFzaw==`, 'Stop every `diffjury serve`'],
    [CLIENT_NAMES.import, 'is under way'],
  ])('is refused beside a connection called %s, unless that is to another database', async (name, cause) => {
    const other = await connectAs(name);
    expect(await data('import', FORMAT_1)).toMatchObject(refusal(cause));
    expect(await readAll()).toEqual({});

    await other.select(1);
    expect((await data('import', FORMAT_1)).exitCode).toBe(0);
  });

  test('is all or nothing, at whichever command its process dies', async () => {
    const entries = (await readLines(FORMAT_1)).filter(({ key }) => key);
    const outcomes = new Set<string>();
    const repository = String(Object.values(entries.at(-1)?.value ?? {})[0]);
    const before = { [KEYS.repositories]: { '1-1001': repository }, [LESSONS]: { newer: '{}' } };
    for (let last = 0, isDone = false; !isDone; last += 1) {
      await redis.flushall();
      for (const [key, fields] of Object.entries(before)) await redis.hset(key, fields);
      const dying = await connectAs();
      const send = dying.sendCommand.bind(dying);
      let sent = 0;
      jest.spyOn(dying, 'sendCommand').mockImplementation((command) => {
        // Taking a repository out of each day's totals is the same step ninety times.
        const counts = !command.args.some((arg) => String(arg).includes(':day:'));
        if (sent <= last && (!counts || sent++ < last)) return send(command);
        command.reject(new Error('died'));
        return command.promise;
      });
      async function* read(): AsyncGenerator<Entry> {
        yield* entries;
      }
      const [{ status }] = await Promise.allSettled([importEntries(new Store(dying), read(), true, log)]);
      isDone = status === 'fulfilled';
      jest.restoreAllMocks();
      await dying.quit();
      others.pop();

      const { stderr } = await data('list');
      outcomes.add(/has been (\w+)/.exec(stderr)?.[1] ?? 'untouched');
      expect([before, merge(entries)]).toContainEqual(await readAll());
    }
    expect([...outcomes]).toEqual(['untouched', 'discarded', 'finished']);
  });
});

test.each([
  ['--installation', '1'],
  ['--repository', 'acme/shop-1'],
])(
  'in a full Redis, export works, and so does delete %s, which takes its failed jobs',
  async (flag, value) => {
    await data('import', FORMAT_1);
    const queues = new Queues(redis);
    const origin = { at: 0 };
    const repository = { installation: 1, id: 1001 };
    await queues.all.event.add('event', { event: { kind: 'moved', repository }, origin } as never);
    for (const scope of Array.from({ length: 230 }, (_, at) => (at % 2 ? '1-1001' : '11-1001')))
      await queues.all.event.add(scope, { key: { scope, pull: 1 }, origin });
    const worker = new Worker('event', () => Promise.reject(new Error('no')), {
      connection: redis,
      prefix: KEYS.queues,
    });
    await eventually('the jobs have failed', async () => (await queues.all.event.getFailedCount()) === 231);
    await worker.close();
    await redis.config('SET', 'maxmemory', 1);

    expect(await data('export', backup)).toMatchObject({ exitCode: 0, stderr: '' });
    expect(merge(await readLines(backup))).toEqual(merge(await readLines(FORMAT_1)));
    expect(await data('delete', flag, value)).toMatchObject({ exitCode: 0, stderr: '' });
    expect(await redis.keys('*:1-1001*')).toEqual([]);
    expect((await queues.all.event.getFailed()).map(({ name }) => name)).toEqual(Array(115).fill('11-1001'));
    await queues.close();
  },
);

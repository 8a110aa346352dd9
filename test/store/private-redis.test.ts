import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { execa, type ResultPromise } from 'execa';
import { Redis } from 'ioredis';
import { pino } from 'pino';
import { UsageError } from '../../src/domain/errors.js';
import { CLIENT_NAMES, listOtherClients } from '../../src/store/clients.js';
import { startPrivateRedis, type PrivateRedis } from '../../src/store/private-redis.js';

const OWNER = ['--import', 'tsx', fileURLToPath(new URL('private-redis-owner.ts', import.meta.url))];

let dataDir: string;
let started: PrivateRedis[];

beforeEach(async () => {
  dataDir = await mkdtemp(join(tmpdir(), 'diffjury-data-'));
  started = [];
});

afterEach(async () => {
  await Promise.all(started.map((redis) => redis.stop()));
  await rm(dataDir, { recursive: true, force: true });
});

async function start(folder = dataDir): Promise<PrivateRedis> {
  const redis = await startPrivateRedis(folder, pino({ enabled: false }));
  started.push(redis);
  return redis;
}

async function ask(url: string, command: string, ...args: string[]): Promise<unknown> {
  const client = new Redis(url).on('error', () => undefined);
  try {
    return await client.call(command, ...args);
  } finally {
    client.disconnect();
  }
}

async function serverPid(url: string): Promise<number> {
  return Number(/process_id:(\d+)/.exec(String(await ask(url, 'INFO', 'server')))?.[1]);
}

async function startOwner(folder = dataDir): Promise<{ owner: ResultPromise; url: string }> {
  const owner = execa(process.execPath, [...OWNER, folder], { detached: true, reject: false });
  return { owner, url: String(await once(owner.stdout, 'data')).trim() };
}

/** Leaves a Redis behind, as a diffjury does that is killed with SIGKILL. */
async function orphan(folder = dataDir): Promise<{ pid: number; url: string }> {
  const { owner, url } = await startOwner(folder);
  const pid = await serverPid(url);
  owner.kill('SIGKILL');
  await owner;
  return { pid, url };
}

describe('the private Redis', () => {
  it('never evicts, opens no TCP port and is closed to other users', async () => {
    const { url } = await start();

    expect(String(await ask(url, 'INFO'))).toMatch(/tcp_port:0\b[^]*maxmemory_policy:noeviction/);
    expect((await stat(join(dataDir, 'redis'))).mode & 0o777).toBe(0o700);
  });

  it('has its clients listed as on this machine, not by the name of its socket', async () => {
    const { url } = await start();
    const [service, own] = [new Redis(url, { connectionName: CLIENT_NAMES.service }), new Redis(url)];
    try {
      await service.ping();
      expect(await listOtherClients(own, 'service', pino({ enabled: false }))).toEqual(['this machine']);
    } finally {
      for (const client of [service, own]) client.disconnect();
    }
  });

  it('has all of its data loaded when it is started again', async () => {
    const first = await start();
    await ask(first.url, 'EVAL', "for i = 1, 200000 do redis.call('SET', i, i) end", '0');
    await first.stop();

    const impatient = new Redis((await start()).url, { enableReadyCheck: false });
    expect(await impatient.dbsize()).toBe(200_000);
    await impatient.quit();
  });

  it('goes to exactly one of several starters, and tells the others what to do', async () => {
    const outcomes = await Promise.allSettled([start(), start(), start()]);

    const refusals = outcomes.flatMap((it): unknown[] => (it.status === 'rejected' ? [it.reason] : []));
    expect(refusals).toEqual([expect.any(UsageError), expect.any(UsageError)]);
    expect(String(refusals[0])).toMatch(/Another diffjury is using .*DIFFJURY_DATA_DIR/);
    expect(await ask(started[0]?.url ?? '', 'PING')).toBe('PONG');
  });

  it('is adopted after its owner was killed, and shut down by the new one', async () => {
    const { pid } = await orphan();

    const redis = await start();
    expect(await serverPid(redis.url)).toBe(pid);
    await redis.stop();
    expect(existsSync(redis.url)).toBe(false);
  });

  it('comes back with its data each time it dies, adopted or not', async () => {
    await orphan();
    const { url } = await start();

    for (const round of ['adopted', 'own']) {
      await ask(url, 'SET', 'round', round);
      const pid = await serverPid(url);
      process.kill(pid, 'SIGKILL');
      expect(await ask(url, 'GET', 'round')).toBe(round);
      expect(await serverPid(url)).not.toBe(pid);
    }
  });

  it('outlasts a Ctrl-C until its owner has drained', async () => {
    const { owner } = await startOwner();
    process.kill(-Number(owner.pid), 'SIGINT');

    expect((await owner).exitCode).toBe(0);
    expect(await ask((await start()).url, 'GET', 'drained')).toBe('yes');
  });

  it.each([
    ['too long for a socket', 'long-'.repeat(40)],
    ['not fit for a URL', 'what? 100% #1'],
  ])('is locked and adopted in a folder whose path is %s', async (_, name) => {
    const folder = join(dataDir, name);
    const left = await orphan(folder);

    const redis = await start(folder);
    expect(await serverPid(redis.url)).toBe(left.pid);
    await expect(start(folder)).rejects.toThrow('Another diffjury');
    await redis.stop();
    expect(existsSync(dirname(dirname(redis.url)))).toBe(false);
    await rm(dirname(left.url));
  });

  it("passes on Redis's own words about damaged files, and frees the folder", async () => {
    await (await start()).stop();
    const files = await readdir(dataDir, { recursive: true });
    await writeFile(join(dataDir, files.find((file) => file.endsWith('.aof')) ?? ''), 'damaged\r\n');

    await expect(start()).rejects.toThrow('redis-check-aof');
    await expect(start()).rejects.toThrow('redis-check-aof');
  });

  it('names the setting to change when the data folder cannot be made', async () => {
    await writeFile(join(dataDir, 'file'), '');

    await expect(start(join(dataDir, 'file'))).rejects.toThrow(/Cannot keep data .*DIFFJURY_DATA_DIR/);
  });

  it('names the install command and REDIS_URL when there is no redis-server', async () => {
    const options = { env: { PATH: dataDir }, reject: false };
    const { stderr } = await execa(process.execPath, [...OWNER, dataDir], options);

    expect(stderr).toMatch(/UsageError: Could not run redis-server.*install redis.*REDIS_URL/);
  });
});

import { once } from 'node:events';
import { afterEach, expect, test } from '@jest/globals';
import type { Redis } from 'ioredis';
import { pino } from 'pino';
import { checkRedis } from '../../src/doctor/redis.js';
import { connect, retryOnFailover } from '../../src/store/connection.js';
import { freePort, startTestRedis, type TestRedis } from '../support/redis.js';

const log = pino({ enabled: false });
let server: TestRedis;
const clients: Redis[] = [];
afterEach(async () => {
  for (const client of clients.splice(0)) client.disconnect();
  await server.stop();
});

test.each(['wait', 'fail'] as const)(
  'a write that a demoted primary refuses is made once on a new connection (%s)',
  async (whileDown) => {
    server = await startTestRedis();
    const [redis, admin] = [
      await connect(server.url, whileDown, log),
      await connect(server.url, 'wait', log),
    ];
    clients.push(redis, admin);
    await admin.replicaof('127.0.0.1', await freePort());
    // Only a client that leaves finds a primary at the address again.
    redis.once('close', () => void admin.replicaof('NO', 'ONE'));
    const write = async (): Promise<void> => {
      await redis.eval("redis.call('INCR', KEYS[1])", 1, 'count');
    };

    await (whileDown === 'wait' ? write() : retryOnFailover(redis, write));
    expect(await admin.get('count')).toBe('1');
  },
);

test.each([
  ['cluster', (port: string) => ['--cluster-enabled', 'yes', '--cluster-port', port]],
  ['replica', (port: string) => ['--replicaof', '127.0.0.1', port]],
])('doctor refuses a %s', async (kind, listArguments) => {
  server = await startTestRedis(listArguments(String(await freePort())));

  await expect(checkRedis({ redisUrl: server.url, dataDir: '' }, log)).rejects.toThrow(`is a ${kind}`);
});

test('a write that meets a reconnection waits for it, and one that meets an outage fails', async () => {
  server = await startTestRedis();
  const redis = await connect(server.url, 'fail', log);
  clients.push(redis);
  const write = async (): Promise<void> => {
    await redis.incr('count');
  };
  redis.disconnect(true);
  await once(redis, 'reconnecting');
  await retryOnFailover(redis, write);
  expect(await redis.get('count')).toBe('1');

  await expect(redis.shutdown('NOSAVE')).rejects.toThrow(/retries|closed/);
  await expect(retryOnFailover(redis, write)).rejects.toThrow(/ECONNREFUSED|ENOENT/);
});

import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import type { Installation } from '../domain/repository.js';
import type { RateLimiter, RateWindow } from '../pull/ports/host.js';
import { KEYS } from './keys.js';

const ADMIT = `
local now, id, windows, wait = tonumber(ARGV[1]), ARGV[2], cjson.decode(ARGV[3]), 0
for _, pause in ipairs(KEYS) do wait = math.max(wait, redis.call('PTTL', pause)) end
for _, window in ipairs(windows) do
  redis.call('ZREMRANGEBYSCORE', window.key, '-inf', now - window.ms)
  local oldest = redis.call('ZRANGE', window.key, -window.most, -window.most, 'WITHSCORES')[2]
  if oldest then wait = math.max(wait, oldest + window.ms - now) end
end
if wait > 0 then return wait end
for _, window in ipairs(windows) do
  redis.call('ZADD', window.key, now, id)
  redis.call('PEXPIRE', window.key, window.ms)
end
return 0`;

const PAUSE = `
if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end`;

/** One installation's requests, counted across every worker. */
export class RateLimits implements RateLimiter {
  constructor(
    private readonly redis: Redis,
    private readonly installation: Installation,
  ) {}

  async admit(pauses: readonly string[], windows: readonly RateWindow[]): Promise<number> {
    const keys = pauses.map((name) => this.pauseKey(name));
    const counted = windows.map(({ name, ms, most }) => ({
      key: KEYS.inInstallation(this.installation, `requests:${name}:${ms}`),
      ms,
      most,
    }));
    const args = [...keys, Date.now(), randomUUID().slice(0, 13), JSON.stringify(counted)];
    return (await this.redis.eval(ADMIT, keys.length, ...args)) as number;
  }

  async pause(name: string, ms: number): Promise<void> {
    await this.redis.eval(PAUSE, 1, this.pauseKey(name), Math.ceil(ms));
  }

  private pauseKey(name: string): string {
    return KEYS.inInstallation(this.installation, `paused:${name}`);
  }
}

import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import {
  type Allowance,
  type Budget,
  type Ledger,
  type Reservation,
  type Spend,
  getFullAllowance,
  getUnit,
} from '../domain/budget.js';
import type { Installation } from '../domain/repository.js';
import { markStale, SPENDING } from './daily/marks.js';
import { KEYS, readInstallation, type Scope } from './keys.js';
import { secondsFor } from './retention.js';

// An account is a hash of tokens and usd. A hold names the accounts that it will be charged to, with
// how long each is kept, and the writes that mark the day's totals as stale. Holds are one hash for each installation.
const CHARGE = `
local function charge(hold, spend)
  for account, seconds in pairs(hold.accounts) do
    redis.call('HINCRBYFLOAT', account, 'tokens', spend.tokens)
    redis.call('HINCRBYFLOAT', account, 'usd', spend.usd)
    redis.call('HINCRBYFLOAT', account, 'unpriced_tokens', spend.unpriced and spend.tokens or 0)
    redis.call('EXPIRE', account, seconds)
  end
  for _, write in ipairs(hold.marks or {}) do redis.call(unpack(write)) end
end`;

const RESERVE = `${CHARGE}
local id, now, wanted, caps = ARGV[1], tonumber(ARGV[2]), cjson.decode(ARGV[3]), cjson.decode(ARGV[4])
local holds, stored = {}, redis.call('HGETALL', KEYS[1])
for at = 1, #stored, 2 do
  if stored[at] == id then return 'granted' end
  local hold = cjson.decode(stored[at + 1])
  if hold.expires > now then table.insert(holds, hold) else
    -- Its worker died, and the provider may have charged for the call.
    charge(hold, hold)
    redis.call('HDEL', KEYS[1], stored[at])
  end
end
local answer = 'granted'
for _, cap in ipairs(caps) do
  local total = tonumber(redis.call('HGET', cap.account, cap.unit) or 0) + wanted[cap.unit]
  if total > cap.limit then return cap.name end
  for _, hold in ipairs(holds) do
    if hold.accounts[cap.account] then total = total + hold[cap.unit] end
  end
  if total > cap.limit then answer = 'wait' end
end
if answer == 'granted' then
  redis.call('HSET', KEYS[1], id, ARGV[3])
  redis.call('EXPIRE', KEYS[1], ARGV[5])
end
return answer`;

const SETTLE = `${CHARGE}
local hold = redis.call('HGET', KEYS[1], ARGV[1])
if hold then
  charge(cjson.decode(hold), cjson.decode(ARGV[2]))
  redis.call('HDEL', KEYS[1], ARGV[1])
end`;

export interface Spent extends Spend {
  /** Of `tokens`, those whose cost is not in `usd`. */
  unpricedTokens: number;
}

export interface LedgerOptions {
  scope: Scope;
  /** Names the review, or whatever else is held to a review's caps. */
  review: string;
  budget: Budget;
  /** The longest that a call can take. */
  holdMs: number;
}

interface Cap {
  name: keyof Budget;
  account: string;
  unit: keyof Spend;
  limit: number;
}

/** A review's account, its repository's and its installation's, shared by every worker. */
export class RedisLedger implements Ledger {
  constructor(
    private readonly redis: Redis,
    private readonly options: LedgerOptions,
  ) {}

  async reserve(most: Spend): Promise<Reservation> {
    const { scope, holdMs } = this.options;
    const byCap = this.nameAccounts();
    const caps = this.listCaps(byCap);
    // An account with no cap is kept too, so that a cap which is set later counts the whole month.
    const accounts = Object.fromEntries(
      Object.values(byCap).map((account) => [
        account,
        secondsFor(account === byCap.usd_per_review ? 'blackboard' : 'spending'),
      ]),
    );
    const hold = { ...most, accounts, marks: markStale(Date.now(), SPENDING), expires: Date.now() + holdMs };

    const [holds, id] = [KEYS.inInstallation(readInstallation(scope), 'holds'), randomUUID()];
    const args = [id, Date.now(), JSON.stringify(hold), JSON.stringify(caps), secondsFor('blackboard')];
    const answer = await this.redis.eval(RESERVE, 1, holds, ...args);
    const reached = caps.find(({ name }) => name === answer);
    if (reached) return { kind: 'refused', cap: reached.name, limit: reached.limit };
    if (answer !== 'granted') return { kind: 'wait' };
    return {
      kind: answer,
      settle: async (actual) => {
        await this.redis.eval(SETTLE, 1, holds, id, JSON.stringify(actual));
      },
    };
  }

  /** Calls in flight are not counted, since they usually cost less than they reserved. */
  async readAllowance(): Promise<Allowance> {
    let least = getFullAllowance(this.options.budget);
    for (const { name, account, unit, limit } of this.listCaps(this.nameAccounts())) {
      if (unit !== 'usd') continue;
      const usd = Math.max(0, limit - (await readAccount(this.redis, account)).usd);
      if (usd < least.usd) least = { ...least, usd, cap: name, limit };
    }
    return least;
  }

  private nameAccounts(): Record<keyof Budget, string> {
    const { scope, review } = this.options;
    const installation = readInstallation(scope);
    const today = new Date().toISOString();
    const own = accountKey(installation, `review-${review}`);
    return {
      tokens_per_review: own,
      usd_per_review: own,
      usd_per_day: accountKey(installation, today.slice(0, 10)),
      usd_per_month: accountKey(installation, today.slice(0, 7)),
      usd_per_repository_month: repositoryKey(scope),
    };
  }

  private listCaps(accounts: Record<keyof Budget, string>): Cap[] {
    return (Object.keys(accounts) as (keyof Budget)[]).flatMap((name) => {
      const limit = this.options.budget[name];
      return limit === undefined ? [] : { name, account: accounts[name], unit: getUnit(name), limit };
    });
  }
}

/** What an installation spent in a UTC day (`2026-12-31`) or month (`2026-12`). */
export function spentIn(redis: Redis, installation: Installation, period: string): Promise<Spent> {
  return readAccount(redis, accountKey(installation, period));
}

/** What a repository has spent in this UTC month. */
export function readSpentByRepository(redis: Redis, scope: Scope): Promise<Spent> {
  return readAccount(redis, repositoryKey(scope));
}

async function readAccount(redis: Redis, account: string): Promise<Spent> {
  const [tokens, usd, unpriced] = await redis.hmget(account, 'tokens', 'usd', 'unpriced_tokens');
  // An earlier release did not count them. What it got for nothing is taken to have had no price.
  const unpricedTokens = Number(unpriced ?? (Number(usd) === 0 ? tokens : 0));
  return { tokens: Number(tokens), usd: Number(usd), unpricedTokens };
}

/** It is among its installation's keys, so that removing a repository and adding it again gains nothing. */
function repositoryKey(scope: Scope): string {
  return accountKey(readInstallation(scope), `repository-${scope}-${new Date().toISOString().slice(0, 7)}`);
}

function accountKey(installation: Installation, name: string): string {
  return KEYS.inInstallation(installation, `spend:${name}`);
}

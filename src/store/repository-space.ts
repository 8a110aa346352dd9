import type { Redis } from 'ioredis';
import { KEYS, type Scope } from './keys.js';

/** A Redis command and its arguments. */
export type Write = readonly [string, ...(string | number)[]];

/** A hash whose `revision` field must still have this value. */
export interface Expectation {
  key: string;
  revision: string;
}

const APPLY = `
if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return 'removed' end
if KEYS[2] and (redis.call('HGET', KEYS[2], 'revision') or '') ~= ARGV[2] then return 'conflict' end
local at = 3
while ARGV[at] do
  local length = tonumber(ARGV[at])
  redis.call(unpack(ARGV, at + 1, at + length))
  at = at + length + 1
end
return 'written'`;

/** The keys of one repository. Once it is removed nothing more can be written, even by a job under way. */
export class RepositorySpace {
  constructor(
    readonly redis: Redis,
    readonly scope: Scope,
  ) {}

  key(name: string): string {
    return KEYS.inRepository(this.scope, name);
  }

  /** Makes all of the writes or none. */
  async write(writes: readonly Write[], expected?: Expectation): Promise<'written' | 'conflict' | 'removed'> {
    const keys = [KEYS.repositories, ...(expected ? [expected.key] : [])];
    const commands = writes.flatMap((write) => [write.length, ...write]).map(String);
    const args = [APPLY, keys.length, ...keys, this.scope, expected?.revision ?? '', ...commands];
    return (await this.redis.call('EVAL', args)) as 'written' | 'conflict' | 'removed';
  }

  /** The JSON values of a hash. */
  async readValues<Value>(name: string): Promise<Value[]> {
    return (await this.redis.hvals(this.key(name))).map((json) => JSON.parse(json) as Value);
  }
}

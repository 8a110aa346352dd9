import { chunk } from '../domain/collections.js';
import type { EditorDecision } from '../domain/editing.js';
import type { Part, PartResult, ResultStore, StoredResult, Verdict } from '../domain/results.js';
import type { RepositorySpace, Write } from './repository-space.js';
import { secondsFor } from './retention.js';

/** A review looks up each of its files for each reviewer, so they are read together. */
const READ_HASHES = `
local hashes = {}
for at, key in ipairs(KEYS) do hashes[at] = redis.call('HGETALL', key) end
return hashes`;

export class RedisResults implements ResultStore {
  constructor(private readonly space: RepositorySpace) {}

  async load(keys: readonly string[]): Promise<(StoredResult[] | undefined)[]> {
    const stored = await this.space.redis.eval(
      READ_HASHES,
      keys.length,
      keys.map((key) => this.resultKey(key)),
    );
    return (stored as string[][]).map((hash) =>
      wholeResult(Object.fromEntries(chunk(hash, 2) as [string, string][])),
    );
  }

  async save(results: readonly PartResult[]): Promise<void> {
    await this.space.write(
      results.flatMap(({ key, part, result }): Write[] => [
        ['HSET', this.resultKey(key), toField(part), JSON.stringify(result)],
        ['EXPIRE', this.resultKey(key), secondsFor('modelResults')],
      ]),
    );
  }

  loadVerdict(key: string): Promise<Verdict | undefined> {
    return this.read(`verdict:${key}`);
  }

  saveVerdict(key: string, verdict: Verdict): Promise<void> {
    return this.write(`verdict:${key}`, verdict);
  }

  loadDecisions(keys: readonly string[]): Promise<(EditorDecision | undefined)[]> {
    return Promise.all(keys.map((key) => this.read<EditorDecision>(`decision:${key}`)));
  }

  saveDecision(key: string, decision: EditorDecision): Promise<void> {
    return this.write(`decision:${key}`, decision);
  }

  loadOverview(key: string): Promise<string | undefined> {
    return this.read(`overview:${key}`);
  }

  saveOverview(key: string, overview: string): Promise<void> {
    return this.write(`overview:${key}`, overview);
  }

  private async read<Value>(name: string): Promise<Value | undefined> {
    const json = await this.space.redis.get(this.space.key(name));
    return json ? (JSON.parse(json) as Value) : undefined;
  }

  private async write(name: string, value: unknown): Promise<void> {
    await this.space.write([
      ['SET', this.space.key(name), JSON.stringify(value), 'EX', secondsFor('modelResults')],
    ]);
  }

  private resultKey(key: string): string {
    return this.space.key(`result:${key}`);
  }
}

function toField({ index, count }: Part): string {
  return `${index}/${count}`;
}

/** A file may have been cut into parts in more than one way. Any one complete set will do. */
function wholeResult(fields: Record<string, string>): StoredResult[] | undefined {
  const counts = Object.keys(fields).map((field) => Number(field.split('/')[1]));
  const count = counts.find((each) => counts.filter((other) => other === each).length === each);
  return count === undefined
    ? undefined
    : Array.from(
        { length: count },
        (_, index) => JSON.parse(fields[toField({ index, count })] ?? '') as StoredResult,
      );
}

import type { Redis } from 'ioredis';
import type { Day } from '../../domain/days.js';
import { addParts, addTotals, type PartTotals, type Totals } from '../../pull/learning/totals.js';
import { KEYS, type Scope } from '../keys.js';
import { listKeptDays } from './marks.js';
import { type DaySpending, recount } from './recount.js';

const NO_SPENDING: DaySpending = { usd: 0, tokens: 0, unpricedTokens: 0, mostUsd: 0 };

/** The totals of each UTC day. Reading a period costs the same whatever else is stored. */
export class DailyTotals {
  constructor(private readonly redis: Redis) {}

  /** Counts in whatever has been written to these days before now. */
  async refresh(days: readonly Day[] = listKeptDays()): Promise<void> {
    const marked = await Promise.all(days.map((day) => this.redis.exists(KEYS.inDay(day, 'stale'))));
    // Whoever overtakes the second attempt began after the first, and so has counted all that it would have.
    for (const day of days.filter((_, index) => marked[index]))
      if (!(await recount(this.redis, day))) await recount(this.redis, day);
  }

  /** One for each day: of one repository, or of all. */
  async read(days: readonly Day[], scope?: Scope): Promise<Totals[]> {
    return (await this.readEach<Totals>(days, 'totals', scope)).map((totals) => totals ?? addTotals([]));
  }

  /** One for each repository, over all the days. */
  async readByRepository(days: readonly Day[], scopes: readonly Scope[]): Promise<Totals[]> {
    if (scopes.length === 0) return [];
    const sheets = await Promise.all(
      days.map((day) => this.redis.hmget(KEYS.inDay(day, 'totals'), ...scopes)),
    );
    return scopes.map((_, index) =>
      addTotals(sheets.flatMap(({ [index]: json }) => (json ? [JSON.parse(json) as Totals] : []))),
    );
  }

  async readParts(days: readonly Day[], scope?: Scope): Promise<PartTotals> {
    return addParts((await this.readEach<PartTotals>(days, 'parts', scope)).map((parts) => parts ?? {}));
  }

  async readSpending(days: readonly Day[]): Promise<DaySpending[]> {
    return (await this.readEach<DaySpending>(days, 'spending')).map((spent) => spent ?? NO_SPENDING);
  }

  private readEach<Value>(days: readonly Day[], name: string, scope?: Scope): Promise<(Value | undefined)[]> {
    return Promise.all(
      days.map(async (day) => {
        const json = await this.redis.hget(KEYS.inDay(day, scope ? name : 'sums'), scope ?? name);
        return json ? (JSON.parse(json) as Value) : undefined;
      }),
    );
  }
}

import { type Budget, type Ledger, type Reservation, type Spend, getUnit } from '../domain/budget.js';

const CAPS = ['tokens_per_review', 'usd_per_review'] as const;

/** The account of a review that runs in one process. Daily and monthly caps need the service's Redis. */
export class MemoryLedger implements Ledger {
  private readonly spent: Spend = { tokens: 0, usd: 0 };
  private readonly held = new Set<Spend>();

  constructor(private readonly budget: Budget) {}

  reserve(most: Spend): Promise<Reservation> {
    const exceeded = (others: Spend[]): (typeof CAPS)[number] | undefined =>
      CAPS.find(
        (cap) =>
          others.reduce((total, spend) => total + spend[getUnit(cap)], most[getUnit(cap)]) > this.budget[cap],
      );
    const cap = exceeded([this.spent]);
    if (cap) return Promise.resolve({ kind: 'refused', cap, limit: this.budget[cap] });
    if (exceeded([this.spent, ...this.held])) return Promise.resolve({ kind: 'wait' });

    const hold = { ...most };
    this.held.add(hold);
    const settle = (actual: Spend): Promise<void> => {
      this.held.delete(hold);
      this.spent.tokens += actual.tokens;
      this.spent.usd += actual.usd;
      return Promise.resolve();
    };
    return Promise.resolve({ kind: 'granted', settle });
  }
}

import { MemoryLedger } from '../agent/memory-ledger.js';
import type { Budget, Ledger, Reservation, Spend } from '../domain/budget.js';

const NOTHING: Spend = { tokens: 0, usd: 0 };

/** The account of one review in a replay. A call must fit in the review's own budget, and under the replay's cap. */
export class CappedLedger implements Ledger {
  /** Whether the replay's cap has refused a call. */
  isCutShort = false;
  private readonly own: Ledger;

  constructor(
    budget: Budget,
    private readonly cap: Ledger,
  ) {
    this.own = new MemoryLedger(budget);
  }

  async reserve(most: Spend): Promise<Reservation> {
    const own = await this.own.reserve(most);
    if (own.kind !== 'granted') return own;
    const shared = await this.cap.reserve(most);
    if (shared.kind !== 'granted') {
      this.isCutShort ||= shared.kind === 'refused';
      await own.settle(NOTHING);
      return shared;
    }
    return {
      kind: 'granted',
      settle: (actual) => own.settle(actual).then(() => shared.settle(actual)),
    };
  }
}

/** The account that every review of one run draws on. */
export function openCap({ tokens, usd }: Spend, budget: Budget): Ledger {
  return new MemoryLedger({ ...budget, tokens_per_review: tokens, usd_per_review: usd });
}

import { groupBy } from '../../domain/collections.js';
import { toDay } from '../../domain/days.js';
import type { Review } from '../../domain/report.js';
import { type FeedbackEntry, type FindingEntry, isUseful } from './feedback-entries.js';
import { ruleKey } from './lessons.js';
import {
  addCosts,
  addOutcomes,
  addTotals,
  type Cost,
  type Part,
  type PartTotals,
  type Totals,
} from './totals.js';

/** What the figures need of a finished review. */
export interface CountedReview extends Pick<Review, 'status' | 'head' | 'usage'> {
  pull: number;
  /** When it finished, in milliseconds. */
  at: number;
  /** From the webhook to the result. */
  ms: number;
  /** Where `usage` has no cost, the calls that did have a price. An earlier release did not keep it. */
  priced?: { usd: number; tokens: number };
}

/** What a review can be looked up by: the parts that found something in it, and what became of that. */
export type Tag = 'finding' | Part | Verdict | `${Verdict}:${Part}`;
type Verdict = 'useful' | 'false_positive';

/** Turns one repository's reviews and feedback into totals. Every figure starts here. */
export class Counter {
  readonly totals: Totals = addTotals([]);
  readonly parts: PartTotals = {};
  private readonly tags = new Map<CountedReview, Set<Tag>>();
  private readonly byCommit: Map<string, CountedReview[]>;

  /** The oldest first. */
  constructor(reviews: readonly CountedReview[]) {
    this.byCommit = groupBy(reviews, nameCommit);
    for (const [status, own] of groupBy(reviews, (review) => review.status))
      this.totals.reviews[status] = { times: own.map(({ ms }) => ms), ...addCosts(own.map(countCost)) };
  }

  add(entries: readonly FeedbackEntry[]): void {
    for (const entry of entries) {
      if (entry.kind === 'missed') this.totals.misses += 1;
      else this.addFinding(entry);
    }
  }

  listTags(review: CountedReview): Tag[] {
    return [...(this.tags.get(review) ?? [])];
  }

  private addFinding(entry: FindingEntry): void {
    const [useful, isFalse] = [isUseful(entry), entry.state === 'false_positive'];
    const reviews = this.byCommit.get(nameCommit(entry));
    const review = reviews?.find(({ at }) => at >= Date.parse(entry.at)) ?? reviews?.at(-1);
    const tags = (review && this.tags.get(review)) ?? new Set<Tag>();
    if (review) this.tags.set(review, tags);
    const verdict = useful ? 'useful' : isFalse ? 'false_positive' : undefined;
    tags.add('finding').add(verdict ?? 'finding');

    const ofParts = listParts(entry).map((part) => {
      const totals = (this.parts[part] ??= { ...addOutcomes([]), times: [] });
      if (review && !tags.has(part)) totals.times.push(review.ms);
      tags.add(part).add(verdict ? `${verdict}:${part}` : part);
      return totals;
    });
    for (const outcomes of [this.totals, ...ofParts]) {
      outcomes.findings += 1;
      outcomes.decided += Number(entry.state !== 'open');
      outcomes.useful += Number(useful);
      outcomes.falsePositives += Number(isFalse);
    }
  }
}

export function countCost({ usage, priced }: Pick<CountedReview, 'usage' | 'priced'>): Cost {
  const tokens = usage.input_tokens + usage.output_tokens;
  return {
    microUsd: Math.round((usage.cost_usd ?? priced?.usd ?? 0) * 1e6),
    tokens,
    // A server may report no usage at all, and the cost is then unknown too.
    unpricedTokens: usage.cost_usd === null ? Math.max(1, tokens - (priced?.tokens ?? 0)) : 0,
  };
}

/** The day is part of it, so that counting day by day gives the same as counting all at once. */
function nameCommit({
  pull,
  head,
  at,
}: Pick<CountedReview, 'pull' | 'head'> & { at: number | string }): string {
  return `${toDay(at)} ${pull} ${head}`;
}

function listParts(entry: FindingEntry): Part[] {
  const { reviewer, prompt_version: version } = entry;
  const parts: Part[] = [`reviewer:${reviewer}`, `rule:${ruleKey(entry)}`];
  return version === 'none' ? parts : [...parts, `prompt:${reviewer} ${version}`];
}

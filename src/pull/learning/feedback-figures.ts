import { compareText } from '../../domain/finding.js';
import { median } from '../../domain/median.js';
import { type Outcomes, type PartTotals, selectReviews, type Totals } from './totals.js';

/** A rule needs this many decisions before its rate says anything. */
const FEWEST_DECISIONS = 3;
const WORST_RULES = 10;

export interface Rate {
  count: number;
  of: number;
  /** Null when there is nothing to divide by. */
  rate: number | null;
}

export interface Figure {
  name: string;
  findings: number;
  /** Fixed or accepted, of those decided. */
  useful: Rate;
  false_positive: Rate;
  /** Misses, of misses and useful findings. Null for a part of the review, since a miss names none. */
  missed: Rate | null;
  /** For a part of the review, of the reviews in which it found something. */
  time: { reviews: number; median_ms: number | null };
}

export interface Figures {
  total: Figure;
  repositories: Figure[];
  reviewers: Figure[];
  rules: Figure[];
  prompts: Figure[];
  /** The rules with the most findings that were decided and of no use. */
  rules_to_improve: Figure[];
}

export function computeFigures(total: Totals, repositories: Figure[], parts: PartTotals): Figures {
  const by = (kind: string): Figure[] =>
    Object.entries(parts)
      .filter(([part]) => part.startsWith(kind))
      .map(([part, totals]) => computeFigure(part.slice(kind.length), totals, totals.times))
      .sort((a, b) => compareText(a.name, b.name));
  const rules = by('rule:');
  const wasted = ({ useful }: Figure): number => useful.of - useful.count;
  return {
    total: overallFigure('all', total),
    repositories,
    reviewers: by('reviewer:'),
    rules,
    prompts: by('prompt:'),
    rules_to_improve: rules
      .filter((rule) => rule.useful.of >= FEWEST_DECISIONS && wasted(rule) > rule.useful.count)
      .sort((a, b) => wasted(b) - wasted(a))
      .slice(0, WORST_RULES),
  };
}

export function overallFigure(name: string, totals: Totals): Figure {
  const { misses, useful } = totals;
  const figure = computeFigure(name, totals, selectReviews(totals).times);
  return { ...figure, missed: computeRate(misses, misses + useful) };
}

export function computeTime(times: readonly number[]): Figure['time'] {
  return { reviews: times.length, median_ms: times.length > 0 ? median(times) : null };
}

function computeFigure(name: string, outcomes: Outcomes, times: readonly number[]): Figure {
  const { findings, decided, useful, falsePositives } = outcomes;
  return {
    name,
    findings,
    useful: computeRate(useful, decided),
    false_positive: computeRate(falsePositives, decided),
    missed: null,
    time: computeTime(times),
  };
}

function computeRate(count: number, of: number): Rate {
  return { count, of, rate: of > 0 ? count / of : null };
}

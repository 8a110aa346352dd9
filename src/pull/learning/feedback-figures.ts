import { groupBy, unique } from '../../domain/collections.js';
import { compareText } from '../../domain/finding.js';
import { type FeedbackEntry, type FindingEntry, isUseful } from './feedback-entries.js';
import { ruleKey } from './lessons.js';

/** A rule needs this many decisions before its rate says anything. */
const FEWEST_DECISIONS = 3;
const WORST_RULES = 10;

interface Timing {
  pull: number;
  head: string;
  ms: number;
}

/** What was said of one repository's findings, and how long its reviews took. */
export interface RepositoryFeedback<Row extends Timing = Timing> {
  repository: string;
  entries: readonly FeedbackEntry[];
  reviews: readonly Row[];
}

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

type Timed = FindingEntry & { review: Timing | undefined };

export function computeFigures(histories: readonly RepositoryFeedback[]): Figures {
  const findings = histories.flatMap(({ entries, reviews }): Timed[] => {
    const byCommit = new Map(reviews.map((review) => [`${review.pull}:${review.head}`, review]));
    return findingsIn(entries).map((entry) => ({
      ...entry,
      review: byCommit.get(`${entry.pull}:${entry.head}`),
    }));
  });
  const by = (describeCode: (entry: FindingEntry) => string): Figure[] =>
    [...groupBy(findings, describeCode)]
      .map(([name, group]) => computeFigure(name, group, unique(group.flatMap(({ review }) => review ?? []))))
      .sort((a, b) => compareText(a.name, b.name));
  const rules = by(ruleKey);
  const wasted = ({ useful }: Figure): number => useful.of - useful.count;
  return {
    total: overallFigure('all', histories),
    repositories: histories.map((dossier) => overallFigure(dossier.repository, [dossier])),
    reviewers: by(({ reviewer }) => reviewer),
    rules,
    prompts: by(({ reviewer, prompt_version }) => `${reviewer} ${prompt_version}`).filter(
      ({ name }) => !name.endsWith(' none'),
    ),
    rules_to_improve: rules
      .filter((rule) => rule.useful.of >= FEWEST_DECISIONS && wasted(rule) > rule.useful.count)
      .sort((a, b) => wasted(b) - wasted(a))
      .slice(0, WORST_RULES),
  };
}

export function overallFigure(
  name: string,
  histories: readonly Omit<RepositoryFeedback, 'repository'>[],
): Figure {
  const entries = histories.flatMap((dossier) => dossier.entries);
  const figure = computeFigure(
    name,
    findingsIn(entries),
    histories.flatMap(({ reviews }) => reviews),
  );
  const misses = entries.length - figure.findings;
  return { ...figure, missed: computeRate(misses, misses + figure.useful.count) };
}

function computeFigure(name: string, findings: readonly FindingEntry[], reviews: readonly Timing[]): Figure {
  const decided = findings.filter(({ state }) => state !== 'open');
  const times = reviews.map(({ ms }) => ms).sort((a, b) => a - b);
  return {
    name,
    findings: findings.length,
    useful: computeRate(decided.filter(isUseful).length, decided.length),
    false_positive: computeRate(
      decided.filter(({ state }) => state === 'false_positive').length,
      decided.length,
    ),
    missed: null,
    time: { reviews: times.length, median_ms: times[Math.floor(times.length / 2)] ?? null },
  };
}

function findingsIn(entries: readonly FeedbackEntry[]): FindingEntry[] {
  return entries.filter((entry) => entry.kind === 'finding');
}

function computeRate(count: number, of: number): Rate {
  return { count, of, rate: of > 0 ? count / of : null };
}

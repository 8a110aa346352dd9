import { groupBy, unique } from '../domain/collections.js';
import { UsageError } from '../domain/errors.js';
import { countAll, type Counts, meanCounts } from './accuracy.js';
import type { Label } from './cases.js';
import { flaggedIn, type Result } from './result.js';
import { type Evaluation, settingsChanged } from './saved.js';
import { type Estimate, mean, signTest } from './statistics.js';
import { summarise, type Summary } from './summary.js';

export interface CaseResult extends Counts {
  silent_flagged: number;
  /** The share of its runs that were not complete. */
  incomplete: number;
}

export interface CaseDifference {
  id: string;
  verdict: 'better' | 'worse' | 'mixed' | 'same';
  before: CaseResult;
  after: CaseResult;
  /** Labels found in a larger share of runs than before, and in a smaller one. */
  gained: Label[];
  lost: Label[];
}

export interface Difference {
  settings_changed: string[];
  cases: CaseDifference[];
  /** Cases that only one side has, or that were edited in between. */
  not_compared: string[];
  measures: { name: string; before: number | null; after: number | null; regressed: boolean }[];
  /** The sign test of better cases against worse ones. */
  p_value: number;
}

type Share = Pick<Estimate, 'value'>;

/** Precision may fall for a larger gain in recall, so F1 stands guard in its place. */
const MEASURES: { name: string; gates: boolean; of(summary: Summary): Share | null }[] = [
  { name: 'precision', gates: false, of: ({ overall }) => overall.precision },
  { name: 'recall', gates: true, of: ({ overall }) => overall.recall },
  { name: 'F1', gates: true, of: ({ overall }) => overall.f1 },
  { name: 'clean changes left alone', gates: true, of: (all) => all.clean_changes_left_alone.share },
  { name: 'silent places kept', gates: true, of: (all) => all.silent_places_kept.share },
  { name: 'changes with no finding', gates: true, of: quietWithoutMatches },
];
const ROUNDING = 1e-9;

/** While no label is found F1 stays at zero however noisy the reviews get, so this stands guard instead. */
function quietWithoutMatches({ overall, changes_with_finding }: Summary): Share | null {
  const { share } = changes_with_finding.overall;
  return overall.recall?.value === 0 && share ? { value: 1 - share.value } : null;
}

/** Throws unless `before` can be held against an evaluation of these cases, so that none is paid for in vain. */
export function checkComparable(before: Evaluation, judged: boolean, digests: readonly string[]): void {
  if ((before.settings.judge !== null) !== judged)
    throw new UsageError('Only one of the two evaluations uses --judge, so their matches differ in kind.');
  if (!before.results.some(({ digest }) => digests.includes(digest)))
    throw new UsageError('The two evaluations have no case in common.');
}

/** Compares the cases that both have. `tolerance` is how many percentage points a measure may fall. */
export function compare(before: Evaluation, after: Evaluation, tolerance: number): Difference {
  const [olds, news] = [groupBy(before.results, (r) => r.digest), groupBy(after.results, (r) => r.digest)];
  checkComparable(before, after.settings.judge !== null, [...news.keys()]);
  const isShared = ({ digest }: Result): boolean => olds.has(digest) && news.has(digest);
  const [was, is] = [summarise(before.results.filter(isShared)), summarise(after.results.filter(isShared))];
  const cases = [...news].flatMap(([digest, runs]) => {
    const old = olds.get(digest);
    return old ? [compareCase(runs[0].id, old, runs)] : [];
  });
  const count = (verdict: string): number => cases.filter((each) => each.verdict === verdict).length;
  return {
    settings_changed: settingsChanged(before.settings, after.settings),
    cases,
    not_compared: unique([...before.results, ...after.results].flatMap((r) => (isShared(r) ? [] : r.id))),
    measures: MEASURES.map((measure) => {
      const [old, now] = [measure.of(was)?.value ?? null, measure.of(is)?.value ?? null];
      const fall = old === null || now === null ? 0 : old - now;
      const regressed = measure.gates && fall > tolerance / 100 + ROUNDING;
      return { name: measure.name, before: old, after: now, regressed };
    }),
    p_value: signTest(count('better'), count('worse')),
  };
}

function compareCase(id: string, old: readonly Result[], now: readonly Result[]): CaseDifference {
  const [before, after] = [summariseRuns(old), summariseRuns(now)];
  const found = [...old, ...now].flatMap(({ matched }) => matched.map(({ label }) => label));
  const labels = [...groupBy(found, (label) => JSON.stringify(label))].map(([key, [label]]) => {
    const rate = (runs: readonly Result[]): number =>
      mean(runs.map(({ matched }) => Number(matched.some((pair) => JSON.stringify(pair.label) === key))));
    return { label, gain: rate(now) - rate(old) };
  });
  const gains = [
    ...labels.map(({ gain }) => gain),
    ...(['unlabelled', 'silent_flagged', 'incomplete'] as const).map((key) => before[key] - after[key]),
  ];
  const [better, worse] = [gains.some((gain) => gain > 0), gains.some((gain) => gain < 0)];
  return {
    id,
    verdict: better ? (worse ? 'mixed' : 'better') : worse ? 'worse' : 'same',
    before,
    after,
    gained: labels.filter(({ gain }) => gain > 0).map(({ label }) => label),
    lost: labels.filter(({ gain }) => gain < 0).map(({ label }) => label),
  };
}

function summariseRuns(runs: readonly Result[]): CaseResult {
  return {
    ...meanCounts(runs, countAll),
    silent_flagged: mean(runs.map((result) => flaggedIn(result).length)),
    incomplete: mean(runs.map(({ status }) => Number(status !== 'complete'))),
  };
}

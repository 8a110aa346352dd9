import { groupBy, sum, unique } from '../domain/collections.js';
import { BUILT_IN_REVIEWERS } from '../domain/reviewers.js';
import type { Usage } from '../domain/trace.js';
import { median } from '../domain/median.js';
import {
  type Accuracy,
  computeAccuracy,
  getCategory,
  countAll,
  countCategory,
  countComments,
  countSource,
  type Runs,
} from './accuracy.js';
import { findingsIn, flaggedIn, isClean, isComment, passes, type Result } from './result.js';
import { type Estimate, mean, estimateShare, type Tally } from './statistics.js';

/** A share with what it was made from. `share` is null when `total` is 0. */
export interface Rate extends Tally {
  share: Estimate | null;
}

export interface Summary {
  cases: number;
  runs: number;
  incomplete_runs: number;
  /** Of comments and notes together, as are the categories and the reviewers. */
  overall: Accuracy;
  comments_alone: Accuracy;
  notes: number;
  by_category: Record<string, Accuracy>;
  by_reviewer: Record<string, Accuracy>;
  unlabelled_per_change: number;
  labels_needing_judge: number;
  /** Of the cases with labels, those where at least one was found. */
  cases_found: Rate;
  clean_changes_left_alone: Rate;
  silent_places_kept: Rate;
  /** Of the changes that were reviewed, those with a comment. */
  changes_with_finding: { overall: Rate; by_category: Record<string, Rate> };
  pass_at_k: Rate;
  pass_all_k: Rate;
  tools: Record<string, number>;
  refused_tool_calls: number;
  side_effects: number;
  usage: Usage;
  judge_usage: Usage;
  median_review: { tokens: number; cost_usd: number | null; ms: number };
  total_ms: number;
}

export function summarise(results: readonly Result[]): Summary {
  const cases: Runs = [...groupBy(results, ({ id }) => id).values()];
  const findings = results.flatMap(findingsIn);
  const labels = results.flatMap(({ matched, missed }) => [...matched.map(({ label }) => label), ...missed]);
  const categories = [...labels, ...findings].map(getCategory);
  const reviewed = results.filter(({ status }) => status !== 'failed');
  const usage = totalUsage(results.map((result) => result.usage));
  const toolCalls = results.flatMap(({ tools }) => Object.entries(tools));

  const withFinding = (category?: string): Rate =>
    shareOfRuns(cases, (result) =>
      result.status === 'failed'
        ? undefined
        : findingsIn(result)
            .filter(isComment)
            .some((finding) => (category ?? finding.category) === finding.category),
    );
  const passing = (quantifier: 'some' | 'every'): Rate =>
    computeRate(
      cases
        .filter((runs) => runs.some((result) => passes(result) !== undefined))
        .map((runs) => ({ hits: Number(runs[quantifier](passes)), total: 1 })),
    );
  return {
    cases: cases.length,
    runs: results.length,
    incomplete_runs: results.filter(({ status }) => status !== 'complete').length,
    overall: computeAccuracy(cases, countAll),
    comments_alone: computeAccuracy(cases, countComments),
    notes: findings.filter(({ note }) => note).length,
    by_category: tabulate(categories, (category) => computeAccuracy(cases, countCategory(category))),
    by_reviewer: tabulate(
      findings.flatMap(({ sources }) => sources),
      (source) => computeAccuracy(cases, countSource(source)),
    ),
    unlabelled_per_change: mean(reviewed.map(({ unlabelled }) => unlabelled.length)),
    labels_needing_judge: sum(cases.map(([first]) => first?.needs_judge.length ?? 0)),
    cases_found: shareOfRuns(cases, ({ matched, missed }) =>
      matched.length + missed.length > 0 ? matched.length > 0 : undefined,
    ),
    clean_changes_left_alone: shareOfRuns(cases, (result) => (isClean(result) ? passes(result) : undefined)),
    silent_places_kept: computeRate(
      cases.map((runs) => ({
        hits: mean(runs.map(silencesKept)),
        total: mean(runs.map(({ silent }) => silent.length)),
      })),
    ),
    changes_with_finding: {
      overall: withFinding(),
      by_category: tabulate([...Object.keys(BUILT_IN_REVIEWERS), ...findings.map(getCategory)], withFinding),
    },
    pass_at_k: passing('some'),
    pass_all_k: passing('every'),
    tools: tabulate(
      toolCalls.map(([name]) => name),
      (tool) => sum(toolCalls.map(([name, calls]) => (name === tool ? calls : 0))),
    ),
    refused_tool_calls: sum(results.map((result) => result.refused_tool_calls)),
    side_effects: sum(results.map((result) => result.side_effects.length)),
    usage,
    judge_usage: totalUsage(results.map((result) => result.judge_usage)),
    median_review: {
      tokens: median(reviewed.map((result) => result.usage.input_tokens + result.usage.output_tokens)),
      cost_usd: usage.cost_usd && median(reviewed.map((result) => result.usage.cost_usd ?? 0)),
      ms: median(reviewed.map(({ ms }) => ms)),
    },
    total_ms: sum(results.map(({ ms }) => ms)),
  };
}

/** A review that did not finish earns nothing by its silence. */
function silencesKept(result: Result): number {
  return result.status === 'complete' ? result.silent.length - flaggedIn(result).length : 0;
}

/** The share of cases of which `holds` is true, leaving out the runs of which it says nothing. */
function shareOfRuns(cases: Runs, holds: (result: Result) => boolean | undefined): Rate {
  return computeRate(
    cases.map((runs) => {
      const answers = runs.flatMap((result) => holds(result) ?? []);
      return { hits: mean(answers.map(Number)), total: Math.min(1, answers.length) };
    }),
  );
}

function computeRate(tallies: readonly Tally[]): Rate {
  return {
    hits: sum(tallies.map(({ hits }) => hits)),
    total: sum(tallies.map(({ total }) => total)),
    share: estimateShare(tallies),
  };
}

function tabulate<Value>(keys: readonly string[], readValue: (key: string) => Value): Record<string, Value> {
  return Object.fromEntries(unique(keys.toSorted()).map((key) => [key, readValue(key)]));
}

export function totalUsage(usages: readonly Usage[]): Usage {
  const total = (key: keyof Usage): number => sum(usages.map((usage) => usage[key] ?? 0));
  return {
    calls: total('calls'),
    input_tokens: total('input_tokens'),
    cached_tokens: total('cached_tokens'),
    output_tokens: total('output_tokens'),
    cost_usd: usages.some(({ cost_usd }) => cost_usd === null) ? null : Number(total('cost_usd').toFixed(6)),
  };
}

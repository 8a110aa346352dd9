import { sum } from '../domain/collections.js';
import type { Finding, Place } from '../domain/finding.js';
import type { ReviewStatus } from '../domain/report.js';
import type { Usage } from '../domain/trace.js';
import { totalUsage } from '../eval/summary.js';
import type { Commit } from './history.js';
import type { LaterFix } from './later-fixes.js';
import { computeChance, hitsAny } from './places.js';

/** What is kept of one review. It holds nothing about later commits, so it stays true as the history grows. */
export interface ChangeReview {
  /** `skipped` when the replay stopped before it. */
  status: ReviewStatus | 'skipped';
  findings: Finding[];
  notes: Finding[];
  notices: string[];
  usage: Usage;
  /** Where each finding stands, as lines of the change's own commit. */
  flagged: Place[][];
  written: Place[];
}

export interface ReplayedFix extends LaterFix {
  found: boolean;
  /** The ids of the findings on its lines. */
  found_by: string[];
}

export interface ReplayedChange extends Omit<ChangeReview, 'flagged' | 'written'> {
  commit: string;
  title: string;
  later_fixes: ReplayedFix[];
  /** The chance that as many findings at random lines would have hit a later fix. */
  chance: number;
}

export interface ReplaySummary {
  /** Null when the analyzers ran alone. */
  models: string[] | null;
  branch: string;
  changes: number;
  /** The figures below are of these, which are complete or partial. */
  reviewed: number;
  partial: number;
  later_fixed: number;
  found: number;
  found_by_chance: number;
  comments_per_change: number | null;
  cost_usd_per_change: number | null;
  /** Of every review that is listed, whichever run paid for it. */
  usage: Usage;
  notices: string[];
}

export interface Replay {
  version: 1;
  summary: ReplaySummary;
  /** The newest first. */
  changes: ReplayedChange[];
}

export function scoreChange(
  { sha, title }: Commit,
  { flagged, written, ...review }: ChangeReview,
  fixes: readonly LaterFix[],
): ReplayedChange {
  const later_fixes = fixes.map((fix): ReplayedFix => {
    const hits = review.findings.filter((_, index) =>
      flagged[index]?.some((place) => hitsAny(place, fix.places)),
    );
    return { ...fix, found: hits.length > 0, found_by: hits.map(({ id }) => id) };
  });
  const targets = fixes.flatMap(({ places }) => places);
  const chance = targets.length > 0 ? computeChance(flagged.flat(), written, targets) : 0;
  return { commit: sha, title, ...review, later_fixes, chance };
}

export function wasReviewed({ status }: Pick<ChangeReview, 'status'>): boolean {
  return status === 'complete' || status === 'partial';
}

export function wasFound({ later_fixes }: ReplayedChange): boolean {
  return later_fixes.some(({ found }) => found);
}

export function buildReplay(
  changes: ReplayedChange[],
  { models, branch, notices }: Pick<ReplaySummary, 'models' | 'branch' | 'notices'>,
): Replay {
  const reviewed = changes.filter(wasReviewed);
  const fixed = reviewed.filter(({ later_fixes }) => later_fixes.length > 0);
  const perChange = (total: number | null): number | null =>
    total === null || reviewed.length === 0 ? null : Number((total / reviewed.length).toFixed(6));
  const summary: ReplaySummary = {
    models,
    branch,
    changes: changes.length,
    reviewed: reviewed.length,
    partial: reviewed.filter(({ status }) => status === 'partial').length,
    later_fixed: fixed.length,
    found: fixed.filter(wasFound).length,
    found_by_chance: Number(sum(fixed.map(({ chance }) => chance)).toFixed(6)),
    comments_per_change: perChange(sum(reviewed.map(({ findings }) => findings.length))),
    cost_usd_per_change: perChange(totalUsage(reviewed.map(({ usage }) => usage)).cost_usd),
    usage: totalUsage(changes.map(({ usage }) => usage)),
    notices,
  };
  return { version: 1, summary, changes };
}

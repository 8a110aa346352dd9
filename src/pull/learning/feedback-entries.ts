import type { Place, Severity, Side } from '../../domain/finding.js';
import {
  findDecidingVote,
  type FindingState,
  getFindingState,
  type Tracking,
} from '../../domain/tracking.js';

interface About {
  pull: number;
  /** The change in which it was first seen. */
  base: string;
  head: string;
  at: string;
}

/** What became of one finding. It outlives its pull request's record. */
export interface FindingEntry extends About, Place {
  kind: 'finding';
  id: string;
  side: Side;
  reviewer: string;
  category: string;
  rule: string;
  prompt_version: string;
  severity: Severity;
  description: string;
  state: FindingState;
  by?: string;
  decided_at?: string;
  reason?: string;
}

/** A problem that a maintainer said the review had missed. */
export interface MissEntry extends About {
  kind: 'missed';
  id: string;
  description: string;
  by: string;
  file_path?: string;
  /** Where it was said, if that was on a line. */
  line?: number;
}

export type FeedbackEntry = FindingEntry | MissEntry;

/** A dismissal that was inherited is no new decision, so it is left out. */
export function findingEntries(tracking: Tracking, pull: number): FindingEntry[] {
  return tracking.findings.flatMap((finding): FindingEntry[] => {
    const vote = findDecidingVote(finding, tracking);
    if (vote?.via === 'earlier pull request') return [];
    const { id, side, category, rule = 'other', severity, description, firstSeen, sources } = finding;
    const state = getFindingState(finding, tracking);
    return [
      {
        kind: 'finding',
        id,
        pull,
        ...firstSeen,
        side,
        reviewer: sources[0] ?? category,
        category,
        rule,
        prompt_version: finding.promptVersion,
        severity,
        description,
        state,
        ...(state === 'fixed' || state === 'withdrawn'
          ? { decided_at: finding[state]?.at }
          : { by: vote?.by, decided_at: vote?.at, reason: vote?.reason }),
      },
    ];
  });
}

export function isUseful({ state }: FindingEntry): boolean {
  return state === 'fixed' || state === 'accepted';
}

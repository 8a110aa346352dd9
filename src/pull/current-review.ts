import { type EditedFinding, withoutEditing } from '../domain/editing.js';
import type { Review } from '../domain/report.js';
import {
  findDecidingVote,
  type Outcome,
  listOpenFindings,
  getFindingState,
  type TrackedFinding,
  type Tracking,
} from '../domain/tracking.js';
import { STATE_NAMES } from '../render/phrases.js';
import { scoreOpenRisk } from './gate.js';

/**
 * A review as the summary comment has it: with the earlier findings that are still open, under the ids that
 * they were first given, and with the dismissed ones withheld.
 */
export function toCurrentReview(review: Review, tracking: Tracking, outcome: Outcome): Review {
  const open = listOpenFindings(tracking);
  const dismissed = tracking.findings
    .filter((finding) => !finding.fixed && !open.includes(finding))
    .map((finding) => ({
      ...withoutEditing(untracked(finding)),
      reason: `${findDecidingVote(finding, tracking)?.by} marked it "${STATE_NAMES[getFindingState(finding, tracking)]}"`,
    }));
  return {
    ...review,
    findings: open.map(untracked),
    notes: outcome.notes ?? [],
    withheld: [...review.withheld, ...dismissed],
    risk: scoreOpenRisk(tracking, outcome),
    notices: outcome.notices,
  };
}

function untracked(tracked: TrackedFinding): EditedFinding {
  // oxlint-disable-next-line no-unused-vars -- they are named to be left out
  const { commit, firstSeen, promptVersion, marks, votes, fixed, withdrawn, ...finding } = tracked;
  return finding;
}

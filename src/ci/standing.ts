import { type Gate, gateOf } from '../api/gate.js';
import { type EditedFinding, withoutEditing } from '../domain/editing.js';
import { gateObjections, standingRisk } from '../domain/gate.js';
import type { Review } from '../domain/report.js';
import { decisionOn, outstanding, stateOf, type TrackedFinding, type Tracking } from '../domain/tracking.js';
import { STATE_NAMES } from '../render/phrases.js';

/**
 * A review as the summary comment has it: with the earlier findings that are still open, under the ids that
 * they were first given, and with the dismissed ones withheld.
 */
export function standingReview(review: Review, tracking: Tracking): Review {
  const open = outstanding(tracking);
  const dismissed = tracking.findings
    .filter((finding) => !finding.fixed && !open.includes(finding))
    .map((finding) => ({
      ...withoutEditing(untracked(finding)),
      reason: `${decisionOn(finding, tracking)?.by} marked it "${STATE_NAMES[stateOf(finding, tracking)]}"`,
    }));
  return {
    ...review,
    findings: open.map(untracked),
    notes: tracking.outcome?.notes ?? review.notes,
    withheld: [...review.withheld, ...dismissed],
    risk: tracking.outcome && standingRisk(tracking, tracking.outcome),
    notices: tracking.outcome?.notices ?? review.notices,
  };
}

/** The gate of a local review, which like the App's check also stays shut while the models wait. */
export function standingGate(standing: Review, tracking: Tracking): Gate {
  const gate = gateOf(standing, tracking.rules);
  const objections = gateObjections(tracking, standing.head);
  return gate.result === 'passed' && objections.length > 0 ? { ...gate, result: 'failed', objections } : gate;
}

function untracked(tracked: TrackedFinding): EditedFinding {
  // oxlint-disable-next-line no-unused-vars -- they are named to be left out
  const { commit, firstSeen, promptVersion, marks, votes, fixed, ...finding } = tracked;
  return finding;
}

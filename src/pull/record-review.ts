import { type EditedFinding, tallyAsRaised } from '../domain/editing.js';
import { isAtLeast, worstFirst } from '../domain/finding.js';
import type { Review } from '../domain/report.js';
import { isSameProblem, sayMuchTheSame } from '../domain/same-problem.js';
import { sumUsage } from '../domain/trace.js';
import { blocks, findDecidingVote, isBoundByGate, type Outcome, type Tracking } from '../domain/tracking.js';
import { withhold } from '../review/passes/pass.js';
import { type FinishedReview, trackFindings } from './findings/track.js';
import {
  inheritDismissal,
  type Memory,
  mutedRules,
  ruleKey,
  selectAllowedLessons,
} from './learning/lessons.js';
import type { PullRecord } from './record.js';

const MUTED = 'the team keeps rejecting this rule';

/** Makes a review the pull request's latest. It gives the review with what learning held back as withheld. */
export function recordReview(
  record: PullRecord,
  finished: FinishedReview & Pick<Outcome, 'awaitsMaintainer'>,
  { pull, memory }: { pull: number; memory: Memory },
): Review {
  const { review, awaitsMaintainer } = finished;
  const { known, added } = trackFindings(record.findings, finished);
  if (review.status !== 'failed') record.reviewCount = (record.reviewCount ?? 0) + 1;
  const isMuted = matchMutedRules(record, memory);
  const lessons = selectAllowedLessons(memory.lessons, record.rules);
  record.findings = [...known, ...added.filter((finding) => !isMuted(finding))]
    .map((finding) => inheritDismissal(finding, pull, { ...memory, lessons }))
    .sort(worstFirst);

  const muted = new Set([...added, ...review.notes].filter(isMuted).map(({ id }) => id));
  const isShown = ({ id }: EditedFinding): boolean => !muted.has(id);
  const notes = review.notes.filter((note) => isShown(note) && !isTracked(note, record));
  recordOutcome(record, { ...review, notes }, { awaitsMaintainer, heldBack: muted.size });
  const held = [...review.findings, ...review.notes].filter((finding) => !isShown(finding));
  const inherited = findInheritedDismissals(review.findings.filter(isShown), record);
  const dismissed = [...inherited].map(([finding, reason]) => withhold(finding, reason));
  return {
    ...review,
    findings: review.findings.filter((finding) => isShown(finding) && !inherited.has(finding)),
    notes: review.notes.filter(isShown),
    withheld: [...review.withheld, ...held.map((finding) => withhold(finding, MUTED)), ...dismissed],
  };
}

/** Ends the latest run as failed, which its pull request then shows with the cause. */
export function recordFailure(record: PullRecord, cause: string): Review {
  const head = record.run?.head ?? '';
  const review: Review = {
    status: 'failed',
    base: head,
    head,
    findings: [],
    notes: [],
    withheld: [],
    files: [],
    notices: [`The review could not be made: ${cause.replace(/\.$/, '')}.`],
    // The jobs of a run that was planned may have made calls, of which no record has come back.
    usage: { ...sumUsage([]), cost_usd: record.run?.deadline === undefined ? 0 : null },
    withModels: false,
    faultyAnalyzers: [],
    trace: [],
  };
  recordOutcome(record, review, { awaitsMaintainer: false, heldBack: 0 });
  return review;
}

function recordOutcome(
  record: PullRecord,
  { status, base, head, overview, notes, files, notices, riskFactors, usage, withModels, withheld }: Review,
  more: Pick<Outcome, 'awaitsMaintainer' | 'heldBack'>,
): void {
  const { run } = record;
  const ms = run ? Date.now() - run.askedAt : 0;
  const kept = { status, base, head, overview, notes, files, notices, riskFactors, usage, withModels };
  record.outcome = { ...kept, withheldCount: withheld.length, ms, ...more };
  if (run) run.state = 'done';
}

/** The findings that get no comment because of another pull request, each with the reason. */
function findInheritedDismissals(
  findings: readonly EditedFinding[],
  tracking: Tracking,
): Map<EditedFinding, string> {
  const reasons = new Map<EditedFinding, string>();
  for (const finding of findings) {
    // One that was tracked before keeps its first id, and takes the rest from the latest review.
    const tracked = tracking.findings.find(
      ({ fixed, file_path, line_start, description }) =>
        !fixed &&
        file_path === finding.file_path &&
        line_start === finding.line_start &&
        description === finding.description,
    );
    const vote = tracked && findDecidingVote(tracked, tracking);
    if (vote?.via !== 'earlier pull request') continue;
    reasons.set(
      finding,
      `${vote.by} dismissed it on an earlier pull request${vote.reason ? `: ${vote.reason}` : ''}`,
    );
  }
  return reasons;
}

function matchMutedRules(tracking: Tracking, memory: Memory): (finding: EditedFinding) => boolean {
  // Authors cannot clear what blocks them, so their own dismissals do not mute it either.
  const ofOthers = memory.lessons.filter(({ by }) => !isBoundByGate(by, tracking));
  const [muted, mutedByOthers] = [mutedRules(memory), mutedRules({ ...memory, lessons: ofOthers })];
  return (finding) =>
    !isAtLeast(finding.severity, tracking.rules.floor ?? 'critical') &&
    tallyAsRaised(finding).every((tally) =>
      (blocks(finding, tracking.rules) ? mutedByOthers : muted).has(ruleKey(tally)),
    );
}

/** What the summary lists as a finding, open or dismissed, it does not list again as a note. */
function isTracked(note: EditedFinding, { findings }: Tracking): boolean {
  return findings.some(
    (finding) =>
      !finding.fixed &&
      (finding.id === note.editing?.repeats ||
        (isSameProblem(finding, note) && sayMuchTheSame(finding, note))),
  );
}

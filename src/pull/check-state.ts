import type { Dialect } from '../domain/dialect.js';
import { groupFindings } from '../domain/groups.js';
import { isGated, type Outcome, listOpenFindings } from '../domain/tracking.js';
import {
  cancelledCheck,
  type CheckState,
  IN_PROGRESS,
  pausedCheck,
  sharedCommitCheck,
  skippedCheck,
} from '../render/check.js';
import { capitalised, describeVerdict } from '../render/phrases.js';
import { findGateObjections } from './gate.js';
import { writeSummary } from './publish/summary.js';
import { type PullRecord, type ReviewRun, wasSkippedForPause } from './record.js';

/** GitHub counts a check's 65,535 in bytes, of which a character takes up to three. */
const ROOM = 21_000;

/**
 * What a pull request's check should say. A host goes by the newest check on a commit, so a second pull
 * request with the same head, such as a skipped draft, must not pass for one that is held by a gate.
 */
export function decideCheck(
  pull: number,
  record: PullRecord,
  onHead: ReadonlyMap<number, PullRecord>,
  dialect: Dialect,
): CheckState {
  const own = decideOwnCheck(record, dialect);
  if (own.conclusion === undefined || own.conclusion === 'failure' || own.conclusion === 'cancelled')
    return own;
  const others = [...onHead]
    .filter(([number, other]) => number !== pull && !other.closed && isGated(other.rules))
    .map(([number, other]) => ({ number, ...decideOwnCheck(other, dialect) }));
  const failing = others.find(({ conclusion }) => conclusion === 'failure');
  if (failing) return sharedCommitCheck(failing.number);
  return others.some(({ conclusion }) => conclusion === undefined) ? IN_PROGRESS : own;
}

function decideOwnCheck(record: PullRecord, dialect: Dialect): CheckState {
  const { run, outcome, closed } = record;
  if (!run) return closed ? cancelledCheck('the pull request was closed') : IN_PROGRESS;
  if (run.state === 'cancelled') return cancelledCheck(run.reason ?? '');
  const check =
    run.state === 'skipped'
      ? describeSkip(run)
      : run.state === 'done' && outcome && describeOutcome(record, outcome, dialect);
  if (!check) return IN_PROGRESS;
  // Findings of earlier commits hold a gate shut even when this one was skipped.
  const objections = findGateObjections(record, run.head);
  if (objections.length === 0) return check;
  return { conclusion: 'failure', title: capitalised(objections.join('; ')), summary: check.summary };
}

function describeSkip(run: ReviewRun): CheckState {
  return wasSkippedForPause(run) ? pausedCheck(run.pausedAfter) : skippedCheck(run.reason ?? '');
}

/** It repeats the summary, which cannot be posted in a locked conversation. */
function describeOutcome(record: PullRecord, outcome: Outcome, dialect: Dialect): CheckState {
  const leads = groupFindings(listOpenFindings(record)).map(([lead]) => lead);
  const wasRead =
    outcome.status === 'complete' &&
    !outcome.awaitsMaintainer &&
    outcome.files.some(({ status }) => status === 'reviewed');
  const override = record.override?.head === outcome.head ? record.override : undefined;
  const passes = override !== undefined || (wasRead && (leads.length === 0 || isGated(record.rules)));
  const verdict = describeVerdict(outcome, leads);
  const isIncomplete = !passes && (outcome.status !== 'complete' || outcome.awaitsMaintainer);
  return {
    conclusion: passes ? 'success' : 'neutral',
    title: override ? `Overridden by ${override.by}: ${verdict}` : capitalised(verdict),
    summary: writeSummary(record, outcome, dialect, ROOM),
    isIncomplete: isIncomplete || undefined,
  };
}

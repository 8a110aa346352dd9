import type { LoadedConfig } from '../config/load-config.js';
import { withTodaysNeverSend } from '../config/past-config.js';
import { describeError } from '../domain/errors.js';
import { toPlace } from '../domain/finding.js';
import { toReport } from '../domain/groups.js';
import type { Review } from '../domain/report.js';
import { sumUsage } from '../domain/trace.js';
import { listPlaces, moveToHead } from '../eval/score.js';
import type { Git } from '../git/git.js';
import { readIntent } from '../git/local.js';
import type { Engine } from '../review/engine.js';
import { type InProcessOptions, reviewInProcess } from '../review/in-process.js';
import { localAssignment } from '../review/local.js';
import { type Commit, compareWithParent } from './history.js';
import { listWrittenPlaces } from './places.js';
import type { ChangeReview } from './result.js';

/** What every review of one replay is made with. */
export interface ReviewSetup {
  git: Git;
  engine: Engine;
  /** The settings at the tip of the branch. */
  today: LoadedConfig;
}

export interface Attempt {
  review: ChangeReview;
  /** Another run would do no better, so it need not be paid for again. */
  isFinal: boolean;
}

/** Reviews a change as it could have been on the day of its merge. It rejects only when interrupted. */
export async function reviewChange(
  { git, engine, today }: ReviewSetup,
  change: Commit,
  options: Pick<InProcessOptions, 'signal' | 'ledger'>,
): Promise<Attempt> {
  try {
    const comparison = compareWithParent(git, change);
    const intent = readIntent([change.title, change.body]);
    const assignment = withTodaysNeverSend(await localAssignment({ comparison, intent }, engine), today);
    const { review, files } = await reviewInProcess(comparison, assignment, trimEngine(engine), options);
    const { status, findings, notes, notices, usage } = toReport(review);
    const flagged = findings.map((finding) => listPlaces(moveToHead(finding, files)).map(toPlace));
    const written = listWrittenPlaces(files.values());
    return {
      review: { status, findings, notes, notices, usage, flagged, written },
      isFinal: status === 'complete' || (status === 'partial' && isLimitedByBudget(review)),
    };
  } catch (error) {
    options.signal?.throwIfAborted();
    return { review: toEmptyReview('failed', describeError(error)), isFinal: false };
  }
}

/** With no model, callers outside the diff bear only on the risk score, which a replay does not report. */
function trimEngine(engine: Engine): Engine {
  if (engine.agent) return engine;
  return { ...engine, symbols: { ...engine.symbols, findReach: () => Promise.resolve(undefined) } };
}

/** As opposed to an outage or a deadline, which may pass. With no model, another try is free. */
function isLimitedByBudget({ trace, usage }: Review): boolean {
  return usage.calls > 0 && trace.every(({ kind, outcome }) => kind !== 'model' || outcome === 'ok');
}

export function toEmptyReview(status: 'failed' | 'skipped', reason: string): ChangeReview {
  return {
    status,
    findings: [],
    notes: [],
    notices: [reason],
    usage: sumUsage([]),
    flagged: [],
    written: [],
  };
}

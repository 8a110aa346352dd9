import { maskSecrets } from '../analysis/secrets/mask.js';
import { DEFAULT_CONFIG, type RepositoryConfig } from '../config/repository.js';
import { isPaused, pickRules } from '../domain/tracking.js';
import type { PullRequest } from './ports/host.js';
import { isRunning, PAUSED, type PullRecord, type ReviewRequest, type ReviewRun } from './record.js';
import { findReasonToSkip } from './skip.js';

// The steps in the life of a pull request's record. Each edits it in place, and can be repeated.

const REMEMBERED_REQUESTS = 20;

export function blankRecord(author = ''): PullRecord {
  return {
    author,
    title: '',
    closed: false,
    rules: pickRules(DEFAULT_CONFIG),
    findings: [],
    comments: [],
    requestIds: [],
    questions: {},
    checks: [],
    changes: 0,
    published: 0,
    activeAt: 0,
  };
}

/** Brings a record up to the pull request as it is now. New code, or a request, begins a run. */
export function followPull(record: PullRecord, pull: PullRequest, askedAt: number): void {
  const { run, request } = record;
  record.title = maskSecrets(pull.title);
  record.author = pull.author;
  record.closed = !pull.isOpen;
  record.refused = undefined;
  if (record.closed) return cancelRun(record, 'the pull request was closed');
  const isSame = run?.head === pull.head && run.baseBranch === pull.baseBranch;
  // A skipped check counts as a pass, so a draft that becomes ready gets a new run before its settings are read.
  const becameReady = run?.state === 'skipped' && run.isDraft && !pull.isDraft;
  if (run && run.baseBranch !== pull.baseBranch) record.override = record.approvedHead = undefined;
  if (request || !isSame || becameReady || run.state === 'cancelled') beginRun(record, pull, askedAt);
}

/** Skips the run, or takes a skipped one up again, by the repository's settings. */
export function applySettings(
  record: PullRecord,
  pull: PullRequest,
  config: RepositoryConfig,
  askedAt: number,
): void {
  const { run } = record;
  if (run?.head !== pull.head || !isUndecided(run)) return;
  record.rules = pickRules(config);
  run.isShadowed = config.shadow || undefined;
  const skip = run.request ? undefined : decideSkip(record, pull, config);
  if (skip) Object.assign(run, { state: 'skipped', pausedAfter: undefined, ...skip });
  else if (run.state === 'skipped') beginRun(record, pull, askedAt);
}

/** A pull request pauses itself only in place of a review, and so never while it is skipped anyway. */
function decideSkip(
  record: PullRecord,
  pull: PullRequest,
  config: RepositoryConfig,
): Pick<ReviewRun, 'reason' | 'pausedAfter'> | undefined {
  const reason = isPaused(record) ? PAUSED : findReasonToSkip(pull, config);
  if (reason) return { reason };
  const { reviewCount = 0 } = record;
  const hasHadEnough = reviewCount >= (config.pause_after_reviews ?? Infinity);
  return hasHadEnough ? { reason: PAUSED, pausedAfter: reviewCount } : undefined;
}

/** Whether the repository's settings still have a say in it. */
export function isUndecided({ state, deadline }: ReviewRun): boolean {
  return state === 'skipped' || (state === 'running' && deadline === undefined);
}

/** `id` names the comment or the click, so that it counts once. */
export function requestRun(record: PullRecord, id: string, { full }: ReviewRequest): void {
  if (record.requestIds.includes(id)) return;
  record.requestIds = [...record.requestIds, id].slice(-REMEMBERED_REQUESTS);
  record.request = { full: full || (record.request?.full ?? false) };
}

export function cancelRun(record: PullRecord, reason: string): void {
  record.request = undefined;
  if (record.run && isRunning(record)) Object.assign(record.run, { state: 'cancelled', reason });
}

function beginRun(
  record: PullRecord,
  { number, head, baseBranch, isDraft }: PullRequest,
  askedAt: number,
): void {
  const previous = record.run;
  const generation = (previous?.generation ?? 0) + 1;
  // A request that a push overtook is still owed its review.
  const request = record.request ?? (isRunning(record) ? previous?.request : undefined);
  const pushedAt = previous && previous.head !== head ? askedAt : previous?.pushedAt;
  record.run = { generation, head, baseBranch, isDraft, state: 'running', request, askedAt, pushedAt };
  record.request = undefined;
  record.checks.push({ head, generation, externalId: `${number}:${generation}` });
}

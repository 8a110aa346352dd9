import type { Tracking } from '../domain/tracking.js';
import type { CheckState } from '../render/check.js';
import type { CheckId } from './ports/host.js';

/** The `reason` of a run that a pause skipped. Stored records hold it. */
export const PAUSED = 'reviews are paused';

/** The latest review of a pull request, or the decision not to make one. */
export interface ReviewRun {
  generation: number;
  head: string;
  baseBranch: string;
  isDraft?: boolean;
  state: 'running' | 'done' | 'skipped' | 'cancelled';
  /** Why it was skipped or cancelled. */
  reason?: string;
  /** It was skipped because the pull request has had this many reviews. */
  pausedAfter?: number;
  /** The settings that were read for it ask for shadow mode. */
  isShadowed?: boolean;
  /** Someone asked for it, so nothing makes it skip. */
  request?: ReviewRequest;
  /** When the webhook behind it arrived, in milliseconds. */
  askedAt: number;
  /** When this head replaced another, in milliseconds. */
  pushedAt?: number;
  /** Set once it is planned. */
  deadline?: number;
}

export interface ReviewRequest {
  /** Stored results are not used. */
  full: boolean;
}

/** A check run that the host should have, or that has yet to be cancelled there. */
export interface CheckRecord extends CheckId {
  /** Undefined for a merge queue's commit, whose check follows the pull request's. */
  generation?: number;
  /** Of what was last written. */
  digest?: string;
  concluded?: boolean;
}

export interface AwaitedPush {
  before: string;
  after: string;
  /** When it is given up, in milliseconds. */
  until: number;
}

/** Everything that is kept about one pull request. Its JSON is a stored format. */
export interface PullRecord extends Tracking {
  title: string;
  closed: boolean;
  run?: ReviewRun;
  /** A request that no run has taken up yet. */
  request?: ReviewRequest;
  /** The ids of the latest requests, so that a repeated one counts once. */
  requestIds: string[];
  /** The commit of an outsider's change that a maintainer has let the models read. */
  approvedHead?: string;
  /** How many reviews were made since it was opened, or last resumed. */
  reviewCount?: number;
  /** The id of the newest comment that paused or resumed reviews. */
  lastSwitch?: number;
  /** The ids of the comments that were taken up to be answered, by the cap that they count against. */
  questions: Record<string, number[]>;
  /** On a host whose comments are read and not sent, the ids of the recent ones that have been handled. */
  handledComments?: number[];
  /** The pull request's `revision` when it was last looked at. */
  revision?: string;
  checks: CheckRecord[];
  /** Goes up with each edit that the host must show. */
  changes: number;
  /** What `changes` was when the record was last published. */
  published: number;
  /** What its check would say, while shadow mode keeps it from being published. */
  unposted?: CheckState;
  /** The host turned a write down. It is tried again at the next webhook. */
  refused?: boolean;
  /** Why the host left out comments of the latest `inlineAttempt`. */
  inlineRefusal?: string;
  /** For each thing whose creation failed and may yet show, until when it is waited for, in milliseconds. */
  doubtfulWrites?: Record<string, number>;
  /** The parts to be written once more, each from when an edit that failed can no longer land on a later one. */
  rewrites?: Record<string, number>;
  /** Pushes that a webhook has told of, and that the host has not been seen to show. */
  awaitedPushes?: AwaitedPush[];
  /** When it last changed, in milliseconds. */
  activeAt: number;
}

export function isRunning({ run }: PullRecord, generation = run?.generation): boolean {
  return run?.state === 'running' && run.generation === generation;
}

export function wasSkippedForPause({ state, reason }: ReviewRun): boolean {
  return state === 'skipped' && reason === PAUSED;
}

export function isSettled(record: PullRecord): boolean {
  return !isRunning(record) && !record.request && !record.rewrites && record.published === record.changes;
}

/** Open, with a last review that is partial or failed, and no other on its way. */
export function isLeftIncomplete({ closed, request, run, outcome }: PullRecord): boolean {
  if (closed || request || !run || !outcome || outcome.status === 'complete') return false;
  return outcome.head === run.head && (run.state === 'done' || run.state === 'cancelled');
}

export function hasReactionsToRead({ closed, comments }: PullRecord): boolean {
  return !closed && comments.some(({ deleted }) => !deleted);
}

import { withTodaysNeverSend } from '../config/past-config.js';
import type { Thresholds } from '../config/thresholds.js';
import type { Comparison } from '../domain/snapshot.js';
import { recallEarlierReviews } from '../domain/tracking.js';
import type { Commits } from '../git/cache.js';
import type { Engine } from '../review/engine.js';
import { type InProcessOptions, type Reviewed, reviewInProcess } from '../review/in-process.js';
import { reviewersFor } from '../review/reviewers.js';
import type { PullContext } from './context.js';
import type { PullRequest } from './ports/host.js';
import { type PrepareOptions, prepareReview } from './prepare-review.js';
import { syncReactions } from './reactions.js';
import { recordReview } from './record-review.js';
import { syncResolutions } from './resolutions.js';
import { blankRecord, followPull, requestRun } from './runs.js';
import { fetchSettings, loadSettings } from './settings.js';

export interface ReviewOnceOptions
  extends InProcessOptions, Pick<PrepareOptions, 'outsiders' | 'outsiderNotice'> {
  /** Someone asked for it, so neither a draft nor a `trigger` setting holds it back. */
  isRequested: boolean;
  /** These replace the repository's own, but not the policy's. */
  thresholds: Partial<Thresholds>;
  /** It is closed, and is reviewed as it was. Today's instructions may tell of the very faults that it had. */
  isPast?: boolean;
  fetchCode(commits: Commits): Promise<Comparison>;
  engine: Engine;
  /** Runs a step again after a fault of the host that may pass. */
  retry<Result>(this: void, step: () => Promise<Result>): Promise<Result>;
}

/**
 * Takes a pull request through the steps that the service runs as jobs, up to publishing, in this process.
 * Undefined when it is skipped, and its record then says why.
 */
export async function reviewOnce(
  context: PullContext,
  pull: PullRequest,
  options: ReviewOnceOptions,
): Promise<Reviewed | undefined> {
  const { store } = context;
  const { engine, retry } = options;
  const askedAt = Date.now();
  await store.change((record) => {
    if (options.isRequested) requestRun(record, 'once', { full: false });
    followPull(record, pull, askedAt);
  }, blankRecord());
  const fetchCode = (commits: Commits): Promise<Comparison> =>
    options.fetchCode(options.isPast ? { ...commits, policy: commits.base } : commits);
  const loadConfig: PrepareOptions['loadConfig'] = async (commits) => {
    const loaded = await loadSettings(context, (await fetchCode(commits)).policy, () => options.thresholds);
    // git gives no text for a file that it cannot read, such as one in UTF-16, which may yet ask for silence.
    if (loaded.config.isIgnoreUnknown) loaded.config.shadow ||= (await fetchSettings(context)).config.shadow;
    if (!options.isPast) return loaded;
    return withTodaysNeverSend(
      loaded,
      await loadSettings(context, (await options.fetchCode(commits)).policy),
    );
  };
  const preparing = { ...options, askedAt, loadConfig, hasModel: engine.agent !== undefined };
  const prepared = await retry(() => prepareReview(context, pull, preparing));
  await retry(async () => store.inSummary?.restore());
  const before = await retry(() => syncReactions(context).then(() => store.load()));
  if (!prepared || !before) return undefined;

  const { commits, assignment } = prepared;
  const comparison = await fetchCode(commits);
  const earlier = recallEarlierReviews(before);
  const { review, files } = await reviewInProcess(comparison, assignment, engine, { ...options, earlier });

  // Another run may have posted meanwhile.
  const notices = [...review.notices, ...((await retry(async () => store.inSummary?.restore())) ?? [])];
  const finished = {
    review: { ...review, notices },
    files,
    reviewers: reviewersFor(assignment.config, engine),
    awaitsMaintainer: assignment.modelsWithheld !== undefined,
  };
  const memory = await store.loadMemory();
  await store.change((record) => void recordReview(record, finished, { pull: pull.number, memory }));
  await retry(() => syncReactions(context));
  await retry(() => syncResolutions(context));
  return { review, files };
}

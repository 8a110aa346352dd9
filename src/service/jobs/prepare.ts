import { describeCause } from '../../analysis/secrets/masked-errors.js';
import { hasStatus, RetryLater, ReviewFailure } from '../../domain/errors.js';
import { rejectWhileBehind, settlePushes } from '../../pull/awaited-pushes.js';
import { handleNewComments } from '../../pull/commands/handle-comment.js';
import type { PullRequest } from '../../pull/ports/host.js';
import { describeRefusal, isRefusal } from '../../pull/publish/refusals.js';
import { syncReactions } from '../../pull/reactions.js';
import { isRunning } from '../../pull/record.js';
import { syncResolutions } from '../../pull/resolutions.js';
import { blankRecord, cancelRun, followPull, isUndecided } from '../../pull/runs.js';
import type { PullKey, ReviewKey } from '../../store/keys.js';
import { findCatchUpStart, type KnownRepository } from '../../store/repositories.js';
import type { JobContext } from '../context.js';
import { abandonRun, clearBlackboard, failRun } from '../end-run.js';
import { openPull, openRepository } from '../hosts.js';
import { ATTEMPTS_AT_MISSING, BRIEF_ATTEMPTS, type Jobs } from '../queues.js';
import { queueFollowUps } from './follow-ups.js';
import { planRun } from './plan.js';

/** After this many of its workers have died, the change itself is taken to be what kills them. */
const MOST_STALLS = 5;
/** The check is shown once the run is planned, or after this long, since a first fetch can take minutes. */
const QUICK_PLAN_MS = 1000;

/**
 * Makes sure that a pull request's present head is being reviewed, has been, or is skipped. It goes by
 * what the host says now and not by the webhook, so the order and number of webhooks do not matter.
 */
export async function runPrepareJob(context: JobContext, { key }: Jobs['prepare']): Promise<void> {
  const { store, queues, origin } = context;
  const stored = await store.repositories.get(key.scope);
  if (!stored) return;
  const found = await fetchPull(context, key, stored);
  if (!found) {
    await store.pulls.change(key, (record) => cancelRun(record, 'the pull request cannot be reached'));
    return queues.publish(key, origin);
  }

  const { known, pull } = found;
  const served = openPull(context, known, key.pull, { beforeCreating: context.confirmLock });
  const before = await store.pulls.load(key);
  await context.confirmLock();
  rejectWhileBehind(before?.awaitedPushes ?? [], pull);
  if (before?.awaitedPushes) await store.pulls.note(key, (latest) => settlePushes(latest, pull.head));
  const record = await store.pulls.change(
    key,
    (latest) => {
      // A full Redis can hold this write until another worker has taken over, and seen a newer head.
      if (latest.run?.generation === before?.run?.generation) followPull(latest, pull, origin.at);
    },
    blankRecord(),
  );
  if (before?.run && isRunning(before) && !(record && isRunning(record, before.run.generation)))
    await clearBlackboard(context, { ...key, generation: before.run.generation });
  if (!record) return;

  const showEarly = setTimeout(
    () =>
      void queues
        .publish(key, origin)
        .catch((error: unknown) =>
          context.log.warn({ cause: describeCause(error) }, 'the check could not be queued'),
        ),
    QUICK_PLAN_MS,
  );
  try {
    if (context.stalls >= MOST_STALLS)
      throw new ReviewFailure('the workers that read this change kept dying');
    await syncReactions(served, record)
      .then(() => syncResolutions(served))
      .catch((error: unknown) => {
        // An open pull request is polled, so its review need not wait.
        if (record.closed) throw error;
        context.log.warn({ cause: describeCause(error) }, 'reactions could not be read');
      });
    if (record.run && !record.closed && isUndecided(record.run)) await planRun(context, known, pull);
    await ensureFlow(context, key);
  } catch (error) {
    const canPass = !(error instanceof ReviewFailure) && context.failures + 1 < BRIEF_ATTEMPTS;
    const run = (await store.pulls.load(key))?.run;
    if (canPass || error instanceof RetryLater || run?.state !== 'running') throw error;
    const cause = isRefusal(error)
      ? `the host refused to show its commits, settings or author (${describeRefusal(error)})`
      : describeCause(error);
    await failRun(context, { ...key, generation: run.generation }, origin, cause);
  } finally {
    clearTimeout(showEarly);
    await queues.publish(key, origin);
  }
  // Polling comes back to a pull request until its revision is recorded.
  if (await handleNewComments(served, findCatchUpStart(known), queueFollowUps(context, key)))
    await store.pulls.note(key, (latest) => void (latest.revision = pull.revision));
}

/** Undefined when the pull request is gone, or no longer ours to read. */
async function fetchPull(
  context: JobContext,
  key: PullKey,
  stored: KnownRepository,
): Promise<{ known: KnownRepository; pull: PullRequest } | undefined> {
  const { store, failures } = context;
  const pull = await openRepository(context, stored)
    .getPull(key.pull)
    .catch(async (error: unknown) => {
      if (failures < ATTEMPTS_AT_MISSING || !isRefusal(error)) throw error;
      const run = (await store.pulls.load(key))?.run;
      const cause = `the host refused to show the pull request (${describeRefusal(error)})`;
      // A planned run has jobs of its own, which end it.
      if (run?.state === 'running' && isUndecided(run))
        await abandonRun(context, { ...key, generation: run.generation }, context.origin, cause);
      if (!hasStatus(error, 404, 410)) throw error;
    });
  // After a rename, the old name can come to be another repository's.
  if (pull?.repository.id !== stored.id) return undefined;

  const { fullName, defaultBranch } = pull.repository;
  const hasMoved = fullName !== stored.fullName || defaultBranch !== stored.defaultBranch;
  const known = hasMoved ? { ...stored, ...pull.repository } : stored;
  if (hasMoved) await store.repositories.add(known);
  return { known, pull };
}

/** Queues the jobs of a planned run, unless they are queued. */
async function ensureFlow({ store, queues, origin }: JobContext, key: PullKey): Promise<void> {
  const record = await store.pulls.load(key);
  if (!record?.run || !isRunning(record)) return;
  const review: ReviewKey = { ...key, generation: record.run.generation };
  if ((await queues.getState(review)) !== 'unknown') return;
  const brief = await store.blackboard(review).brief();
  if (!brief) throw new ReviewFailure('its plan was lost');
  const { tasks } = brief.plan;
  await queues.review(review, tasks, await store.backlog.join(review, tasks.length), origin);
}

import type { InstalledRepository } from '../../domain/repository.js';
import type { Commits } from '../../git/cache.js';
import type { PullRequest } from '../../pull/ports/host.js';
import { prepareReview } from '../../pull/prepare-review.js';
import { planReview } from '../../review/plan/plan.js';
import type { Assignment } from '../../review/workspace.js';
import { reviewId, type ReviewKey, toScope } from '../../store/keys.js';
import type { JobContext } from '../context.js';
import { openPull } from '../hosts.js';
import type { OpenReview } from '../open-reviews.js';
import { fetchConfig, fetchWorkspace, openLedger } from '../review-setup.js';

const OUTSIDER_NOTICE =
  'This change comes from a fork whose author has no write access, so only the analyzers ran. A maintainer can comment `/diffjury review` to have the models read it.';

/** Reads the repository's settings, and then either skips the run or puts its plan on the blackboard. */
export async function planRun(
  context: JobContext,
  known: InstalledRepository,
  pull: PullRequest,
): Promise<void> {
  const { store, reviews, engine, settings, origin } = context;
  const startedAt = Date.now();
  const prepared = await prepareReview(openPull(context, known, pull.number), pull, {
    async loadConfig(commits) {
      const loaded = await fetchConfig(context, known, commits);
      // The jobs that write need then not ask the host for the settings.
      const isShadowed = settings.operator.shadow || loaded.config.shadow;
      await store
        .shadow(toScope(known))
        .note(isShadowed ? 'on' : 'off', startedAt, loaded.origins.shadow?.at(-1));
      return loaded;
    },
    askedAt: origin.at,
    hasModel: engine.agent !== undefined,
    outsiders: settings.operator.outsiders,
    outsiderNotice: OUTSIDER_NOTICE,
  });
  if (!prepared) return;

  const { commits, assignment } = prepared;
  const review: ReviewKey = { scope: toScope(known), pull: pull.number, generation: prepared.run.generation };
  const full = prepared.run.request?.full ?? false;
  // The tasks that this process takes up find the change read already.
  await reviews.use(
    review,
    () => plan(context, review, known, { commits, assignment, full }),
    async ({ brief }) => {
      await store.blackboard(review).pinBrief(brief);
      await store.pulls.note(review, ({ run }) => {
        if (run?.generation === review.generation) run.deadline = brief.deadline;
      });
    },
  );
}

async function plan(
  context: JobContext,
  review: ReviewKey,
  known: InstalledRepository,
  fresh: { commits: Commits; assignment: Assignment; full: boolean },
): Promise<OpenReview> {
  const { store, engine } = context;
  // An earlier attempt's brief stands, since its tasks' results are named by it.
  const pinned = await store.blackboard(review).brief();
  const { commits, assignment, full } = pinned ?? fresh;
  const workspace = await fetchWorkspace(context, known, commits, assignment);
  if (pinned) return { brief: pinned, workspace };
  try {
    const allowance = await openLedger(context, review.scope, reviewId(review)).readAllowance();
    const planned = await planReview(workspace, full ? undefined : store.results(review.scope), allowance);
    return { brief: { ...fresh, plan: planned, deadline: Date.now() + engine.deadlineMs }, workspace };
  } catch (error) {
    await workspace.close();
    throw error;
  }
}

import type { LoadedConfig } from '../../config/load-config.js';
import { ReviewFailure } from '../../domain/errors.js';
import type { InstalledRepository } from '../../domain/repository.js';
import type { Commits } from '../../git/cache.js';
import type { GitHubRepository } from '../../hosts/github/repository.js';
import { intentOf, type PullRequest } from '../../hosts/pull-request.js';
import { planReview } from '../../review/plan/plan.js';
import type { Assignment } from '../../review/workspace.js';
import type { PullKey, ReviewKey } from '../../store/keys.js';
import { isRunning, type PullRecord } from '../../store/pull-record.js';
import type { JobContext } from '../context.js';
import type { OpenReview } from '../open-reviews.js';
import { configFor, workspaceFor } from '../reading.js';
import { applySettings } from '../runs.js';

const AWAITS_MAINTAINER =
  'This change comes from a fork whose author has no write access, so only the analyzers ran. A maintainer can comment `/diffjury review` to have the models read it.';

/** A pull request as GitHub has it now. */
export interface Subject {
  known: InstalledRepository;
  repository: GitHubRepository;
  pull: PullRequest;
}

/** Reads the repository's settings, and then either skips the run or puts its plan on the blackboard. */
export async function planRun(context: JobContext, key: PullKey, subject: Subject): Promise<void> {
  const { store, reviews, origin } = context;
  const { known, repository, pull } = subject;
  const [base, policy] = await Promise.all([
    repository.mergeBase(pull),
    repository.tipOf(known.defaultBranch),
  ]);
  const commits = { base: base ?? pull.head, head: pull.head, policy };
  const loaded = await configFor(context, known, commits);
  const record = await store.pulls.change(key, (latest) =>
    applySettings(latest, pull, loaded.config, origin.at),
  );
  if (record?.run?.head !== pull.head || !isRunning(record)) return;
  if (!base) throw new ReviewFailure(`this change and ${pull.baseBranch} have no common ancestor`);

  const review: ReviewKey = { ...key, generation: record.run.generation };
  const board = store.blackboard(review);
  const assignment = await assignmentFor(context, key, subject, record, loaded);
  const full = record.run.request?.full ?? false;
  // The tasks that this process takes up find the change read already.
  await reviews.use(
    review,
    () => plan(context, review, known, { commits, assignment, full }),
    async ({ brief }) => {
      await board.pinBrief(brief);
      await store.pulls.note(key, ({ run }) => {
        if (run?.generation === review.generation) run.deadline = brief.deadline;
      });
    },
  );
}

async function assignmentFor(
  { store, engine, settings }: JobContext,
  { scope }: PullKey,
  { known, repository, pull }: Subject,
  { approvedHead }: PullRecord,
  loaded: LoadedConfig,
): Promise<Assignment> {
  const [intent, lessons, outsider] = await Promise.all([
    intentOf(pull, repository),
    store.learning(scope).lessons(),
    pull.isFork && repository.hasWriteAccess(pull.author).then((hasAccess) => !hasAccess),
  ]);
  const isCleared = !outsider || settings.operator.outsiders === 'review' || approvedHead === pull.head;
  const modelsWithheld = engine.agent && !isCleared ? AWAITS_MAINTAINER : undefined;
  return { ...loaded, repository: known.fullName, intent, lessons, outsider, modelsWithheld };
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
  const workspace = await workspaceFor(context, known, commits, assignment);
  if (pinned) return { brief: pinned, workspace };
  try {
    const planned = await planReview(workspace, full ? undefined : store.results(review.scope));
    return { brief: { ...fresh, plan: planned, deadline: Date.now() + engine.deadlineMs }, workspace };
  } catch (error) {
    await workspace.close();
    throw error;
  }
}

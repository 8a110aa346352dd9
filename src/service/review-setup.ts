import type { ResolvedConfig } from '../config/resolve-config.js';
import type { InstalledRepository } from '../domain/repository.js';
import type { ResultStore } from '../domain/results.js';
import type { Commits } from '../git/cache.js';
import { loadSettings } from '../pull/settings.js';
import { untilDeadline } from '../review/deadline.js';
import type { Run } from '../review/job.js';
import { type Assignment, openWorkspace, type Workspace } from '../review/workspace.js';
import { reviewId, type ReviewKey, type Scope } from '../store/keys.js';
import { RedisLedger } from '../store/ledger.js';
import type { WorkerContext } from './context.js';
import { findRemote, openRepository } from './hosts.js';
import type { OpenReview } from './open-reviews.js';

export function fetchConfig(
  context: WorkerContext,
  known: InstalledRepository,
  commits: Commits,
): Promise<ResolvedConfig> {
  const governed = { repository: openRepository(context, known), policy: context.settings.operator.policy };
  return context.gitCache.read(findRemote(context, known), commits, (comparison) =>
    loadSettings(governed, comparison.policy),
  );
}

/** Reads a change into this process, fetching whichever of its commits are not here yet. */
export async function fetchWorkspace(
  context: WorkerContext,
  repository: InstalledRepository,
  commits: Commits,
  assignment: Assignment,
): Promise<Workspace> {
  const loan = await context.gitCache.borrow(findRemote(context, repository), commits);
  try {
    const workspace = await openWorkspace(loan.comparison, assignment, context.engine);
    return { ...workspace, close: () => workspace.close().finally(() => loan.giveBack()) };
  } catch (error) {
    loan.giveBack();
    throw error;
  }
}

/** Does a job's part of a review, unless that review has been overtaken. */
export async function withReview(
  context: WorkerContext,
  key: ReviewKey,
  work: (review: OpenReview, run: Run) => Promise<void>,
): Promise<void> {
  const { store, reviews } = context;
  if (!(await store.pulls.isLive(key))) return;
  const journal = store.blackboard(key);
  const open = async (): Promise<OpenReview | undefined> => {
    const [repository, brief] = await Promise.all([store.repositories.get(key.scope), journal.brief()]);
    if (!repository || !brief) return undefined;
    return { brief, workspace: await fetchWorkspace(context, repository, brief.commits, brief.assignment) };
  };
  await reviews.use(key, open, (review, overtaken) =>
    untilDeadline(review.brief.deadline, overtaken, (signal) => {
      const ledger = openLedger(context, key.scope, reviewId(key));
      const results = store.results(key.scope);
      return work(review, {
        signal,
        ledger,
        journal,
        board: journal,
        store: review.brief.full ? writeOnly(results) : results,
      });
    }),
  );
}

/** `account` names what is held to one review's caps. */
export function openLedger({ store, settings }: WorkerContext, scope: Scope, account: string): RedisLedger {
  const { budget, calls } = settings.operator;
  return new RedisLedger(store.redis, {
    scope,
    review: account,
    budget,
    holdMs: (calls.timeout_seconds + 30) * 1000,
  });
}

function writeOnly(results: ResultStore): ResultStore {
  return {
    load: (keys) => Promise.resolve(keys.map(() => undefined)),
    loadVerdict: () => Promise.resolve(undefined),
    loadDecisions: () => Promise.resolve([]),
    loadOverview: () => Promise.resolve(undefined),
    save: (parts) => results.save(parts),
    saveVerdict: (key, verdict) => results.saveVerdict(key, verdict),
    saveDecision: (key, decision) => results.saveDecision(key, decision),
    saveOverview: (key, overview) => results.saveOverview(key, overview),
  };
}

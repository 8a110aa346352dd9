import { MemoryLedger } from '../agent/memory-ledger.js';
import { sarifAnalyzer } from '../analysis/sarif/analyzer.js';
import { type EarlierReviews, NO_EARLIER_REVIEWS } from '../domain/editing.js';
import type { FileChange } from '../domain/file-change.js';
import type { Review } from '../domain/report.js';
import type { Comparison } from '../domain/snapshot.js';
import { aggregate } from './aggregate/aggregate.js';
import { untilDeadline } from './deadline.js';
import type { Engine } from './engine.js';
import { planReview } from './plan/plan.js';
import { runTask } from './run-task.js';
import { createMemoryBoard } from './shared-prefix.js';
import { type Assignment, openWorkspace } from './workspace.js';

export interface Progress {
  done: number;
  total: number;
  /** The reviewers and analyzers still at work. */
  waitingFor: string[];
}

export interface InProcessOptions {
  /** Other tools' results for the head. A malformed one is a `UsageError`. */
  sarif?: readonly { path: string; text: string }[];
  earlier?: EarlierReviews;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface Reviewed {
  review: Review;
  /** The files that it read, by path. */
  files: ReadonlyMap<string, FileChange>;
}

/** Runs the stages of one review in this process, with no queue. It rejects if `signal` aborts. */
export async function reviewInProcess(
  comparison: Comparison,
  assignment: Assignment,
  engine: Engine,
  options: InProcessOptions = {},
): Promise<Reviewed> {
  const { sarif = [], earlier = NO_EARLIER_REVIEWS } = options;
  const entries = await comparison.head.entries();
  const analyzers = [
    ...engine.analyzers,
    ...sarif.map(({ path, text }) => sarifAnalyzer(path, text, entries)),
  ];
  const workspace = await openWorkspace(comparison, assignment, { ...engine, analyzers });
  try {
    return await untilDeadline(Date.now() + engine.deadlineMs, options.signal, async (signal) => {
      const run = { signal, ledger: new MemoryLedger(engine.budget), board: createMemoryBoard() };
      const plan = await planReview(workspace, undefined);
      const waiting = new Set(plan.tasks);
      const report = (): void =>
        options.onProgress?.({
          done: plan.tasks.length - waiting.size,
          total: plan.tasks.length,
          waitingFor: [...new Set([...waiting].map(({ name }) => name))],
        });

      report();
      const results = await Promise.all(
        plan.tasks.map(async (task) => {
          const result = await runTask(task, plan, workspace, run);
          waiting.delete(task);
          report();
          return result;
        }),
      );
      const review = await aggregate(workspace, plan, results, run, earlier);
      options.signal?.throwIfAborted();
      return { review, files: workspace.whole.files };
    });
  } finally {
    await workspace.close();
  }
}

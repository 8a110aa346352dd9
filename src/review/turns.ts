import { setTimeout as sleep } from 'node:timers/promises';
import type { Journal } from '../domain/agent.js';
import { decision } from '../domain/trace.js';
import type { RecordedJob } from './job.js';
import type { Plan, ReviewerTask } from './tasks.js';

const POLL_MS = 100;

interface Turns {
  plan: Plan;
  /** Where the jobs of a review meet. Without it, none waits. */
  board: Journal | undefined;
  /** A job whose worker died needs a free place to be run again, which those that wait may all be holding. */
  longestWaitMs: number;
}

/** Lets the jobs that the plan puts first spend what they need, before any other job can take it. */
export async function spendInTurn<Result>(
  task: ReviewerTask,
  job: RecordedJob,
  { plan, board, longestWaitMs }: Turns,
  spend: () => Promise<Result>,
): Promise<Result> {
  const first = plan.tasks.filter((each) => each.kind === 'reviewer' && each.goesFirst).map(({ id }) => id);
  if (!board || first.length === 0) return spend();
  if (task.goesFirst) return spend().finally(() => board.keep(`ended:${task.id}`, 'yes'));

  const startedAt = Date.now();
  for (const id of first)
    while (Date.now() - startedAt < longestWaitMs && !(await board.recall(`ended:${id}`)))
      await sleep(POLL_MS, undefined, { signal: job.signal });
  const outcome = 'waited for the security review of sensitive files, since the budget is short';
  job.record({ ...decision(task.name, outcome), startedAt, ms: Date.now() - startedAt });
  return spend();
}

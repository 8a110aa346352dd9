import { runTask } from '../../review/run-task.js';
import type { JobContext } from '../context.js';
import type { Jobs } from '../queues.js';
import { withReview } from '../review-setup.js';

/** Runs one reviewer on its part of the change, or one analyzer, and writes the result on the blackboard. */
export async function runTaskJob(context: JobContext, { key, taskId }: Jobs['task']): Promise<void> {
  const { store, tracer, metrics, origin } = context;
  const board = store.blackboard(key);
  if (await board.hasResult(taskId)) return;
  await withReview(context, key, async ({ brief: { plan }, workspace }, run) => {
    const task = plan.tasks.find(({ id }) => id === taskId);
    if (!task) return;
    const result = await runTask(task, plan, workspace, run);
    tracer.record(origin.traceparent, result.trace);
    metrics.countCalls(result.trace);
    if (await store.pulls.isLive(key)) await board.pinResult(result);
  });
}

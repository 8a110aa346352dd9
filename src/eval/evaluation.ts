import type { Case } from './cases.js';
import { runInParallel } from './in-parallel.js';
import type { Result } from './result.js';
import { digestCase, type EvalSetup, runCase } from './run-case.js';

export interface Schedule {
  repeat: number;
  /** How many reviews run at once. */
  jobs: number;
  /** The results of an earlier attempt. Those that are complete, and whose case is unchanged, stand. */
  earlier: readonly Result[];
  /** Called after each run with all results so far, in the order of the cases. */
  onResult?(latest: Result, results: Result[], total: number): void;
}

/** Reviews and scores every case `repeat` times. If interrupted, it rejects once every review has stopped. */
export async function evaluate(
  cases: readonly Case[],
  setup: EvalSetup,
  schedule: Schedule,
): Promise<Result[]> {
  const slots = cases.flatMap((subject) => {
    const digest = digestCase(subject);
    const kept = schedule.earlier.filter((each) => each.digest === digest && each.status === 'complete');
    return Array.from({ length: schedule.repeat }, (_, index) => ({
      subject,
      run: index + 1,
      result: kept.find(({ run }) => run === index + 1),
    }));
  });
  const results = (): Result[] => slots.flatMap(({ result }) => result ?? []);

  await runInParallel(slots, { jobs: schedule.jobs, signal: setup.signal }, async (slot, signal) => {
    if (slot.result) return;
    slot.result = await runCase(slot.subject, slot.run, { ...setup, signal });
    schedule.onResult?.(slot.result, results(), slots.length);
  });
  return results();
}

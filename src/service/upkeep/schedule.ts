import { setTimeout as sleep } from 'node:timers/promises';
import { describeCause } from '../../analysis/secrets/masked-errors.js';
import type { Service } from '../context.js';

export interface Routine {
  name: string;
  everyMs: number;
  /** One process does it for all in each period. */
  shared: boolean;
  work(): Promise<void>;
}

/** Does each routine now and then again and again, until `signal` aborts. One that fails waits for its next turn. */
export async function repeatRoutines(
  { store, log }: Service,
  routines: readonly Routine[],
  signal: AbortSignal,
): Promise<void> {
  const repeat = async (routine: Routine): Promise<void> => {
    while (!signal.aborted) {
      try {
        if (!routine.shared || (await store.takeLease(routine.name, routine.everyMs))) await routine.work();
      } catch (error) {
        log.warn({ chore: routine.name, cause: describeCause(error) }, 'upkeep failed');
      }
      await Promise.allSettled([sleep(routine.everyMs, undefined, { signal })]);
    }
  };
  await Promise.all(routines.map(repeat));
}

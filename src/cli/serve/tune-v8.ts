import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

/** Its two halves together. With less, the garbage of reviews in flight outlives it and brings on full collections. */
const YOUNG_GENERATION_BYTES = 16 * 1024 * 1024;

/** Changes what `lean-heap.ts` has set for short commands, to suit a process that stays. */
export function tuneV8ForService(): void {
  // On code that mostly waits, inlining costs more to compile than it saves.
  setFlagsFromString('--no-turbo-inlining');
  setFlagsFromString('--heap-growing-percent=30');
  // V8 takes a largest size only as it starts. Later it can only be told whether to grow, and it shrinks when idle.
  let factor = 1;
  new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
    const wanted = young && young.space_size < YOUNG_GENERATION_BYTES * 0.75 ? 2 : 1;
    if (wanted !== factor) setFlagsFromString(`--semi-space-growth-factor=${(factor = wanted)}`);
  }).observe({ type: 'gc' });
}

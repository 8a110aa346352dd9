import { type Code, enclosing, getLabel, findOwner, runBy } from '../code/code.js';
import type { Versions } from '../versions.js';

/** For one sink. The nearest code is visited first, so what a cut leaves out is the least related. */
export const MAX_STEPS = 600;
/** For a sink far from the change, in a file so large that it would otherwise miss its deadline. */
const FEW_STEPS = 40;
const LARGE_FILE = 100_000;
const NEAR_CALLS = 2;

/** How far to search behind a sink. Both versions get the same, or a flow cut short in one would look new. */
export function createBudget(versions: Versions): (sink: Code) => number {
  if (versions.head.text.length <= LARGE_FILE) return () => MAX_STEPS;
  const near = new Set<string>();
  for (const side of ['base', 'head'] as const) {
    const program = versions[side];
    let reached = program
      .all('name')
      .filter((code) => versions.isEdited(side, code))
      .flatMap((code) => enclosing(code, 'function') ?? []);
    for (let calls = 0; calls <= NEAR_CALLS; calls++) {
      const functions = [...new Set(reached)];
      for (const fn of functions) near.add(getLabel(fn) || findOwner(fn));
      reached = functions
        .flatMap(runBy)
        .flatMap((code) => (code.kind === 'call' ? program.resolveTargets(code) : []));
    }
  }
  return (sink) => (near.has(findOwner(sink)) ? MAX_STEPS : FEW_STEPS);
}

import type { ChildProcess } from 'node:child_process';
import { constants, getPriority, setPriority } from 'node:os';

/** On Linux, this leaves it a third of its parent's share of a busy core. */
const NICENESS = 5;

/** Lets this process go ahead of a child when the cores are busy, so that webhooks are still answered at once. */
export function lowerPriority({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  try {
    setPriority(pid, Math.min(getPriority() + NICENESS, constants.priority.PRIORITY_LOW));
  } catch {
    // A sandbox may forbid it, and the child does the same work either way.
  }
}

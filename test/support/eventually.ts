import { setTimeout as sleep } from 'node:timers/promises';

/** Waits for a condition, and names it if it never comes about. */
export async function eventually(
  what: string,
  holds: () => boolean | Promise<boolean>,
  withinMs = 45_000,
  everyMs = 50,
): Promise<void> {
  const deadline = Date.now() + withinMs;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(everyMs);
  }
}

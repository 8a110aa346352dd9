export const DAY_SECONDS = 24 * 3600;

/** How many days each kind of thing is kept. */
export const RETENTION_DAYS = {
  blackboard: 1,
  /** GitHub Enterprise Server can redeliver for a week. */
  deliveries: 7,
  failedJobs: 7,
  reviewDetails: 14,
  modelResults: 30,
  closedPulls: 30,
  reviewHistory: 90,
  spending: 90,
  openPulls: 180,
  learning: 365,
} as const;

export type KeptEntry = keyof typeof RETENTION_DAYS;

/** For each repository. The oldest go first. */
export const MOST = { lessons: 1000 } as const;

export function secondsFor(kind: KeptEntry): number {
  return RETENTION_DAYS[kind] * DAY_SECONDS;
}

/** The time, in milliseconds, before which things of this kind are too old. */
export function horizonFor(kind: KeptEntry): number {
  return Date.now() - secondsFor(kind) * 1000;
}

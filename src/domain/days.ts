export const DAY_MS = 24 * 3600_000;

/** A UTC day, as `2026-12-31`. */
export type Day = string;

export function toDay(at: number | string): Day {
  return new Date(at).toISOString().slice(0, 10);
}

/** The oldest first. The last is today. */
export function listLastDays(count: number): Day[] {
  const now = Date.now();
  return Array.from({ length: count }, (_, index) => toDay(now - (count - 1 - index) * DAY_MS));
}

import { describeCause } from '../../analysis/secrets/masked-errors.js';
import { hasStatus, readStatus, Refused } from '../../domain/errors.js';
import type { Tracking } from '../../domain/tracking.js';

/** Whether the host turned a request down, as opposed to failing at it. */
export function isRefusal(error: unknown): boolean {
  return error instanceof Refused || hasStatus(error, 403, 404, 410, 422);
}

/** The host's words, with its status, and without the link to its manual. */
export function describeRefusal(error: unknown): string {
  const status = String(readStatus(error instanceof Refused ? error.cause : error) ?? '');
  const said = describeCause(error).replace(/ - https?:\S+|\.$/g, '');
  return said.includes(status) ? said : `${status} ${said}`;
}

export function listRefusals({ refusals = [] }: Pick<Tracking, 'refusals'>): string[] {
  return refusals.map(({ part, cause }) => `The host refused the ${part}: ${cause}.`);
}

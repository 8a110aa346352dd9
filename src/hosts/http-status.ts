import { hasStatus, describeError, Refused } from '../domain/errors.js';

/** For `catch`: these statuses mean "there is none". */
export function noneOn(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasStatus(error, ...statuses)) throw error;
    return undefined;
  };
}

/** For `catch` on a write. */
export function asRefusal(error: unknown): never {
  throw hasStatus(error, 403) ? new Refused(describeError(error), { cause: error }) : error;
}

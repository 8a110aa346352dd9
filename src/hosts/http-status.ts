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

/** The error of a request that was answered with this status, or none if it went through. */
export async function catchStatus(request: Promise<unknown>, status: number): Promise<unknown[]> {
  try {
    await request;
    return [];
  } catch (error) {
    return hasStatus(error, status) ? [error] : asRefusal(error);
  }
}

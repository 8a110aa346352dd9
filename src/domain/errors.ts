/** The user's to fix: bad usage, settings or input. The message names the cause and the fix. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** A piece of a review could not be done. The message is fit to be shown on the pull request. */
export class ReviewFailure extends Error {
  override readonly name = 'ReviewFailure';
}

/** The model could not be had, even after retries. Another model might be. */
export class ModelOutage extends ReviewFailure {}

/** The model was asked twice and paid twice, and gave nothing that could be used. */
export class UnusableAnswer extends ReviewFailure {}

/** A model call was not made, because it could have passed a cap. */
export class OverBudget extends ReviewFailure {}

/** The host will not let us write here, and asking again will not help: a locked conversation, a read-only token. */
export class Refused extends Error {
  override readonly name = 'Refused';
}

/** An outside service asked for a pause. The work should be tried again after `delayMs`. */
export class RetryLater extends Error {
  override readonly name = 'RetryLater';

  constructor(
    message: string,
    readonly delayMs: number,
  ) {
    super(message);
  }
}

/** A host has yet to show what it may have done. Whoever throws it sets the limit, so it uses up no attempt. */
export class HostLag extends RetryLater {}

export function describeError(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error
    ? String(error.message)
    : String(error);
}

/** A name with several addresses, such as `localhost`, fails with a list. OpenSSL has its words in `reason`. */
export function describeRootCause(error: object): string {
  const { cause, errors, library, reason } = error as {
    cause?: object;
    errors?: object[];
    library?: string;
    reason?: string;
  };
  const below = cause ?? errors?.at(-1);
  return (below && describeRootCause(below)) || (library && reason) || describeError(error);
}

/** The HTTP status with which a host turned a request down. */
export function readStatus(error: unknown): number | undefined {
  const hasOne = typeof error === 'object' && error !== null && 'status' in error;
  return hasOne && typeof error.status === 'number' ? error.status : undefined;
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return statuses.includes(readStatus(error) ?? 0);
}

import { setTimeout as sleep } from 'node:timers/promises';
import { describeError, HostLag, readStatus, Refused, RetryLater, UsageError } from '../domain/errors.js';
import { oneLine } from '../domain/text.js';
import { GitError } from '../git/git.js';
import { nameTarget, type RepositoryTarget } from './address.js';

/** The waits after a host's first and second fault. */
const PAUSES_MS = [500, 3000];
const LONGEST_PAUSE_MS = 90_000;
const GIT_DENIED = /could not read Username|Authentication failed|returned error: 40[13]/;

/**
 * Runs `work`, which must be safe to repeat, again after a fault that may pass. A failure of the host comes
 * out as one line that names its cause and its fix.
 */
export async function withRetries<Result>(
  target: RepositoryTarget,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  for (let attempt = 0; ;) {
    signal.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      const pause = error instanceof HostLag ? error.delayMs : choosePause(error, attempt++);
      if (pause === undefined) throw explain(error, target);
      await sleep(pause, undefined, { signal });
    }
  }
}

function choosePause(error: unknown, attempt: number): number | undefined {
  if (attempt >= PAUSES_MS.length) return undefined;
  if (error instanceof RetryLater) return error.delayMs <= LONGEST_PAUSE_MS ? error.delayMs : undefined;
  const mayPass =
    error instanceof GitError ? !GIT_DENIED.test(error.message) : (readStatus(error) ?? 0) >= 500;
  return mayPass ? PAUSES_MS[attempt] : undefined;
}

function explain(error: unknown, target: RepositoryTarget): unknown {
  const { name, webUrl, apiUrl, token, tokenVariable, toRead, toWrite } = target.server;
  const noun = target.number === undefined ? 'repository' : target.server.noun;
  const said = oneLine(describeError(error));
  if (error instanceof Refused) {
    return new Refused(
      `${name} refused to post on ${nameTarget(target)} (${said}). Give ${tokenVariable} ${toWrite}, or unlock the conversation.`,
    );
  }
  if (error instanceof RetryLater) {
    const orSignIn = token ? '' : `, or set ${tokenVariable}`;
    return new Error(`${said}. Try again in ${Math.ceil(error.delayMs / 60_000)} min${orSignIn}.`);
  }

  const status = error instanceof GitError ? (GIT_DENIED.test(said) ? 403 : 500) : readStatus(error);
  if (status === undefined) return error;
  if (![401, 403, 404].includes(status))
    return new Error(`${name} at ${apiUrl} failed (${said}). Check that it can be reached, and try again.`);
  if (!token) {
    return new UsageError(
      `${nameTarget(target)} does not exist, or is private. Check the address, or set ${tokenVariable} to a token with ${toRead}.`,
    );
  }
  if (status === 401)
    return new UsageError(
      `${webUrl} does not accept ${tokenVariable}. Set it to an access token that has not expired.`,
    );
  return new UsageError(
    status === 404
      ? `${name} shows ${tokenVariable} no ${noun} ${nameTarget(target)}. Check the address, and that the token covers this repository. ${name} said: ${said}`
      : `${tokenVariable} may not read ${nameTarget(target)}. Give it ${toRead}. ${name} said: ${said}`,
  );
}

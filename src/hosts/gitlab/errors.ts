import type { ServerUrls } from '../definition.js';
import { noneOn } from '../http-status.js';

export class GitLabError extends Error {
  override readonly name = 'GitLabError';

  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** GitLab says this of a project that is gone, and of one that the token may not see. */
const NO_PROJECT = '404 Project Not Found';

/** For `catch`: the thing asked for is missing. A project that is out of reach says nothing of what it holds. */
export function noneIfMissing(error: unknown): undefined {
  if (error instanceof GitLabError && error.message.includes(NO_PROJECT)) throw error;
  return noneOn(404)(error);
}

/** The same failure, with what the service's operator can do about it. */
export function addFix(error: GitLabError, { webUrl }: ServerUrls): GitLabError {
  const { message, status } = error;
  const explain = (cause: string, fix: string): GitLabError =>
    new GitLabError(`${cause} (${message}). ${fix}`, status);
  if (status === 401)
    return explain(
      `${webUrl} does not accept GITLAB_TOKEN`,
      'Set it to an access token that has not expired, and restart diffjury.',
    );
  if (message.includes('insufficient_scope'))
    return explain('GITLAB_TOKEN lacks a scope', 'Set it to a token with the scope api.');
  if (status === 403)
    return explain('GitLab forbids this to the bot', 'Give its account the Developer role in the project.');
  if (message.includes(NO_PROJECT))
    return explain(
      'The project is gone, or hidden from the bot',
      'Give its account the Developer role there, or forget the project with `diffjury data delete`.',
    );
  return status >= 500
    ? explain(`GitLab at ${webUrl} failed`, 'Check that it is up, and that GITLAB_URL is its address.')
    : error;
}

import { createRequesterFn, type FormattedResponse, type RequestOptions } from '@gitbeaker/requester-utils';
import { Gitlab } from '@gitbeaker/rest';
import { z } from 'zod';
import { describeError, RetryLater } from '../../domain/errors.js';
import { clip } from '../../domain/text.js';
import { VERSION } from '../../version.js';

export type GitLabClient = InstanceType<typeof Gitlab<false>>;

/** For a whole list, however many pages it has. */
const TIMEOUT_MS = 120_000;
const DEFAULT_PAUSE_SECONDS = 60;

const complaintSchema = z.object({ message: z.unknown(), error: z.unknown() }).partial();

class GitLabError extends Error {
  override readonly name = 'GitLabError';

  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** A client that never retries and never sleeps: a rate limit is a `RetryLater`. */
export function createClient(webUrl: string, token: string | undefined): GitLabClient {
  return new Gitlab({
    host: webUrl,
    // Sent as `Authorization`, which unlike `Private-Token` does not follow a redirect to another host.
    ...(token && { oauthToken: token }),
    queryTimeout: TIMEOUT_MS,
    // The stock requester repeats a POST after a 502, though the note may have been saved.
    requesterFn: createRequesterFn((_resource, request) => Promise.resolve(request), send),
  });
}

async function send(
  endpoint: string,
  { prefixUrl = '', searchParams = '', method, headers, body, signal }: RequestOptions = {},
): Promise<FormattedResponse> {
  const url = `${prefixUrl.replace(/\/$/, '')}/${endpoint}?${searchParams}`;
  const request = { method, headers: { ...headers, 'user-agent': `diffjury/${VERSION}` }, body, signal };
  const response = await fetch(url, request).catch((error: unknown) => {
    // As Octokit does, so that a lost connection is tried again like any fault of the server.
    throw new GitLabError(describeError((error instanceof Error && error.cause) || error), 500);
  });
  // A proxy in front of GitLab answers in HTML.
  const answer: unknown = await response.json().catch(() => undefined);
  if (response.status === 429) {
    const seconds = Number(response.headers.get('retry-after')) || DEFAULT_PAUSE_SECONDS;
    throw new RetryLater("GitLab's rate limit was reached", seconds * 1000);
  }
  if (!response.ok) throw new GitLabError(complaintIn(answer) ?? response.statusText, response.status);
  return {
    body: answer as FormattedResponse['body'],
    headers: Object.fromEntries(response.headers),
    status: response.status,
  };
}

function complaintIn(answer: unknown): string | undefined {
  const { error, message = error } = complaintSchema.safeParse(answer).data ?? {};
  if (message === undefined) return undefined;
  return clip(typeof message === 'string' ? message : JSON.stringify(message), 200);
}

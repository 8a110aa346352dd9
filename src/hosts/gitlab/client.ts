import { createRequesterFn, type FormattedResponse, type RequestOptions } from '@gitbeaker/requester-utils';
import { Gitlab } from '@gitbeaker/rest';
import { z } from 'zod';
import type { LeanRequest } from '../../config/lean-fetch.js';
import { requestThrough } from '../../config/routes.js';
import { describeRootCause, RetryLater } from '../../domain/errors.js';
import { clip } from '../../domain/text.js';
import { VERSION } from '../../version.js';
import type { Server } from '../definition.js';
import { addFix, GitLabError } from './errors.js';

export type GitLabClient = InstanceType<typeof Gitlab<false>>;

export const FULL_PAGES = { perPage: 100 };

/** For a whole list, however many pages it has. */
const TIMEOUT_MS = 120_000;
const DEFAULT_PAUSE_SECONDS = 60;

const complaintSchema = z.object({ message: z.unknown(), error: z.unknown() }).partial();

export interface ClientOptions {
  /** For the service. A run with no service explains a failure itself, in terms of its address. */
  namesFixes?: boolean;
  beforeCreating?: () => Promise<void>;
}

/** A client that never retries and never sleeps: a rate limit is a `RetryLater`. */
export function createClient(
  server: Server,
  { namesFixes, beforeCreating }: ClientOptions = {},
): GitLabClient {
  const request = async (endpoint: string, options: RequestOptions = {}): Promise<FormattedResponse> => {
    if (options.method === 'POST') await beforeCreating?.();
    return send(server, endpoint, options).catch((error: unknown) => {
      throw namesFixes && error instanceof GitLabError ? addFix(error, server) : error;
    });
  };
  return new Gitlab({
    host: server.webUrl,
    // Sent as `Authorization`, which unlike `Private-Token` does not follow a redirect to another host.
    ...(server.token && { oauthToken: server.token }),
    queryTimeout: TIMEOUT_MS,
    // The stock requester repeats a POST after a 502, though the note may have been saved.
    requesterFn: createRequesterFn((_resource, options) => Promise.resolve(options), request),
  });
}

async function send(
  { network }: Server,
  endpoint: string,
  { prefixUrl = '', searchParams = '', method, headers, body, signal }: RequestOptions,
): Promise<FormattedResponse> {
  const url = `${prefixUrl.replace(/\/$/, '')}/${endpoint}?${searchParams}`;
  const request = { method, headers: { ...headers, 'user-agent': `diffjury/${VERSION}` }, body, signal };
  const response = await requestThrough(network, url, request as LeanRequest).catch((error: Error) => {
    // As Octokit does, so that a lost connection is tried again like any fault of the server.
    throw new GitLabError(describeRootCause(error), 500);
  });
  // A proxy in front of GitLab answers in HTML.
  const answer: unknown = await response.json().catch(() => undefined);
  if (response.status === 429) {
    const seconds = Number(response.headers.get('retry-after')) || DEFAULT_PAUSE_SECONDS;
    throw new RetryLater("GitLab's rate limit was reached", seconds * 1000);
  }
  // The token did not follow, so whatever is answered there says nothing about it.
  if (response.redirected && new URL(response.url).origin !== new URL(url).origin)
    throw new GitLabError(`it redirects to ${new URL(response.url).origin}`, 502);
  if (!response.ok) throw new GitLabError(readComplaint(answer) ?? response.statusText, response.status);
  if (answer === undefined) throw new GitLabError('its answer is not JSON', 502);
  return {
    body: answer as FormattedResponse['body'],
    headers: Object.fromEntries(response.headers),
    status: response.status,
  };
}

function readComplaint(answer: unknown): string | undefined {
  const { error, message = error } = complaintSchema.safeParse(answer).data ?? {};
  if (message === undefined) return undefined;
  return clip(typeof message === 'string' ? message : JSON.stringify(message), 200);
}

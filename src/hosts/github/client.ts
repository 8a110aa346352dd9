import { setTimeout as sleep } from 'node:timers/promises';
import { Octokit } from '@octokit/rest';
import { z } from 'zod';
import type { LeanRequest, LeanResponse } from '../../config/lean-fetch.js';
import type { Network } from '../../config/network.js';
import { requestThrough } from '../../config/routes.js';
import { hasStatus, describeError, RetryLater } from '../../domain/errors.js';
import { VERSION } from '../../version.js';

const TIMEOUT_MS = 30_000;
/** What GitHub says to wait after a secondary limit that names no time. */
const DEFAULT_PAUSE_MS = 60_000;
/** GitHub can take some seconds to know an installation's or a workflow's token that it has just made. */
const NEW_TOKEN_PAUSES_MS = [0, 1000, 2000, 3000];

/** GitHub limits these apart. */
export type RequestKind = 'read' | 'query' | 'create' | 'edit';

/** Keeps several clients within one set of limits. */
export interface Pacer {
  /** Throws `RetryLater` when the request must not be made now. */
  admit(kind: RequestKind): Promise<void>;
  pause(kind: RequestKind | 'all', ms: number): Promise<void>;
  /** The hourly quota that GitHub last named. */
  noteQuota(kind: RequestKind, limit: number): void;
}

export interface ClientOptions {
  apiUrl: string;
  network?: Network;
  /** `fresh` asks for another token, because the last was turned down. */
  token(fresh: boolean): Promise<string | undefined>;
  pacer?: Pacer;
}

const headersSchema = z.object({
  'retry-after': z.coerce.number().optional().catch(undefined),
  'x-ratelimit-limit': z.coerce.number().optional(),
  'x-ratelimit-remaining': z.coerce.number().optional(),
  'x-ratelimit-reset': z.coerce.number().default(0),
});
const failureSchema = z.object({
  status: z.number(),
  response: z.object({ headers: headersSchema }).optional(),
});

export function createTimedFetch(
  network: Network | undefined,
): (url: string, init?: LeanRequest) => Promise<LeanResponse> {
  return (url, init) => requestThrough(network, url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
}

/** A client that repeats a request only if its token was turned down. A rate limit is a `RetryLater`. */
export function createClient({ apiUrl, network, pacer, ...options }: ClientOptions): Octokit {
  const quiet = (): void => undefined;
  const octokit = new Octokit({
    baseUrl: apiUrl,
    userAgent: `diffjury/${VERSION}`,
    request: { fetch: createTimedFetch(network) },
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
  });
  octokit.hook.wrap('request', async (request, endpoint) => {
    const kind = classifyRequest(endpoint);
    const send = async (refusals: number): Promise<Awaited<ReturnType<typeof request>>> => {
      const token = await options.token(refusals > 0);
      if (token) endpoint.headers.authorization = `token ${token}`;
      try {
        return await request(endpoint);
      } catch (error) {
        const pause = (token?.startsWith('ghs_') ? NEW_TOKEN_PAUSES_MS : [0])[refusals];
        if (!hasStatus(error, 401) || pause === undefined) throw error;
        await sleep(pause);
        return send(refusals + 1);
      }
    };
    await pacer?.admit(kind);
    try {
      const response = await send(0);
      const headers = headersSchema.parse(response.headers);
      if (headers['x-ratelimit-limit']) pacer?.noteQuota(kind, headers['x-ratelimit-limit']);
      if (headers['x-ratelimit-remaining'] === 0) await pacer?.pause(kind, untilReset(headers));
      return response;
    } catch (error) {
      const pause = pauseAfter(error);
      if (!pause) throw error;
      await pacer?.pause(pause.isPrimary ? kind : 'all', pause.ms);
      throw new RetryLater(`GitHub's rate limit was reached`, pause.ms);
    }
  });
  return octokit;
}

function classifyRequest(endpoint: { method: string; url: string; query?: unknown }): RequestKind {
  if (endpoint.url.endsWith('/graphql'))
    return String(endpoint.query).startsWith('mutation') ? 'edit' : 'query';
  return endpoint.method === 'GET' ? 'read' : endpoint.method === 'POST' ? 'create' : 'edit';
}

function pauseAfter(error: unknown): { ms: number; isPrimary: boolean } | undefined {
  const { status, response } = failureSchema.safeParse(error).data ?? {};
  if (!response || (status !== 403 && status !== 429)) return undefined;
  const { headers } = response;
  if (headers['retry-after'] !== undefined)
    return { ms: Math.max(1, headers['retry-after']) * 1000, isPrimary: false };
  if (headers['x-ratelimit-remaining'] === 0) return { ms: untilReset(headers), isPrimary: true };
  const isLimit = status === 429 || /rate limit|abuse/i.test(describeError(error));
  return isLimit ? { ms: DEFAULT_PAUSE_MS, isPrimary: false } : undefined;
}

function untilReset(headers: z.output<typeof headersSchema>): number {
  return Math.max(1000, headers['x-ratelimit-reset'] * 1000 - Date.now());
}

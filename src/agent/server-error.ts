import { z } from 'zod';
import { unique } from '../domain/collections.js';
import { clip } from '../domain/text.js';

/** Past its reason, a server may quote the request, whose words must not be taken for the server's. */
const LONGEST_DETAIL = 600;

/** No connection was made, whichever SDK tried. */
export class Unreachable extends Error {
  override readonly name = 'Unreachable';

  /** The SDK and fetch each say only that it failed. A refused certificate or proxy is named below them. */
  constructor(cause: Error) {
    super(findRootCause(cause).message, { cause });
  }
}

function findRootCause(error: Error): Error {
  const { cause } = error as { cause?: Error };
  return cause?.message ? findRootCause(cause) : error;
}

/** What came back is not an answer of the API that was asked, such as a sign-in page. */
export class ForeignAnswer extends Error {
  override readonly name = 'ForeignAnswer';
}

/** A server's no, whichever SDK heard it and wherever in its body the server put the reason. */
export class ServerError extends Error {
  override readonly name = 'ServerError';
  /** The message with every code and parameter that came with it. */
  readonly detail: string;

  constructor(
    readonly status: number,
    readonly body: unknown,
    readonly headers?: Headers,
  ) {
    const words = collect(body, ['message', 'Message', 'msg']).join(': ');
    super(`${status} ${words || (body ? JSON.stringify(body) : 'status code (no body)')}`);
    this.detail = [
      clip(this.message, LONGEST_DETAIL),
      ...collect(body, ['type', 'code', 'param', 'loc'], false),
    ].join(' ');
  }
}

/** Where servers nest an error. OpenRouter has its upstream's, as text, in `metadata.raw`. */
const WRAPPERS = ['error', 'errors', 'detail', 'metadata', 'raw'];

function collect(value: unknown, keys: readonly string[], takesText = true): string[] {
  if (typeof value === 'string') {
    const inner = parseNested(value);
    return inner ? collect(inner, keys, takesText) : takesText && value.trim() ? [value] : [];
  }
  if (Array.isArray(value)) return value.flatMap((item) => collect(item, keys, takesText));
  if (typeof value !== 'object' || value === null) return [];
  const fields = value as Record<string, unknown>;
  return unique([
    ...keys.flatMap((key) => [fields[key]].flat().filter((field) => typeof field === 'string')),
    ...WRAPPERS.flatMap((key) => collect(fields[key], keys, takesText)),
  ]).filter(Boolean);
}

function parseNested(text: string): unknown {
  try {
    return /^\s*\[?\s*\{/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** For an error that came with a 200, which has its real status, if anywhere, in its code. */
export function toServerError(body: unknown): ServerError {
  const text = JSON.stringify(body);
  const stated = /"(?:code|status|status_code)":"?([45]\d\d)\b/.exec(text)?.[1];
  return new ServerError(Number(stated ?? (/rate_limit/.test(text) ? 429 : 502)), body);
}

const errorSchema = z.object({ error: z.union([z.string().min(1), z.looseObject({})]) });

/** Some gateways answer 200 and put the error in the body. Beside a sound answer, only `error` counts as one. */
export function readBody<Body>(body: unknown, schema: z.ZodType<Body>): Body {
  const { data, success } = schema.safeParse(body);
  const isError = success
    ? errorSchema.safeParse(body).success
    : typeof body === 'object' &&
      (errorSchema.safeParse(body).success || collect(body, ['message']).length > 0);
  if (isError) throw toServerError(success ? errorSchema.parse(body) : body);
  if (!success) throw new ForeignAnswer();
  return data;
}

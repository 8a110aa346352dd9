import { APIConnectionError, APIConnectionTimeoutError, APIError } from 'openai';
import { z } from 'zod';
import { maskSecrets } from '../analysis/secrets/mask.js';
import { describeError, ReviewFailure } from '../domain/errors.js';
import { clip, oneLine } from '../domain/text.js';

export interface Diagnosis {
  /** `refused` may be mended by asking differently, `passing` by asking later, `final` only by the operator. */
  kind: 'refused' | 'passing' | 'final';
  /** Fit to be shown on a pull request. */
  cause: string;
  /** The server's own words. */
  detail: string;
  retryAfterMs?: number;
  /** No answer came back, so the provider may have done the work and billed it. */
  unanswered?: boolean;
  timedOut?: boolean;
}

const errorBodySchema = z.object({
  error: z.union([z.string().transform((message) => ({ message })), z.looseObject({})]),
});

/** Some gateways answer 200 and put the error in the body. */
export function readBody<Body>(body: unknown, schema: z.ZodType<Body>): Body {
  const error: Record<string, unknown> | undefined = errorBodySchema.safeParse(body).data?.error;
  if (error) throw new APIError(Number(error.code) || 502, error, undefined, undefined);
  const result = schema.safeParse(body);
  if (result.success) return result.data;
  throw new ReviewFailure(
    'the server did not answer as an OpenAI-compatible one does; check OPENAI_BASE_URL',
  );
}

export function diagnose(error: unknown, model: string, apiKey: string | undefined): Diagnosis {
  const raw = maskSecrets(describeError(error));
  const said = clip(oneLine(apiKey && apiKey.length > 6 ? raw.replaceAll(apiKey, '…') : raw), 240);
  const of = (kind: Diagnosis['kind'], cause: string): Diagnosis => ({ kind, cause, detail: said });
  if (error instanceof ReviewFailure) return of('final', error.message);
  if (error instanceof APIConnectionTimeoutError) {
    return {
      ...of('passing', `${model} did not answer in time; raise calls.timeout_seconds`),
      unanswered: true,
      timedOut: true,
    };
  }
  if (error instanceof APIConnectionError)
    return of('passing', "the model's server could not be reached; check OPENAI_BASE_URL");
  if (!(error instanceof APIError))
    return { ...of('passing', `the answer of ${model} broke off`), unanswered: true };

  const { status = 500, type, code, param, headers } = error as APIError;
  const detail = [said, type, code, param].filter(Boolean).join(' ');
  if (status === 402 || /insufficient_quota/.test(detail)) {
    return of(
      'final',
      'the model account has no credit left (insufficient_quota); add credit or raise its limit',
    );
  }
  if (status === 401)
    return of('final', "the model's server rejected the API key (401); check OPENAI_API_KEY");
  const refusal: Diagnosis = {
    kind: 'refused',
    cause: `the model's server refused the request (${said})`,
    detail,
  };
  // llama.cpp refuses tools with a 500, and OpenRouter with a 404.
  if (/--jinja|support tool use/.test(detail)) return refusal;
  // Groq and llama.cpp fail a request when the model garbles a call, which says nothing of its next answer.
  if (/tool_use_failed|tool call validation|failed to parse (?:tool|input)/i.test(detail))
    return {
      ...of('passing', `${model} wrote a tool call that its server could not read`),
      unanswered: true,
    };
  const isRetired =
    /model_not_found|model.*(?:decommissioned|retired|deprecated)/i.test(detail) &&
    !/temperature|max_\w*tokens|response_format/.test(detail);
  if (status === 404 || status === 410 || isRetired) {
    return of(
      'final',
      `the model ${model} was not found; check DIFFJURY_MODEL and OPENAI_BASE_URL (${said})`,
    );
  }
  if (/context.(?:length|size|window)/i.test(detail)) {
    return of(
      'final',
      `the prompt is longer than ${model} accepts; set its context_window in the operator file`,
    );
  }
  if (status === 400 || status === 422) return refusal;
  if (![408, 409, 429].includes(status) && status < 500)
    return of('final', `the model's server answered ${said}`);
  const cause = status === 429 ? `${model} is rate-limited (429)` : `the model's server failed (${said})`;
  return { ...of('passing', cause), retryAfterMs: readRetryAfter(headers) };
}

function readRetryAfter(headers: Headers | undefined): number | undefined {
  const value = headers?.get('retry-after') ?? '';
  const ms = Number(headers?.get('retry-after-ms')) || Number(value) * 1000 || Date.parse(value) - Date.now();
  return ms > 0 ? ms : undefined;
}

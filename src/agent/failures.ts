import { maskSecrets } from '../analysis/secrets/mask.js';
import { OPENAI_SETTINGS, type Provider } from '../config/providers/provider.js';
import { describeError, ReviewFailure } from '../domain/errors.js';
import { clip, oneLine } from '../domain/text.js';
import { ForeignAnswer, ServerError } from './server-error.js';
import { readStatedWait } from './stated-wait.js';
import { Unreachable } from './unreachable.js';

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
  rateLimited?: boolean;
  /** The prompt and the output limit together overflowed the window, so a lower limit may fit. */
  countsOutput?: boolean;
}

/** A call took longer than `calls.timeout_seconds`. */
export class CallTimeout extends Error {
  override readonly name = 'CallTimeout';
}

/** Bedrock refuses credentials with a 403. Gemini does with a 400, and so does a LiteLLM that has no database. */
const WRONG_KEY =
  /security token.*(?:invalid|expired)|signature we calculated|api key (?:is valid|not valid|format)|token has expired|no connected db/i;

export function diagnose(error: unknown, model: string, provider: Provider): Diagnosis {
  const names = provider.settingNames ?? OPENAI_SETTINGS;
  const said = clip(oneLine(hideKeys(describeError(error), provider)), 240);
  const detail = error instanceof ServerError ? error.detail : said;
  const of = (kind: Diagnosis['kind'], cause: string): Diagnosis => ({ kind, cause, detail });
  if (error instanceof ReviewFailure) return of('final', error.message);
  if (error instanceof ForeignAnswer)
    return of('final', `the server did not answer as a model's server does; check ${names.address}`);
  if (error instanceof CallTimeout) {
    return {
      ...of('passing', `${model} did not answer in time; raise calls.timeout_seconds`),
      unanswered: true,
      timedOut: true,
    };
  }
  if (error instanceof Unreachable) return of('passing', error.explain(names.address));
  if (!(error instanceof ServerError))
    return { ...of('passing', `the answer of ${model} broke off`), unanswered: true };

  const { status } = error;
  // Words about a key may quote a part of it, which no mask would find.
  const quoted = error.body && !/key|token\b/i.test(said) ? ` (${said})` : '';
  if (status === 402 || /insufficient_quota|credit balance is too low/.test(detail)) {
    return of(
      'final',
      `the model account has no credit left (insufficient_quota); add credit or raise its limit${quoted}`,
    );
  }
  if (status === 401 || WRONG_KEY.test(detail))
    return of('final', `the model's server rejected the API key (${status}); check ${names.key}${quoted}`);
  if (status === 429) {
    const words = error.body && !/^429 \{\}$/.test(said) ? said : '429';
    const cause = `${model} is rate-limited (${words})`;
    return { ...of('passing', cause), retryAfterMs: readStatedWait(error), rateLimited: true };
  }
  const refusal = of('refused', `the model's server refused the request (${said})`);
  // llama.cpp refuses tools, and an order of turns, with a 500, and OpenRouter refuses tools with a 404.
  if (/--jinja|support tool use|roles must alternate|JSON schema conversion/i.test(detail)) return refusal;
  // Groq and llama.cpp fail a request when the model garbles a call, which says nothing of its next answer.
  if (/tool_use_failed|tool call validation|failed to parse (?:tool|input)/i.test(detail))
    return {
      ...of('passing', `${model} wrote a tool call that its server could not read`),
      unanswered: true,
    };
  const isRetired =
    /model_not_found|model identifier is invalid|model.*(?:decommissioned|retired|deprecated)/i.test(
      detail,
    ) && !/temperature|max_\w*tokens|response_format/.test(detail);
  if (status === 404 || status === 410 || isRetired)
    return of(
      'final',
      `the model ${model} was not found; check ${names.model} and ${names.address} (${said})`,
    );
  if (/context.(?:length|size|window)|(?:prompt|input) is too long/i.test(detail)) {
    const cause = `the prompt is longer than ${model} accepts; set its context_window in the operator file`;
    return {
      ...of('final', cause),
      countsOutput: /in the (?:completion|output)|output tokens|max_\w*tokens/.test(detail),
    };
  }
  // Groq counts the output limit toward the tokens that a minute allows.
  if (status === 413 && /tokens per minute/i.test(detail)) return { ...refusal, countsOutput: true };
  if (status === 400 || status === 422) return refusal;
  if (!error.mayPass)
    return of(
      'final',
      `the model's server answered ${said}; check ${names.address}, ${names.key} and any proxy on the way`,
    );
  return { ...of('passing', `the model's server failed (${said})`), retryAfterMs: readStatedWait(error) };
}

/** A server may quote what it was sent. */
function hideKeys(text: string, { apiKey, aws, headers = {} }: Provider): string {
  const keys = [apiKey, ...Object.values(aws?.keys ?? {}), ...Object.values(headers)];
  return maskSecrets(
    keys.reduce<string>((rest, key) => (key && key.length > 6 ? rest.replaceAll(key, '…') : rest), text),
  );
}

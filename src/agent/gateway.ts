import { setTimeout as sleep } from 'node:timers/promises';
import OpenAI, { APIConnectionTimeoutError, type ClientOptions } from 'openai';
import pLimit, { type LimitFunction } from 'p-limit';
import { fetch } from 'undici';
import { maskSecrets } from '../analysis/secrets/mask.js';
import { createDispatcher } from '../config/dispatcher.js';
import type { Endpoint } from '../config/engine-settings.js';
import type { OperatorConfig } from '../config/operator.js';
import { estimateTokens, type Job, type Model } from '../domain/agent.js';
import { digest } from '../domain/digest.js';
import { ModelOutage, ReviewFailure } from '../domain/errors.js';
import { follower } from '../domain/signals.js';
import type { Tokens } from '../domain/trace.js';
import { type Diagnosis, diagnose } from './failures.js';
import { reserve, computeSpend } from './metering.js';
import { chatApi } from './providers/chat.js';
import { type ModelApi, type ModelReply, type ModelRequest, joinRequestText } from './providers/exchange.js';
import { responsesApi } from './providers/responses.js';
import { type Quirk, quirkBehind, SHORT_OUTPUT_TOKENS } from './quirks.js';
import { wasTruncated } from './truncation.js';

const RETRY_DELAYS_MS = [500, 2000, 4000];
const LONGEST_WAIT_MS = 90_000;
const MOST_TIMEOUTS = 2;

/** Every model call passes here: it is capped, paid for, retried, adapted to its server and recorded. */
export class Gateway {
  private readonly api: ModelApi;
  private readonly inFlight: LimitFunction;
  private readonly quirks = new Map<string, Set<Quirk>>();

  constructor(
    private readonly endpoint: Endpoint,
    private readonly settings: OperatorConfig['calls'],
  ) {
    const client = new OpenAI({
      baseURL: endpoint.baseUrl,
      apiKey: endpoint.apiKey ?? 'none',
      logLevel: 'off',
      // The client would retry an empty account, and Node's own fetch gives up after five minutes.
      maxRetries: 0,
      timeout: settings.timeout_seconds * 1000,
      fetch: fetch as unknown as ClientOptions['fetch'],
      fetchOptions: {
        dispatcher: createDispatcher(endpoint.network, { headersTimeout: 0, bodyTimeout: 0 }),
      } as ClientOptions['fetchOptions'],
    });
    this.api = endpoint.api === 'responses' ? responsesApi(client) : chatApi(client);
    this.inFlight = pLimit(settings.max_in_flight);
  }

  /** What this model's server has been found not to take. */
  getQuirks(model: string): Set<Quirk> {
    const quirks = this.quirks.get(model) ?? new Set();
    this.quirks.set(model, quirks);
    return quirks;
  }

  async call(model: Model, request: ModelRequest, job: Job): Promise<ModelReply> {
    if (!job.journal) return this.callWithRetries(model, request, job);
    const key = digest(request);
    const kept = await job.journal.recall(key);
    if (kept) {
      const reply = JSON.parse(kept) as ModelReply;
      const usd =
        model.price && reply.tokens ? computeSpend(model, reply.tokens, reply.cacheWriteTokens).usd : null;
      job.record({
        kind: 'model',
        name: model.name,
        startedAt: Date.now(),
        ms: 0,
        outcome: 'recalled',
        tokens: reply.tokens,
        usd,
      });
      return reply;
    }
    const reply = await this.callWithRetries(model, request, job);
    // A final answer is stored as the job's result. Masking would corrupt a reply, so one that needs it is not kept.
    const entry = JSON.stringify(reply);
    if (reply.toolCalls.length > 0 && maskSecrets(entry) === entry) await job.journal.keep(key, entry);
    return reply;
  }

  private async callWithRetries(model: Model, request: ModelRequest, job: Job): Promise<ModelReply> {
    for (let retries = 0, timeouts = 0; ;) {
      const quirks = new Set(this.getQuirks(model.name));
      const sendable = adapted(request, quirks);
      const outcome = await this.inFlight(() => this.attempt(model, sendable, quirks, job));
      if ('ending' in outcome) return outcome;

      if (outcome.kind === 'passing') {
        const backOff = RETRY_DELAYS_MS[retries++];
        const wait = outcome.retryAfterMs ?? (backOff ?? 0) * (1 + Math.random() / 2);
        // A server that is too slow stays so, and further tries would use up the review's deadline.
        const isTooSlow = outcome.timedOut && ++timeouts === MOST_TIMEOUTS;
        if (backOff === undefined || wait > LONGEST_WAIT_MS || isTooSlow)
          throw new ModelOutage(outcome.cause);
        await sleep(wait, undefined, { signal: job.signal });
      } else {
        const quirk = outcome.kind === 'refused' && quirkBehind(outcome.detail, quirks);
        if (!quirk) throw new ReviewFailure(outcome.cause);
        this.getQuirks(model.name).add(quirk);
      }
    }
  }

  private async attempt(
    model: Model,
    request: ModelRequest,
    quirks: Set<Quirk>,
    job: Job,
  ): Promise<ModelReply | Diagnosis> {
    job.signal.throwIfAborted();
    const text = joinRequestText(request);
    const input = estimateTokens(text);
    const settle = await reserve(
      computeSpend(model, { input, cached: 0, output: request.maxOutputTokens }, input),
      job,
    );
    const startedAt = Date.now();
    const account = async (outcome: string, tokens?: Tokens, cacheWrites = 0): Promise<void> => {
      const spend = tokens ? computeSpend(model, tokens, cacheWrites) : { tokens: 0, usd: 0 };
      const usage = tokens && { tokens, usd: model.price ? spend.usd : null };
      job.record({
        kind: 'model',
        name: model.name,
        startedAt,
        ms: Date.now() - startedAt,
        outcome,
        ...usage,
      });
      await settle(model.price ? spend : { ...spend, unpriced: true });
    };

    const limit = follower(job.signal, {
      ms: this.settings.timeout_seconds * 1000,
      reason: new APIConnectionTimeoutError(),
    });
    const options = { signal: limit.signal, headers: { 'X-Diffjury-Role': request.role } };
    let reply: ModelReply;
    try {
      reply = await this.api(request, quirks, options);
    } catch (error) {
      const diagnosis = diagnose(
        limit.signal.aborted && !job.signal.aborted ? limit.signal.reason : error,
        model.name,
        this.endpoint.apiKey,
      );
      const billed = job.signal.aborted || diagnosis.unanswered ? { input, cached: 0, output: 0 } : undefined;
      await account(job.signal.aborted ? 'cancelled' : diagnosis.cause, billed);
      job.signal.throwIfAborted();
      return diagnosis;
    } finally {
      limit.release();
    }

    const tokens = reply.tokens ?? { input, cached: 0, output: estimateTokens(JSON.stringify(reply.items)) };
    await account(reply.ending === 'done' ? 'ok' : reply.ending, tokens, reply.cacheWriteTokens);
    // How a server lays out tools and the model's own turns is not known, so they are not counted.
    const turns = request.turns.filter(({ kind }) => kind !== 'model');
    if (wasTruncated(joinRequestText({ ...request, tools: [], turns }), tokens.input)) {
      job.markIncomplete(
        `the server cut the prompt to ${tokens.input} tokens; raise its context length (OLLAMA_CONTEXT_LENGTH or num_ctx on Ollama), or set the context_window of ${model.name} in the operator file`,
      );
    }
    return reply;
  }
}

/** What a server's quirks take out of a request, whichever API it speaks. */
function adapted(request: ModelRequest, quirks: ReadonlySet<Quirk>): ModelRequest {
  // Ollama ignores `tool_choice`, so the only way to make it answer is to describe no tools.
  const withoutTools = quirks.has('no tools') || (request.mustAnswer && quirks.has('no tool_choice'));
  return {
    ...request,
    ...(withoutTools && { tools: [] }),
    ...(quirks.has('short output') && {
      maxOutputTokens: Math.min(request.maxOutputTokens, SHORT_OUTPUT_TOKENS),
    }),
  };
}

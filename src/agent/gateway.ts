import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { maskSecrets } from '../analysis/secrets/mask.js';
import type { OperatorConfig } from '../config/operator.js';
import { type Endpoint, locateModel } from '../config/providers/endpoint.js';
import type { Provider } from '../config/providers/provider.js';
import { estimateTokens, type Job, type Model } from '../domain/agent.js';
import { digest } from '../domain/digest.js';
import { ModelOutage, ReviewFailure } from '../domain/errors.js';
import { follower } from '../domain/signals.js';
import type { Tokens } from '../domain/trace.js';
import { adapt } from './adapt-request.js';
import type { Catalog } from './catalog.js';
import { CallTimeout, type Diagnosis, diagnose } from './failures.js';
import { reserve, computeSpend } from './metering.js';
import { reportLowered } from './output-limit.js';
import { type ModelApi, type ModelReply, type ModelRequest, joinRequestText } from './providers/exchange.js';
import { connectProvider } from './providers/registry.js';
import { createTransport, type Transport } from './providers/transport.js';
import { type Quirk, quirkBehind } from './quirks.js';
import { RefusedTools } from './refused-tools.js';
import { Retries } from './retries.js';
import { wasTruncated } from './truncation.js';

/** Every model call passes here: it is capped, paid for, retried, adapted to its server and recorded. */
export class Gateway {
  private readonly transport: Transport;
  private readonly apis = new Map<Provider, Promise<ModelApi>>();
  private readonly inFlight: LimitFunction;
  private readonly quirks = new Map<string, Set<Quirk>>();
  private readonly refusedTools = new Map<string, Set<string>>();

  constructor(
    private readonly endpoint: Endpoint,
    private readonly operator: OperatorConfig,
    private readonly catalog: Catalog,
  ) {
    this.transport = createTransport(operator.calls.timeout_seconds * 1000, endpoint.network);
    this.inFlight = pLimit(operator.calls.max_in_flight);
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
      const served = this.catalog.identify(model.name, reply.servedBy);
      const usd =
        served.price && reply.tokens ? computeSpend(served, reply.tokens, reply.cacheWriteTokens).usd : null;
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
    const retries = new Retries((this.operator.fallback_model ?? model.name) !== model.name);
    const known = this.refusedTools.get(model.name) ?? new Set();
    this.refusedTools.set(model.name, known);
    const refused = new RefusedTools(known);
    // One prompt that leaves little room must not lower the output limit of all later calls.
    const own: Quirk[] = [];
    for (;;) {
      const quirks = new Set([...this.getQuirks(model.name), ...own]);
      const sendable = adapt(
        { ...request, tools: request.tools.filter((tool) => !refused.includes(tool)) },
        quirks,
      );
      const outcome = await this.inFlight(() => this.attempt(model, sendable, quirks, job));
      if ('ending' in outcome) {
        refused.confirm();
        for (const { name } of request.tools.filter((tool) => refused.includes(tool)))
          job.notice(
            `${model.name} was not offered the tool ${name}, since its server refuses the tool's schema.`,
          );
        if (request.reasoningEffort && quirks.has('no reasoning'))
          job.notice(`${model.name} was asked without calls.reasoning_effort, which its server refuses.`);
        if (sendable.maxOutputTokens < request.maxOutputTokens)
          reportLowered(model, this.operator.calls, job, 'its server refuses that much');
        return outcome;
      }

      if (outcome.kind === 'passing') {
        const wait = retries.planWait(outcome);
        if (wait === undefined) throw new ModelOutage(outcome.cause);
        await sleep(wait, undefined, { signal: job.signal }).catch((error: unknown) => {
          job.notice(`A call was still waiting to be made again: ${outcome.cause}.`);
          throw error;
        });
      } else if (outcome.countsOutput && !quirks.has('short output')) {
        own.push(quirks.has('no long output') ? 'short output' : 'no long output');
      } else if (outcome.kind === 'final' || !refused.blame(outcome.detail, sendable.tools)) {
        const quirk = outcome.kind === 'refused' && quirkBehind(outcome.detail, quirks);
        if (!quirk) throw new ReviewFailure(outcome.cause);
        this.getQuirks(model.name).add(quirk);
      }
    }
  }

  private connect(provider: Provider): Promise<ModelApi> {
    const api = this.apis.get(provider) ?? connectProvider(provider, this.transport);
    this.apis.set(provider, api);
    return api;
  }

  private async attempt(
    model: Model,
    request: ModelRequest,
    quirks: Set<Quirk>,
    job: Job,
  ): Promise<ModelReply | Diagnosis> {
    job.signal.throwIfAborted();
    const { provider, id } = locateModel(model.name, this.endpoint, this.operator);
    const api = await this.connect(provider);
    const text = joinRequestText(request);
    const input = estimateTokens(text);
    const hold = await reserve(
      this.catalog.describe(model.name),
      { input, output: request.maxOutputTokens },
      job,
    );
    if (hold.shortage) reportLowered(model, this.operator.calls, job, hold.shortage);
    const startedAt = Date.now();
    const account = async (outcome: string, tokens?: Tokens, answer?: ModelReply): Promise<void> => {
      const served = this.catalog.identify(model.name, answer?.servedBy);
      const spend = tokens
        ? computeSpend(served, tokens, answer?.cacheWriteTokens ?? 0)
        : { tokens: 0, usd: 0 };
      const usage = tokens && { tokens, usd: served.price ? spend.usd : null };
      job.record({
        kind: 'model',
        name: model.name,
        startedAt,
        ms: Date.now() - startedAt,
        outcome,
        ...usage,
      });
      await hold.settle(served.price ? spend : { ...spend, unpriced: true });
    };

    const limit = follower(job.signal, {
      ms: this.operator.calls.timeout_seconds * 1000,
      reason: new CallTimeout(),
    });
    const options = { signal: limit.signal, headers: { 'X-Diffjury-Role': request.role } };
    let reply: ModelReply;
    try {
      reply = await api({ ...request, model: id, maxOutputTokens: hold.output }, quirks, options);
    } catch (error) {
      const diagnosis = diagnose(
        limit.signal.aborted && !job.signal.aborted ? limit.signal.reason : error,
        model.name,
        provider,
      );
      const billed = job.signal.aborted || diagnosis.unanswered ? { input, cached: 0, output: 0 } : undefined;
      await account(job.signal.aborted ? 'cancelled' : diagnosis.cause, billed);
      job.signal.throwIfAborted();
      return diagnosis;
    } finally {
      limit.release();
    }

    const tokens = reply.tokens ?? { input, cached: 0, output: estimateTokens(JSON.stringify(reply.items)) };
    await account(reply.ending === 'done' ? 'ok' : reply.ending, tokens, reply);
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

import type { OperatorConfig } from '../config/operator.js';
import { type Endpoint, locateModel } from '../config/providers/endpoint.js';
import {
  type Agent,
  estimateTokens,
  type Job,
  type Model,
  type Question,
  type Tier,
  type Tool,
} from '../domain/agent.js';
import { ModelOutage, ReviewFailure, UnusableAnswer } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import { clip } from '../domain/text.js';
import { Catalog } from './catalog.js';
import { Conversation } from './conversation.js';
import { Gateway } from './gateway.js';
import { chooseOutputLimit } from './output-limit.js';
import { type ModelReply, joinRequestText, type Turn } from './providers/exchange.js';
import type { Quirk } from './quirks.js';
import { readAnswer } from './read-answer.js';
import { runToolCalls } from './tool-calls.js';

const ANSWER_NOW = 'You have no tool calls left. Answer now, in the JSON format, from what you have seen.';
const SMALLEST_RESULT = 500;
const LONGEST_QUOTE = 12_000;

/** Gets a model to answer a question: through its tool calls, and with one chance to mend a bad answer. */
export class ModelAgent implements Agent {
  private readonly gateway: Gateway;
  private readonly catalog: Catalog;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly operator: OperatorConfig,
  ) {
    this.catalog = new Catalog(operator.models);
    this.gateway = new Gateway(endpoint, operator, this.catalog);
  }

  modelFor(role: string, tier: Tier): Model {
    // A custom reviewer may be called `constructor`.
    const given = Object.hasOwn(this.operator.roles, role) ? this.operator.roles[role] : undefined;
    return this.describe(given ?? this.endpoint[tier]);
  }

  describe(name: string): Model {
    const { provider, id } = locateModel(name, this.endpoint, this.operator);
    // Claude caches only what is marked, and Chat Completions has no such mark.
    return { ...this.catalog.describe(name), isUncached: provider.api === 'chat' && /claude/i.test(id) };
  }

  /** What this model's server has been found not to take. */
  getQuirks(model: string): ReadonlySet<Quirk> {
    return this.gateway.getQuirks(model);
  }

  async ask<Answer>(question: Question<Answer>, job: Job): Promise<Answer> {
    const fallback = this.operator.fallback_model;
    try {
      return await this.converse(this.describe(question.model), question, job);
    } catch (error) {
      if (!(error instanceof ModelOutage) || !fallback || fallback === question.model) throw error;
      job.notice(`${fallback} stood in for ${question.model}: ${error.message}.`);
      question.onFallback?.(this.describe(fallback));
      // From the start, since one model's reasoning items mean nothing to another.
      return this.converse(this.describe(fallback), question, job);
    }
  }

  private async converse<Answer>(model: Model, question: Question<Answer>, job: Job): Promise<Answer> {
    const { role, prompt, format } = question;
    const tools = toolsThatFit(model, question, job);
    const conversation = new Conversation(prompt, tools, model.contextWindow * LIMITS.windowShare);
    const quirks = this.gateway.getQuirks(model.name);
    const reasoningEffort = this.operator.calls.reasoning_effort;
    const call = (
      mustAnswer: boolean,
      maxOutputTokens = chooseOutputLimit(model, this.operator, job),
    ): Promise<ModelReply> =>
      this.gateway.call(
        model,
        {
          role,
          model: model.name,
          prompt,
          turns: conversation.turns,
          format,
          tools,
          mustAnswer,
          maxOutputTokens,
          reasoningEffort,
        },
        job,
      );

    let reply = await call(question.rounds <= 1);
    if (tools.length > 0 && quirks.has('no tools'))
      job.notice(`${model.name} takes no tools, so it saw only the diff.`);
    for (
      let round = 2;
      reply.toolCalls.length > 0 && reply.ending === 'done' && round <= question.rounds;
      round++
    ) {
      conversation.add(toTurn(reply), ...(await runToolCalls(reply.toolCalls, tools, job)));
      const isLast = !conversation.makeRoom() || round === question.rounds;
      if (isLast) conversation.add({ kind: 'user', text: ANSWER_NOW });
      reply = await call(isLast);
      if (isLast) break;
    }

    const first = interpret(reply, question);
    const faults = 'answer' in first ? (format.mending?.listFaults(first.answer) ?? []) : [];
    if ('answer' in first && faults.length === 0) return first.answer;
    if (reply.toolCalls.length > 0 && reply.ending === 'done') quirks.add('no tool_choice');
    const cutOff = reply.ending === 'cut off';
    if (reply.text.trim() && !cutOff) conversation.add(quoteAnswer(reply));
    conversation.add({
      kind: 'user',
      text:
        'answer' in first
          ? `Part of your answer could not be used: ${clip(faults.join('; '), 2000)}. Give those again, mended, in the same JSON format and with nothing else.`
          : `Your answer could not be used: ${first.problem}. Reply with the JSON alone, and keep it short.`,
    });

    const again = call(true, cutOff ? chooseOutputLimit(model, this.operator, job, true) : undefined).then(
      (next) => interpret(next, question),
    );
    if ('problem' in first) {
      const second = await again;
      if ('answer' in second) return format.mending?.replace(reply.text, second.answer) ?? second.answer;
      throw new UnusableAnswer(`${model.name} gave no usable answer, twice: ${clip(second.problem, 200)}`);
    }
    // The first answer still shows its faults, and its sound part must not be lost with the second.
    const second = await again.catch((error: unknown) => {
      if (error instanceof ReviewFailure) return { problem: error.message };
      throw error;
    });
    return ('answer' in second && format.mending?.combine(first.answer, second.answer)) || first.answer;
  }
}

/** Tools are of no use to a model that has no room left for what they return. */
function toolsThatFit(
  { name, contextWindow }: Model,
  { prompt, tools }: Question<unknown>,
  job: Job,
): readonly Tool[] {
  const needed = estimateTokens(joinRequestText({ prompt, tools, turns: [] })) + SMALLEST_RESULT;
  if (tools.length === 0 || needed <= contextWindow * LIMITS.windowShare) return tools;
  job.notice(`The window of ${name} left no room for tools, so it saw only the diff.`);
  return [];
}

function toTurn({ items, sealsHistory }: ModelReply): Turn {
  return { kind: 'model', items, sealsHistory };
}

/** Whole where it can be, since some servers want their reasoning back. A tool call would need a result. */
function quoteAnswer(reply: ModelReply): Turn {
  const isWhole = reply.toolCalls.length === 0 && reply.text.length <= LONGEST_QUOTE;
  return isWhole ? toTurn(reply) : { kind: 'assistant', text: clip(reply.text, LONGEST_QUOTE) };
}

function interpret<Answer>(
  reply: ModelReply,
  question: Question<Answer>,
): ReturnType<typeof readAnswer<Answer>> {
  if (reply.ending === 'refused')
    throw new ReviewFailure("the model, or its provider's content filter, declined to answer");
  if (reply.ending === 'cut off')
    return { problem: 'it ran past the output limit (calls.max_output_tokens)' };
  if (reply.toolCalls.length > 0) return { problem: 'it called a tool when it had to answer' };
  return readAnswer(reply.text, question.format);
}

import type OpenAI from 'openai';
import { z } from 'zod';
import type { Quirk } from '../quirks.js';
import { readBody, toServerError } from '../server-error.js';
import type { ModelApi, ModelReply, ModelRequest, Post, Turn } from './exchange.js';

type Body = OpenAI.ChatCompletionCreateParamsNonStreaming;
type Message = OpenAI.ChatCompletionMessageParam;

const TEMPERATURE = 0.2;

/** Chat Completions, as compatible servers speak it. */
export function chatApi(post: Post): ModelApi {
  return async (request, quirks, options) =>
    readReply(readBody(await post(buildBody(request, quirks), options), completionSchema));
}

function buildBody(request: ModelRequest, quirks: ReadonlySet<Quirk>): Body {
  const { prompt, tools, mustAnswer, maxOutputTokens } = request;
  const mayCallTools = tools.length > 0 && !mustAnswer;
  return {
    model: request.model,
    // Servers differ in what they do when this, or `tool_choice`, is left out.
    stream: false,
    messages: [
      { role: 'system', content: prompt.rules },
      { role: 'user', content: `${prompt.shared}\n\n${prompt.task}` },
      ...request.turns.flatMap((turn) => toMessages(turn, quirks)),
    ],
    ...(quirks.has('no max_tokens')
      ? { max_completion_tokens: maxOutputTokens }
      : { max_tokens: maxOutputTokens }),
    ...(!quirks.has('no temperature') && { temperature: TEMPERATURE }),
    ...(!quirks.has('no reasoning') && {
      reasoning_effort: request.reasoningEffort as Body['reasoning_effort'],
    }),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, parameters }) => ({
        type: 'function',
        function: { name, description, parameters },
      })),
      ...(!quirks.has('no tool_choice') && { tool_choice: mustAnswer ? 'none' : 'auto' }),
    }),
    // On vLLM and llama.cpp a response format suppresses tool calls.
    ...(!mayCallTools && { response_format: buildFormat(request, quirks) }),
  };
}

function buildFormat({ format }: ModelRequest, quirks: ReadonlySet<Quirk>): Body['response_format'] {
  if (!quirks.has('no json_schema'))
    return { type: 'json_schema', json_schema: { name: format.name, schema: format.schema, strict: true } };
  return quirks.has('no json_object') ? undefined : { type: 'json_object' };
}

function toMessages(turn: Turn, quirks: ReadonlySet<Quirk>): Message[] {
  switch (turn.kind) {
    case 'model':
      return turn.items.map((item) => withReasoning(item as object, quirks));
    case 'assistant':
      return [withReasoning({ role: 'assistant', content: turn.text }, quirks)];
    case 'result':
      return [{ role: 'tool', tool_call_id: turn.call.id, content: turn.text }];
    case 'user':
      return [{ role: 'user', content: turn.text }];
  }
}

/** DeepSeek and Kimi want their reasoning back in every turn of theirs, and others refuse it. */
function withReasoning(message: object, quirks: ReadonlySet<Quirk>): Message {
  const { reasoning_content: reasoning, ...rest } = message as Message & {
    reasoning_content?: string | null;
  };
  if (quirks.has('no reasoning_content')) return rest;
  const kept = quirks.has('no empty reasoning_content') ? reasoning || ' ' : reasoning;
  return { ...rest, ...(typeof kept === 'string' && { reasoning_content: kept }) };
}

const count = z.number().nullish();
const choiceSchema = z
  .object({
    finish_reason: z.string().nullish(),
    error: z.unknown().optional(),
    message: z
      .looseObject({
        content: z.union([z.string(), z.array(z.looseObject({ text: z.string().optional() }))]).nullish(),
        refusal: z.string().nullish(),
        tool_calls: z
          .array(
            z.looseObject({
              id: z.string(),
              function: z.looseObject({ name: z.string(), arguments: z.unknown() }),
            }),
          )
          .nullish(),
      })
      .optional(),
  })
  .refine(({ message, finish_reason }) => message ?? finish_reason === 'error');
const completionSchema = z.object({
  model: z.string().optional().catch(undefined),
  choices: z.tuple([choiceSchema], choiceSchema),
  usage: z
    .object({
      prompt_tokens: z.number(),
      completion_tokens: z.number(),
      total_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).nullish(),
    })
    .optional()
    .catch(undefined),
});

function readReply({
  choices: [{ message, finish_reason, error }],
  model,
  usage,
}: z.output<typeof completionSchema>): ModelReply {
  if (!message || error || finish_reason === 'error')
    throw toServerError({ error: error ?? 'the answer ended in an error' });
  const refused = Boolean(message.refusal) || finish_reason === 'content_filter';
  return {
    text: Array.isArray(message.content)
      ? message.content.map((part) => part.text ?? '').join('')
      : (message.content ?? ''),
    toolCalls: (message.tool_calls ?? []).map(({ id, function: { name, arguments: input } }) => ({
      id,
      name,
      arguments: typeof input === 'string' ? input : JSON.stringify(input ?? {}),
    })),
    items: [{ role: 'assistant', ...message }],
    ending: refused ? 'refused' : finish_reason === 'length' ? 'cut off' : 'done',
    tokens: usage && {
      input: usage.prompt_tokens,
      cached: usage.prompt_tokens_details?.cached_tokens ?? 0,
      // Gemini and xAI count thinking in the total alone, and bill it as output.
      output: Math.max(usage.completion_tokens, (usage.total_tokens ?? 0) - usage.prompt_tokens),
    },
    cacheWriteTokens: usage?.prompt_tokens_details?.cache_write_tokens ?? 0,
    servedBy: model,
  };
}

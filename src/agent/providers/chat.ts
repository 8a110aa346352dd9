import type OpenAI from 'openai';
import { z } from 'zod';
import { readBody } from '../failures.js';
import type { Quirk } from '../quirks.js';
import type { ModelApi, ModelReply, ModelRequest, Turn } from './exchange.js';

type Body = OpenAI.ChatCompletionCreateParamsNonStreaming;

const TEMPERATURE = 0.2;

/** Chat Completions, as compatible servers speak it. */
export function chatApi(client: OpenAI): ModelApi {
  return async (request, quirks, options) =>
    readReply(
      readBody(await client.chat.completions.create(buildBody(request, quirks), options), completionSchema),
    );
}

function buildBody(request: ModelRequest, quirks: ReadonlySet<Quirk>): Body {
  const { prompt, tools, mustAnswer, maxOutputTokens } = request;
  const mayCallTools = tools.length > 0 && !mustAnswer;
  return {
    model: request.model,
    messages: [
      { role: 'system', content: prompt.rules },
      { role: 'user', content: `${prompt.shared}\n\n${prompt.task}` },
      ...request.turns.flatMap(toMessages),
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
      ...(mustAnswer && { tool_choice: 'none' }),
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

function toMessages(turn: Turn): OpenAI.ChatCompletionMessageParam[] {
  switch (turn.kind) {
    case 'model':
      return turn.items as OpenAI.ChatCompletionMessageParam[];
    case 'result':
      return [{ role: 'tool', tool_call_id: turn.call.id, content: turn.text }];
    case 'user':
      return [{ role: 'user', content: turn.text }];
  }
}

const count = z.number().nullish();
const choiceSchema = z.object({
  finish_reason: z.string().nullish(),
  message: z.looseObject({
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
  }),
});
const completionSchema = z.object({
  choices: z.tuple([choiceSchema], choiceSchema),
  usage: z
    .object({
      prompt_tokens: z.number(),
      completion_tokens: z.number(),
      prompt_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).nullish(),
    })
    .optional()
    .catch(undefined),
});

function readReply({
  choices: [{ message, finish_reason }],
  usage,
}: z.output<typeof completionSchema>): ModelReply {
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
    items: [message],
    ending: refused ? 'refused' : finish_reason === 'length' ? 'cut off' : 'done',
    tokens: usage && {
      input: usage.prompt_tokens,
      cached: usage.prompt_tokens_details?.cached_tokens ?? 0,
      output: usage.completion_tokens,
    },
    cacheWriteTokens: usage?.prompt_tokens_details?.cache_write_tokens ?? 0,
  };
}

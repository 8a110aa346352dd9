import type OpenAI from 'openai';
import { z } from 'zod';
import { digest } from '../../domain/digest.js';
import type { Quirk } from '../quirks.js';
import { readBody, toServerError } from '../server-error.js';
import type { ModelApi, ModelReply, ModelRequest, Post, Turn } from './exchange.js';

type Body = OpenAI.Responses.ResponseCreateParamsNonStreaming;
type Item = OpenAI.Responses.ResponseInputItem;

/** OpenAI's Responses API, which is the only one where its reasoning models take tools. */
export function responsesApi(post: Post): ModelApi {
  return async (request, quirks, options) =>
    readReply(readBody(await post(buildBody(request, quirks), options), responseSchema));
}

function buildBody(request: ModelRequest, quirks: ReadonlySet<Quirk>): Body {
  const { prompt, tools } = request;
  const steersCache = !quirks.has('no cache control');
  // A cache write costs a quarter more, so it is asked for only where a later call will read it: at the
  // end of what other reviewers share, and at the end of a conversation that may go on with tools.
  const breakpoint = steersCache &&
    prompt.sharedWithOthers && { prompt_cache_breakpoint: { mode: 'explicit' as const } };
  const inToolLoop = tools.length > 0 && !request.mustAnswer;
  return {
    model: request.model,
    store: false,
    stream: false,
    input: [
      { role: 'developer', content: prompt.rules },
      {
        role: 'user',
        content: [
          { type: 'input_text', text: prompt.shared, ...breakpoint },
          { type: 'input_text', text: prompt.task },
        ],
      },
      ...request.turns.flatMap(toItems),
    ],
    max_output_tokens: request.maxOutputTokens,
    text: { format: buildFormat(request, quirks) },
    ...(steersCache && {
      prompt_cache_key: digest([prompt.rules, prompt.shared]),
      prompt_cache_options: { mode: inToolLoop ? 'implicit' : 'explicit' },
    }),
    ...(!quirks.has('no reasoning') && {
      include: ['reasoning.encrypted_content'],
      ...(request.reasoningEffort && {
        reasoning: { effort: request.reasoningEffort as OpenAI.ReasoningEffort },
      }),
    }),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, parameters }) => ({
        type: 'function',
        name,
        description,
        parameters,
        strict: false,
      })),
      ...(request.mustAnswer && { tool_choice: 'none' }),
    }),
  };
}

function buildFormat(
  { format }: ModelRequest,
  quirks: ReadonlySet<Quirk>,
): OpenAI.Responses.ResponseFormatTextConfig {
  if (!quirks.has('no json_schema'))
    return { type: 'json_schema', name: format.name, schema: format.schema, strict: true };
  return { type: quirks.has('no json_object') ? 'text' : 'json_object' };
}

function toItems(turn: Turn): Item[] {
  switch (turn.kind) {
    case 'model':
      return turn.items as Item[];
    case 'result':
      return [{ type: 'function_call_output', call_id: turn.call.id, output: turn.text }];
    default:
      return [{ type: 'message', role: turn.kind, content: turn.text }];
  }
}

const text = z.string().optional();
const responseSchema = z.object({
  model: text.catch(undefined),
  status: z.string().nullish(),
  incomplete_details: z.object({ reason: text }).nullish(),
  output: z.array(
    z.looseObject({
      type: z.string(),
      content: z.array(z.looseObject({ type: z.string(), text })).nullish(),
      call_id: text,
      name: text,
      arguments: text,
    }),
  ),
  usage: z
    .object({
      input_tokens: z.number(),
      output_tokens: z.number(),
      total_tokens: z.number().nullish(),
      input_tokens_details: z
        .object({ cached_tokens: z.number().nullish(), cache_write_tokens: z.number().nullish() })
        .nullish(),
    })
    .optional()
    .catch(undefined),
});

function readReply({
  model,
  status,
  output,
  usage,
  incomplete_details: incomplete,
}: z.output<typeof responseSchema>): ModelReply {
  if (status === 'failed' || status === 'cancelled')
    throw toServerError({ error: 'the answer ended in an error' });
  const parts = output.filter((item) => item.type === 'message').flatMap((item) => item.content ?? []);
  const refused = incomplete?.reason === 'content_filter' || parts.some((part) => part.type === 'refusal');
  return {
    text: parts.map((part) => part.text ?? '').join('\n'),
    toolCalls: output
      .filter((item) => item.type === 'function_call')
      .map((item) => ({ id: item.call_id ?? '', name: item.name ?? '', arguments: item.arguments ?? '' })),
    items: output,
    ending: refused ? 'refused' : incomplete?.reason || status === 'incomplete' ? 'cut off' : 'done',
    tokens: usage && {
      input: usage.input_tokens,
      cached: usage.input_tokens_details?.cached_tokens ?? 0,
      output: Math.max(usage.output_tokens, (usage.total_tokens ?? 0) - usage.input_tokens),
    },
    cacheWriteTokens: usage?.input_tokens_details?.cache_write_tokens ?? 0,
    servedBy: model,
  };
}

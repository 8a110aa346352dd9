import type Anthropic from '@anthropic-ai/sdk';
import { z } from 'zod';
import type { Quirk } from '../quirks.js';
import { readBody } from '../server-error.js';
import type { ModelApi, ModelReply, ModelRequest, Post, Turn } from './exchange.js';

type Body = Anthropic.MessageCreateParamsNonStreaming;
type Block = Anthropic.ContentBlockParam;
type Message = { role: 'user' | 'assistant'; content: Block[] };

const CACHED = { cache_control: { type: 'ephemeral' } } as const;

/** Anthropic's Messages API, which Bedrock has too. */
export function messagesApi(post: Post): ModelApi {
  return async (request, quirks, options) =>
    readReply(readBody(await post(buildBody(request, quirks), options), messageSchema));
}

function buildBody(request: ModelRequest, quirks: ReadonlySet<Quirk>): Body {
  const { prompt, tools, turns, mustAnswer } = request;
  // A cache write costs a quarter more, so a mark goes only where a later call is likely to read it: after
  // what other reviewers or later rounds share, and at the end of a conversation that may go on.
  // A change to `tool_choice` loses the cached messages, so nothing would read those of a last round.
  const mark = !quirks.has('no cache control') && !(mustAnswer && turns.length > 0) && CACHED;
  const opening: Block[] = [
    ...toText(prompt.shared, (prompt.sharedWithOthers || tools.length > 0) && mark),
    ...toText(prompt.task, tools.length > 0 && turns.length === 0 && mark),
  ];
  const later = turns.map((turn, index) => toMessage(turn, index === turns.length - 1 && mark));
  const effort = quirks.has('no reasoning') ? undefined : request.reasoningEffort;
  // The format is the same in every round, since a change to it would lose the cache. Other models than Claude,
  // behind a gateway, call no tool once they are given one.
  const hasFormat = !quirks.has('no json_schema') && (tools.length === 0 || /claude/i.test(request.model));
  const output: Anthropic.OutputConfig = {
    ...(hasFormat && { format: { type: 'json_schema', schema: request.format.schema } }),
    ...(effort && effort !== 'none' && { effort: effort === 'minimal' ? 'low' : (effort as 'low') }),
  };
  return {
    model: request.model,
    stream: false,
    max_tokens: request.maxOutputTokens,
    system: prompt.rules,
    messages: joinBySpeaker([{ role: 'user', content: opening }, ...later]),
    ...(Object.keys(output).length > 0 && { output_config: output }),
    ...(effort && { thinking: { type: effort === 'none' ? 'disabled' : 'adaptive' } }),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, parameters }) => ({
        name,
        description,
        input_schema: { ...parameters, type: 'object' },
      })),
      ...(mustAnswer && { tool_choice: { type: 'none' } }),
    }),
  };
}

function toMessage(turn: Turn, mark: typeof CACHED | false): Message {
  switch (turn.kind) {
    case 'model':
      return { role: 'assistant', content: turn.items as Block[] };
    case 'result':
      return {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: turn.call.id, content: turn.text, ...mark }],
      };
    default:
      return { role: turn.kind, content: toText(turn.text, mark) };
  }
}

/** The API refuses a block with no text. */
function toText(text: string, mark: typeof CACHED | false = false): Block[] {
  return text.trim() ? [{ type: 'text', text, ...mark }] : [];
}

/** The results of a round must all be in the one message that follows its calls. */
function joinBySpeaker(messages: readonly Message[]): Message[] {
  const joined: Message[] = [];
  for (const { role, content } of messages) {
    const last = joined.at(-1);
    if (last?.role === role) last.content.push(...content);
    else joined.push({ role, content: [...content] });
  }
  return joined;
}

const text = z.string().optional();
const count = z.number().nullish();
const messageSchema = z.object({
  model: text.catch(undefined),
  stop_reason: z.string().nullish(),
  content: z.array(
    z.looseObject({ type: z.string(), text, id: text, name: text, input: z.unknown().optional() }),
  ),
  usage: z
    .object({
      input_tokens: z.number(),
      output_tokens: z.number(),
      cache_read_input_tokens: count,
      cache_creation_input_tokens: count,
    })
    .optional()
    .catch(undefined),
});

const ENDINGS: Record<string, ModelReply['ending']> = {
  refusal: 'refused',
  max_tokens: 'cut off',
  model_context_window_exceeded: 'cut off',
};

function readReply({ model, stop_reason, content, usage }: z.output<typeof messageSchema>): ModelReply {
  // Anthropic says to discard such an answer, which leaves one that is asked for again.
  const blocks = stop_reason === 'schema_enforcement_failed' ? [] : content;
  const cached = usage?.cache_read_input_tokens ?? 0;
  const written = usage?.cache_creation_input_tokens ?? 0;
  return {
    text: blocks.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    toolCalls: blocks
      .filter(({ type }) => type === 'tool_use')
      .map(({ id = '', name = '', input }) => ({ id, name, arguments: JSON.stringify(input ?? {}) })),
    items: blocks.filter((block) => block.type !== 'text' || block.text?.trim()),
    sealsHistory: blocks.some(({ type }) => type.endsWith('thinking')),
    ending: ENDINGS[stop_reason ?? ''] ?? 'done',
    // `input_tokens` leaves out what was read from the cache, and what was written to it.
    tokens: usage && { input: usage.input_tokens + cached + written, cached, output: usage.output_tokens },
    cacheWriteTokens: written,
    servedBy: model,
  };
}

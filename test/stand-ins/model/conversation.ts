import { z } from 'zod';
import { readMessages } from './messages.js';
import type { ModelCall } from './script.js';

/** What the APIs' requests have in common. */
export interface Conversation {
  model: string;
  turns: Turn[];
  tools: NamedSchema[];
  toolChoice: unknown;
  format?: { type: string } & Partial<NamedSchema>;
}

export interface Turn {
  text: string;
  /** The ids of the tool calls that this turn makes. */
  calls: string[];
  /** The id of the tool call that this turn answers. */
  answers?: string;
}

export interface NamedSchema {
  name: string;
  strict?: boolean | null;
  schema?: unknown;
}

const textOf = (...types: string[]): z.ZodType<string> =>
  z
    .union([z.string(), z.array(z.object({ type: z.enum(types), text: z.string().optional() }))])
    .transform((value) => (typeof value === 'string' ? value : value.map((part) => part.text).join('\n')));

const chatText = textOf('text', 'refusal');
const responsesText = textOf('input_text', 'output_text', 'refusal');
const named = { name: z.string(), strict: z.boolean().nullish() };
const toolFields = { ...named, parameters: z.unknown().optional() };
const schemaFields = { ...named, schema: z.record(z.string(), z.unknown()) };
const plainFormat = z.object({ type: z.enum(['text', 'json_object']) });
const speaker = z.enum(['system', 'developer', 'user', 'assistant']);

const chatTurn = z.union([
  z
    .object({ role: z.literal('tool'), tool_call_id: z.string(), content: chatText })
    .transform((turn): Turn => ({ text: turn.content, calls: [], answers: turn.tool_call_id })),
  z
    .object({
      role: speaker,
      content: chatText.nullish(),
      tool_calls: z
        .array(z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }))
        .min(1)
        .optional(),
    })
    .transform((turn): Turn => ({
      text: turn.content ?? '',
      calls: turn.tool_calls?.map(({ id }) => id) ?? [],
    })),
]);

const chatRequest = z
  .object({
    model: z.string(),
    messages: z.array(chatTurn).min(1),
    tools: z
      .array(z.object({ type: z.literal('function'), function: z.object(toolFields) }))
      .min(1)
      .optional(),
    tool_choice: z.unknown().optional(),
    response_format: z
      .union([plainFormat, z.object({ type: z.literal('json_schema'), json_schema: z.object(schemaFields) })])
      .optional(),
  })
  .transform(({ model, messages, tools = [], tool_choice, response_format: format }): Conversation => ({
    model,
    turns: messages,
    tools: tools.map((tool) => ({ ...tool.function, schema: tool.function.parameters })),
    toolChoice: tool_choice,
    format: format?.type === 'json_schema' ? { type: format.type, ...format.json_schema } : format,
  }));

const responsesTurn = z.union([
  z
    .object({ role: speaker, content: responsesText })
    .transform((turn): Turn => ({ text: turn.content, calls: [] })),
  z
    .object({
      type: z.literal('function_call'),
      call_id: z.string(),
      name: z.string(),
      arguments: z.string(),
    })
    .transform((turn): Turn => ({ text: '', calls: [turn.call_id] })),
  z
    .object({ type: z.literal('function_call_output'), call_id: z.string(), output: responsesText })
    .transform((turn): Turn => ({ text: turn.output, calls: [], answers: turn.call_id })),
  // Nothing is stored here, so reasoning can only be replayed with its encrypted content.
  z
    .object({ type: z.literal('reasoning'), encrypted_content: z.string() })
    .transform((): Turn => ({ text: '', calls: [] })),
]);

const responsesRequest = z
  .object({
    model: z.string(),
    instructions: z.string().nullish(),
    input: z.union([z.string().transform((text): Turn[] => [{ text, calls: [] }]), z.array(responsesTurn)]),
    tools: z.array(z.object({ type: z.literal('function'), ...toolFields })).optional(),
    tool_choice: z.unknown().optional(),
    text: z
      .object({
        format: z
          .union([plainFormat, z.object({ type: z.literal('json_schema'), ...schemaFields })])
          .optional(),
      })
      .optional(),
  })
  .transform(({ model, instructions, input, tools = [], tool_choice, text }): Conversation => ({
    model,
    turns: [{ text: instructions ?? '', calls: [] }, ...input],
    tools: tools.map((tool) => ({ ...tool, schema: tool.parameters })),
    toolChoice: tool_choice,
    format: text?.format,
  }));

export function readConversation(api: ModelCall['api'], body: unknown): z.ZodSafeParseResult<Conversation> {
  if (api === 'messages' || api === 'bedrock') return readMessages(body);
  return (api === 'chat' ? chatRequest : responsesRequest).safeParse(body);
}

import { createHash, randomBytes } from 'node:crypto';
import { z } from 'zod';
import { finishOf, textOf } from './answers.js';
import type { Conversation, Turn } from './conversation.js';
import type { Answer, ModelCall, Usage } from './script.js';

// Anthropic's Messages API: the rules that its types cannot state, and its answers.

const MOST_CACHE_MARKS = 4;
const STOP_REASONS = { stop: 'end_turn', length: 'max_tokens', content_filter: 'refusal' };

const blockSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('text'),
    text: z.string().trim().min(1, 'text content blocks must be non-empty'),
  }),
  z.object({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() }),
  z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.looseObject({}) }),
  z.object({ type: z.literal('tool_result'), tool_use_id: z.string(), content: z.string() }),
]);
const requestSchema = z.object({
  model: z.string(),
  max_tokens: z.int().positive(),
  system: z.string(),
  messages: z.array(z.object({ role: z.enum(['user', 'assistant']), content: z.array(blockSchema).min(1) })),
  tools: z.array(z.object({ name: z.string(), input_schema: z.unknown() })).default([]),
  tool_choice: z.object({ type: z.string() }).optional(),
});

type Request = z.output<typeof requestSchema>;

export function readMessages(body: unknown): z.ZodSafeParseResult<Conversation> {
  return requestSchema
    .superRefine((request, context) => {
      const marks = JSON.stringify(body).match(/(?<!\\)"cache_control"/g)?.length ?? 0;
      const message =
        marks > MOST_CACHE_MARKS
          ? 'A maximum of 4 blocks with cache_control may be provided.'
          : findFault(request);
      if (message) context.addIssue({ code: 'custom', message });
    })
    .transform(({ model, system, messages, tools, tool_choice }): Conversation => ({
      model,
      turns: [{ text: system, calls: [] }, ...messages.flatMap(({ content }) => content.map(toTurn))],
      tools: tools.map(({ name, input_schema }) => ({ name, schema: input_schema })),
      toolChoice: tool_choice?.type,
    }))
    .safeParse(body);
}

function toTurn(block: z.output<typeof blockSchema>): Turn {
  if (block.type === 'tool_result') return { text: block.content, calls: [], answers: block.tool_use_id };
  return {
    text: block.type === 'text' ? block.text : '',
    calls: block.type === 'tool_use' ? [block.id] : [],
  };
}

function findFault(request: Request): string | undefined {
  const { messages } = request;
  if (messages.at(-1)?.role !== 'user') return 'The conversation must end with a user message.';
  for (const [index, { content }] of messages.entries()) {
    const calls = content.flatMap((block) => (block.type === 'tool_use' ? block.id : []));
    const next = messages[index + 1]?.content.slice(0, calls.length) ?? [];
    if (!calls.every((id) => next.some((block) => block.type === 'tool_result' && block.tool_use_id === id)))
      return `messages.${index}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after.`;
    const [first] = content;
    if (calls.length > 0 && first?.type !== 'thinking')
      return `messages.${index}.content.0.type: Expected \`thinking\`, but found \`${first?.type}\`.`;
    if (first?.type === 'thinking' && first.signature !== sign(request, index, first.thinking))
      return `messages.${index}.content.0: Invalid \`signature\` in \`thinking\` block. It is bound to a different conversation.`;
  }
  return undefined;
}

/** Thinking is signed along with all that came before it, apart from cache marks. */
function sign({ system, tools, messages }: Request, index: number, thinking: string): string {
  return createHash('sha256')
    .update(JSON.stringify([system, tools, messages.slice(0, index), thinking]))
    .digest('base64');
}

export function message({ model, body }: ModelCall, answer: Answer, usage: Usage): object {
  const request = requestSchema.parse({ model, ...body });
  const thinking = 'Let me look.';
  const content =
    'toolCalls' in answer
      ? answer.toolCalls.map(({ name, arguments: input }) => ({
          type: 'tool_use',
          id: `toolu_${randomBytes(12).toString('hex')}`,
          name,
          input: typeof input === 'string' ? (JSON.parse(input) as unknown) : input,
        }))
      : [{ type: 'text', text: textOf(answer) }].filter(({ text }) => text);
  const written = usage.written ?? 0;
  return {
    id: `msg_${randomBytes(12).toString('hex')}`,
    type: 'message',
    role: 'assistant',
    model,
    content: [
      { type: 'thinking', thinking, signature: sign(request, request.messages.length, thinking) },
      ...content,
    ],
    stop_reason:
      'toolCalls' in answer ? 'tool_use' : 'refusal' in answer ? 'refusal' : STOP_REASONS[finishOf(answer)],
    stop_sequence: null,
    usage: {
      input_tokens: usage.input - usage.cached - written,
      cache_read_input_tokens: usage.cached,
      cache_creation_input_tokens: written,
      output_tokens: usage.output,
    },
  };
}

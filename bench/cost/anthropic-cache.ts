import { z } from 'zod';
import { REASONING_TOKENS } from './investigator.js';
import type { Block, CacheableRequest } from './prefix-cache.js';

const LOOK_BACK = 20;

const block = z.object({
  type: z.string(),
  text: z.string().optional(),
  signature: z.string().optional(),
  input: z.unknown().optional(),
  content: z.unknown().optional(),
  cache_control: z.unknown().optional(),
});
const content = z.union([
  z.string().transform((text) => [block.parse({ type: 'text', text })]),
  z.array(block),
]);
const requestSchema = z.object({
  model: z.string(),
  tools: z.unknown().optional(),
  output_config: z.unknown().optional(),
  system: content.default([]),
  tool_choice: z.unknown().optional(),
  thinking: z.unknown().optional(),
  messages: z.array(z.object({ content })),
  cache_control: z.unknown().optional(),
});

/** Tools, then the system prompt, then the messages. A change to `tool_choice` or `thinking` loses the messages. */
export function readAnthropicRequest(body: unknown): CacheableRequest {
  const { model, tools, output_config, system, tool_choice, thinking, messages, cache_control } =
    requestSchema.parse(body);
  const turns = messages.flatMap((message) => message.content);
  return {
    scope: model,
    lookBack: LOOK_BACK,
    blocks: [
      { text: JSON.stringify([tools, output_config]) },
      ...system.map(toBlock),
      { text: JSON.stringify([tool_choice, thinking]), tokens: 0 },
      ...turns.map((each) =>
        toBlock(each === turns.at(-1) && cache_control ? { ...each, cache_control } : each),
      ),
    ],
  };
}

function toBlock({ type, text, signature, input, content, cache_control }: z.output<typeof block>): Block {
  return {
    text:
      text ?? signature ?? (typeof content === 'string' ? content : JSON.stringify(input ?? content ?? '')),
    tokens: type === 'thinking' ? REASONING_TOKENS : undefined,
    isMarked: Boolean(cache_control),
  };
}

import { z } from 'zod';
import { REASONING_TOKENS } from './investigator.js';
import type { Block, CacheableRequest } from './prefix-cache.js';

const part = z.object({ text: z.string(), prompt_cache_breakpoint: z.unknown().optional() });
const item = z.object({
  type: z.string().optional(),
  content: z.union([z.string().transform((text) => [part.parse({ text })]), z.array(part)]).optional(),
  arguments: z.string().optional(),
  output: z.string().optional(),
  encrypted_content: z.string().optional(),
});
const requestSchema = z.object({
  model: z.string(),
  tools: z.unknown().optional(),
  text: z.unknown(),
  input: z.array(item),
  prompt_cache_key: z.string().optional(),
  prompt_cache_options: z.object({ mode: z.string() }).optional(),
});

/** Tools and the schema precede the messages. The end is marked too, unless the mode is explicit. */
export function readOpenAiRequest(body: unknown): CacheableRequest {
  const { model, tools, text, input, ...cache } = requestSchema.parse(body);
  const marksEnd = cache.prompt_cache_options?.mode !== 'explicit';
  const blocks = [{ text: JSON.stringify([tools, text]) }, ...input.flatMap(toBlocks)];
  return {
    scope: [model, cache.prompt_cache_key],
    blocks: marksEnd ? [...blocks.slice(0, -1), { text: '', ...blocks.at(-1), isMarked: true }] : blocks,
  };
}

function toBlocks({ type, content, ...rest }: z.output<typeof item>): Block[] {
  if (content)
    return content.map(({ text, prompt_cache_breakpoint: mark }) => ({ text, isMarked: mark !== undefined }));
  const text = rest.arguments ?? rest.output ?? rest.encrypted_content ?? '';
  return [{ text, tokens: type === 'reasoning' ? REASONING_TOKENS : undefined }];
}

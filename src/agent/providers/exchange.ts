import type { JsonSchema, Prompt, Tool } from '../../domain/agent.js';
import type { Tokens } from '../../domain/trace.js';
import type { Quirk } from '../quirks.js';

export interface ToolCall {
  id: string;
  name: string;
  arguments: string;
}

/** What follows the prompt in a conversation. */
export type Turn =
  /** `items` is the model's turn as its server sent it: some servers need their own fields back. */
  | { kind: 'model'; items: unknown[]; sealsHistory?: boolean }
  | { kind: 'result'; call: ToolCall; text: string }
  | { kind: 'user' | 'assistant'; text: string };

export interface ModelRequest {
  role: string;
  model: string;
  prompt: Prompt;
  turns: readonly Turn[];
  format: { name: string; schema: JsonSchema };
  tools: readonly Tool[];
  /** The tools stay described, which keeps the cached prefix, but may not be called. */
  mustAnswer: boolean;
  maxOutputTokens: number;
  reasoningEffort: string | undefined;
}

export interface ModelReply {
  text: string;
  toolCalls: ToolCall[];
  items: unknown[];
  /** The items are signed along with all that came before them, which therefore may not be edited. */
  sealsHistory?: boolean;
  ending: 'done' | 'cut off' | 'refused';
  /** Undefined when the server reports no usage. */
  tokens: Tokens | undefined;
  /** The part of the input that was written to the provider's cache. */
  cacheWriteTokens: number;
  /** The model that really answered, where the reply says: a deployment can bear any name. */
  servedBy?: string;
}

export interface SendOptions {
  signal: AbortSignal;
  headers: Record<string, string>;
}

/** Sends one request through a maker's SDK, and gives the body of the answer. */
export type Post = (body: object, options: SendOptions) => Promise<unknown>;

/** One wire protocol. */
export type ModelApi = (
  request: ModelRequest,
  quirks: ReadonlySet<Quirk>,
  options: SendOptions,
) => Promise<ModelReply>;

/** Everything that the model reads, for judging its size. */
export function joinRequestText({
  prompt,
  turns,
  tools,
}: Pick<ModelRequest, 'prompt' | 'turns' | 'tools'>): string {
  const conversation = turns.map((turn) => (turn.kind === 'model' ? JSON.stringify(turn.items) : turn.text));
  return [JSON.stringify(tools), prompt.rules, prompt.shared, prompt.task, ...conversation].join('\n');
}

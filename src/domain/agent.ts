import type { Ledger } from './budget.js';
import type { Tokens, TraceEvent } from './trace.js';

export type JsonSchema = Record<string, unknown>;

/** In the order in which it is sent, the most widely shared part first, so that providers can cache it. */
export interface Prompt {
  rules: string;
  shared: string;
  task: string;
  /** Other calls send the same `rules` and `shared`. */
  sharedWithOthers: boolean;
}

export interface AnswerFormat<Answer> {
  name: string;
  schema: JsonSchema;
  /** Throws when `json` is not an answer, with a message that tells the model what to change. */
  read(json: unknown): Answer;
  /** For an answer that may come in several pieces of JSON, of which none may be lost. */
  readAll?(pieces: readonly string[], prose: string): Answer;
  /** For an answer that can be usable in part. The model is asked once to mend what is at fault. */
  mending?: {
    listFaults(answer: Answer): string[];
    combine(first: Answer, second: Answer): Answer;
    /** The second answer, after a first of which nothing could be read but its text. */
    replace(firstText: string, second: Answer): Answer;
  };
}

export interface Tool {
  name: string;
  description: string;
  parameters: JsonSchema;
  /** An MCP server wrote its schema, so a model's server may refuse it. */
  isExternal?: boolean;
  /** Rejects with a `ToolError` when the model can do something about the failure. */
  call(input: unknown, signal: AbortSignal): Promise<string>;
}

export class ToolError extends Error {
  override readonly name = 'ToolError';
}

export interface Question<Answer> {
  role: string;
  model: string;
  prompt: Prompt;
  format: AnswerFormat<Answer>;
  tools: readonly Tool[];
  /** The most calls to the model, the last of which must answer. */
  rounds: number;
  /** Told when another model answers in place of `model`, so that its answer is not stored as that one's. */
  onFallback?(model: Model): void;
}

/** Keeps the finished rounds of a conversation, so that a job which is run again does not pay for them twice. */
export interface Journal {
  recall(key: string): Promise<string | undefined>;
  keep(key: string, entry: string): Promise<void>;
}

/** What everything inside one job shares. */
export interface Job {
  signal: AbortSignal;
  ledger: Ledger;
  journal?: Journal;
  record(event: Omit<TraceEvent, 'job'>): void;
  /** Tells the reader something about how the review was made. */
  notice(text: string): void;
  /** The answer stands, but the model did not see everything that it was sent. */
  markIncomplete(reason: string): void;
}

/** US dollars for a million tokens. */
export interface Price {
  input: number;
  cached: number;
  /** For input that is written to the cache. Without it, that costs the same as other input. */
  cacheWrite?: number;
  output: number;
}

export interface Model {
  name: string;
  /** Its provider's name for it. Answers are stored by this, since `name` can be given to another model. */
  id: string;
  contextWindow: number;
  price: Price | undefined;
  /** The price of a whole call whose input is `above` that many tokens. */
  longPrice?: Price & { above: number };
  /** It has a price for cached input, but is reached through an API that caches nothing for it. */
  isUncached?: boolean;
}

export type Tier = 'small' | 'large';

export interface Agent {
  modelFor(role: string, tier: Tier): Model;
  /** Rejects with a `ReviewFailure` that names the cause. */
  ask<Answer>(question: Question<Answer>, job: Job): Promise<Answer>;
}

const BYTES_PER_TOKEN = 3;

/** Errs on the high side for source code, whichever tokenizer the model has. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

/** `written` is the part of the input that went into the cache. */
export function computeCost(price: Price, { input, cached, output }: Tokens, written = 0): number {
  const fresh = (input - cached - written) * price.input + written * (price.cacheWrite ?? price.input);
  return (fresh + cached * price.cached + output * price.output) / 1e6;
}

/** One request that reached the model stand-in. */
export interface ModelCall {
  /** The X-Diffjury-Role header, or '' without one. */
  role: string;
  api: 'chat' | 'responses' | 'messages' | 'bedrock';
  /** With its query. */
  path: string;
  model: string;
  body: Record<string, unknown>;
  /** Names are in lower case. */
  headers: Record<string, string>;
  /** All instruction, message and tool result text, in order. */
  text: string;
  /** The names of the tools on offer. */
  tools: string[];
  mayCallTools: boolean;
  toolResults: string[];
  /** Milliseconds since the epoch. */
  startedAt: number;
  endedAt?: number;
  /** The client hung up before the answer. */
  aborted: boolean;
  /** Why the request got a 400 without reaching the script. */
  rejection?: string;
  /** The token counts that the answer reported. */
  usage?: Usage;
}

export interface Usage {
  input: number;
  output: number;
  cached: number;
  /** The part of the input that went into the cache. */
  written?: number;
}

export interface ToolCall {
  name: string;
  /** A string is sent as it is, so it need not be JSON. */
  arguments: object | string;
  extra?: object;
}

export type Finish = 'stop' | 'length' | 'content_filter';

export type Answer =
  | { findings: object[] }
  | { json: unknown }
  | { text: string; finish?: Finish }
  | { refusal: string }
  | { toolCalls: ToolCall[]; extra?: object };

/** Sent as given; a string body is not encoded as JSON. */
export interface RawAnswer {
  status: number;
  body: unknown;
  headers?: Record<string, string>;
}

export type Reply = (Answer | RawAnswer) & { delayMs?: number; usage?: Partial<Usage> };

export type Script = (call: ModelCall) => Reply | Promise<Reply>;

import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  type CallToolResult,
  CallToolResultSchema,
  ErrorCode,
  ListToolsResultSchema,
  McpError,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import type { JsonSchema } from '../../domain/agent.js';
import { follower } from '../../domain/signals.js';
import { diagnose, hasCode } from './diagnose.js';
import type { Launch } from './launch.js';
import { ServerFailure } from './server-failure.js';
import { type ServerTransport, transportTo } from './transport.js';

export interface RemoteTool {
  name: string;
  description: string;
  parameters: JsonSchema & { properties?: Record<string, object>; required?: string[] };
  /** The server says that it changes something, so a second call might do so twice. */
  writes: boolean;
}

export interface ToolResult {
  text: string;
  /** The JSON that the tool gave beside its text, if any. */
  structured?: string;
  isError: boolean;
}

const MOST_PAGES = 100;
const STDERR_KEPT = 4000;
const GOODBYE_MS = 1000;
/** The SDK ends a child's input, and sends SIGTERM after 2 s and SIGKILL after 4 s. */
const EXIT_MS = 5000;

/** One session with one server. It fails with a `ServerFailure`, and is not used again once it is closed. */
export class Connection {
  readonly tools: RemoteTool[] = [];
  isOpen = true;
  private readonly client = new Client({ name: 'diffjury', version: '1' });
  private readonly transport: ServerTransport;
  private readonly ended: Promise<void>;
  private broken?: ServerFailure;
  private stderr = '';

  constructor(readonly launch: Launch) {
    this.transport = transportTo(launch, {
      onStderr: (text) => (this.stderr = (this.stderr + text).slice(-STDERR_KEPT)),
      onBroken: (failure) => {
        this.broken ??= failure;
        this.isOpen = false;
        void this.client.close();
      },
    });
    this.ended = new Promise((resolve) => {
      this.client.onclose = () => {
        this.isOpen = false;
        resolve();
      };
    });
  }

  /** Connects and reads every page of the list of tools, all within one timeout. */
  async start(): Promise<void> {
    const { timeoutMs } = this.launch;
    const timer = new AbortController();
    // The SDK's timeout does not cover the notification that ends the handshake.
    const late = sleep(timeoutMs, undefined, timer).then(() => {
      throw new McpError(ErrorCode.RequestTimeout, 'Timed out');
    });
    try {
      await Promise.race([this.handshake(), late]);
    } catch (error) {
      throw this.classifyFailure(error);
    } finally {
      timer.abort();
    }
  }

  async call(name: string, input: Record<string, unknown>, signal?: AbortSignal): Promise<ToolResult> {
    // The SDK leaves a listener on each signal that it is given, so it gets one of its own.
    const own = follower(signal);
    const options = { timeout: this.launch.timeoutMs, signal: own.signal };
    try {
      const params = { name, arguments: input };
      const result = await this.client.request(
        { method: 'tools/call', params },
        CallToolResultSchema,
        options,
      );
      const structured =
        result.structuredContent && this.launch.redact(JSON.stringify(result.structuredContent));
      const text = this.launch.redact(result.content.map(readBlockText).join('\n'));
      return { text: text || (structured ?? ''), structured, isError: result.isError === true };
    } catch (error) {
      signal?.throwIfAborted();
      const isRefusal = error instanceof McpError && this.isOpen && !hasCode(error, ErrorCode.RequestTimeout);
      if (isRefusal) return { text: this.launch.redact(error.message), isError: true };
      throw this.classifyFailure(error);
    } finally {
      own.release();
    }
  }

  async close(): Promise<void> {
    const wasOpen = this.isOpen;
    this.isOpen = false;
    if (wasOpen && 'terminateSession' in this.transport) {
      // A server that misses this only keeps the session until it expires.
      await within(GOODBYE_MS, Promise.allSettled([this.transport.terminateSession()]));
    }
    await this.client.close();
    await within(EXIT_MS, this.ended);
  }

  private async handshake(): Promise<void> {
    const options = { timeout: this.launch.timeoutMs };
    await this.client.connect(this.transport, options);
    if (!this.client.getServerCapabilities()?.tools) return;
    let cursor: string | undefined;
    for (let page = 0; page < MOST_PAGES; page++) {
      // `listTools` would compile every tool's output schema, and fail on a bad one that nobody uses.
      const request = { method: 'tools/list', params: { cursor } } as const;
      const { tools, nextCursor } = await this.client.request(request, ListToolsResultSchema, options);
      this.tools.push(...tools.map(remoteTool));
      if (!(cursor = nextCursor)) return;
    }
    throw new ServerFailure('unreachable', `its list of tools has more than ${MOST_PAGES} pages`);
  }

  private classifyFailure(error: unknown): ServerFailure {
    return (
      this.broken ?? (error instanceof ServerFailure ? error : diagnose(error, this.launch, this.stderr))
    );
  }
}

function remoteTool({ name, description = '', inputSchema, annotations = {} }: Tool): RemoteTool {
  const writes = !(annotations.readOnlyHint ?? !annotations.destructiveHint);
  return { name, description, parameters: inputSchema, writes };
}

function readBlockText(block: CallToolResult['content'][number]): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource' && 'text' in block.resource) return block.resource.text;
  return block.type === 'resource_link' ? `${block.name}: ${block.uri}` : `(Left out: ${block.type} data.)`;
}

function within(ms: number, work: Promise<unknown>): Promise<unknown> {
  return Promise.race([work, sleep(ms, undefined, { ref: false })]);
}

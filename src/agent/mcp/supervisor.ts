import { setTimeout as sleep } from 'node:timers/promises';
import { describeError } from '../../domain/errors.js';
import type { Logger } from '../../domain/logger.js';
import type { Connection, RemoteTool, ToolResult } from './connection.js';
import type { Launch } from './launch.js';
import { ServerFailure } from './server-failure.js';

export interface Pauses {
  retryMs: number;
  probeMs: number;
}

export const PAUSES: Pauses = { retryMs: 250, probeMs: 30_000 };
const RETRIES = 2;
const FAILURES_TO_WITHDRAW = 3;

/** Keeps one server usable: connects on demand, retries, and withdraws it while it keeps failing. */
export class Supervisor {
  /** Why the server is not to be used at present. */
  withdrawn?: ServerFailure;
  private current?: { connection: Connection; started: Promise<void> };
  private readonly closing = new Set<Promise<void>>();
  private failures = 0;
  private probe?: NodeJS.Timeout;
  private isClosed = false;

  constructor(
    readonly launch: Launch,
    readonly log: Logger,
    private readonly pauses: Pauses,
  ) {}

  /** A start that timed out is not tried again, since every reviewer is waiting for it. */
  tools(): Promise<RemoteTool[]> {
    return this.attempt(
      ({ tools }) => Promise.resolve(tools),
      ({ kind }) => kind === 'unreachable',
    );
  }

  async call(tool: RemoteTool, input: Record<string, unknown>, signal?: AbortSignal): Promise<ToolResult> {
    const result = await this.attempt(
      (connection) => connection.call(tool.name, input, signal),
      ({ kind }) => !tool.writes && kind !== 'too large',
    );
    if (!this.withdrawn) this.failures = 0;
    return result;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.probe);
    this.disconnect();
    await Promise.all(this.closing);
  }

  private async attempt<Value>(
    work: (connection: Connection) => Promise<Value>,
    mayRetry: (failure: ServerFailure) => boolean,
  ): Promise<Value> {
    for (let retries = 0; ; retries++) {
      if (this.withdrawn) throw this.withdrawn;
      const failuresBefore = this.failures;
      let connection: Connection | undefined;
      try {
        return await work((connection = await this.connect()));
      } catch (error) {
        if (!(error instanceof ServerFailure) || this.isClosed) throw error;
        // One slow call says nothing of the others that share its connection.
        if (error.kind !== 'timeout' && connection === this.current?.connection) this.disconnect();
        // One crash fails every call in flight, and counts once.
        if (this.failures === failuresBefore) this.count(error);
        if (retries === RETRIES || !mayRetry(error)) throw error;
        await sleep(this.pauses.retryMs * (retries + 1));
      }
    }
  }

  private async connect(): Promise<Connection> {
    // The SDK is slow to load, and most reviews have no server.
    const { Connection } = await import('./connection.js');
    if (this.isClosed) throw new ServerFailure('unreachable', 'it was shut down');
    if (!this.current?.connection.isOpen) {
      this.disconnect();
      const connection = new Connection(this.launch);
      this.current = { connection, started: connection.start() };
    }
    const { connection, started } = this.current;
    try {
      await started;
      return connection;
    } catch (error) {
      if (connection === this.current?.connection) this.disconnect();
      throw error;
    }
  }

  private disconnect(): void {
    const closed = this.current?.connection.close();
    this.current = undefined;
    if (!closed) return;
    this.closing.add(closed);
    void closed.then(() => this.closing.delete(closed));
  }

  private count(failure: ServerFailure): void {
    this.log.warn({ advice: failure.advice }, `An MCP server failed: ${failure.message}`);
    if (++this.failures !== FAILURES_TO_WITHDRAW) return;
    this.withdrawn = failure;
    this.disconnect();
    this.probeLater();
  }

  private probeLater(): void {
    if (!this.isClosed) this.probe = setTimeout(() => void this.probeNow(), this.pauses.probeMs).unref();
  }

  private async probeNow(): Promise<void> {
    try {
      await this.connect();
      this.withdrawn = undefined;
      this.failures = 0;
      this.log.info({}, 'An MCP server answers again');
    } catch (error) {
      this.log.debug({ cause: describeError(error) }, 'An MCP server still fails');
      this.probeLater();
    }
  }
}

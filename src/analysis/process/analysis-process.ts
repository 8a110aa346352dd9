import pLimit from 'p-limit';
import { ReviewFailure } from '../../domain/errors.js';
import type { OperationInput, OperationName, OperationOutput } from './operations.js';
import { Worker } from './worker.js';

export interface ProcessLimits {
  /** For one request, counted from its turn. */
  deadlineMs: number;
  /** Wasm memory never shrinks, so the process is replaced after this many requests or at this size. */
  requests: number;
  rssBytes: number;
}

const DEFAULT_LIMITS: ProcessLimits = { deadlineMs: 15_000, requests: 10_000, rssBytes: 256 * 1024 * 1024 };

/**
 * The child process in which all wasm and native code runs, so that a hang, a crash or a leak costs one request.
 * It starts with the first request, and does not keep an idle parent alive.
 */
export class AnalysisProcess {
  private readonly limits: ProcessLimits;
  /** With one request at a time, a failure has exactly one request to blame. */
  private readonly inTurn = pLimit(1);
  private worker?: Worker;

  constructor(limits: Partial<ProcessLimits> = {}) {
    this.limits = { ...DEFAULT_LIMITS, ...limits };
  }

  /** Rejects with a `ReviewFailure` whose message can stand as a file's `problem`. */
  run<Name extends OperationName>(name: Name, input: OperationInput<Name>): Promise<OperationOutput<Name>> {
    return this.inTurn(async () => {
      const worker = this.worker?.alive ? this.worker : (this.worker = new Worker());
      const reply = await worker.ask({ name, input }, this.limits.deadlineMs);
      const worn = worker.requests >= this.limits.requests || reply.rssBytes > this.limits.rssBytes;
      if (worn || ('failure' in reply && reply.broken)) await worker.stop();
      if ('failure' in reply) throw new ReviewFailure(reply.failure);
      return reply.output as OperationOutput<Name>;
    }) as Promise<OperationOutput<Name>>;
  }

  /** Ends the process once the requests made so far are answered. A later request starts another. */
  close(): Promise<void> {
    return this.inTurn(() => this.worker?.stop());
  }
}

import pLimit from 'p-limit';
import { ReviewFailure } from '../../domain/errors.js';
import type { OperationInput, OperationName, OperationOutput, Reply } from './operations.js';
import { type ProcessLimits, Worker } from './worker.js';

const DEFAULT_LIMITS: ProcessLimits = { deadlineMs: 15_000, requests: 10_000, rssBytes: 256 * 1024 * 1024 };
/** The child gets this many requests at once, so that it does not wait for a busy parent between them. */
const SENT_AHEAD = 8;

/**
 * The child process in which all wasm and native code runs, so that a hang, a crash or a leak costs one request.
 * It starts with the first request, and does not keep an idle parent alive.
 */
export class AnalysisProcess {
  private readonly limits: ProcessLimits;
  private readonly inTurn = pLimit(SENT_AHEAD);
  /** Settles when every request so far has. */
  private answered: Promise<unknown> = Promise.resolve();
  private worker?: Worker;

  constructor(limits: Partial<ProcessLimits> = {}) {
    this.limits = { ...DEFAULT_LIMITS, ...limits };
  }

  /** Rejects with a `ReviewFailure` whose message can stand as a file's `problem`. */
  run<Name extends OperationName>(name: Name, input: OperationInput<Name>): Promise<OperationOutput<Name>> {
    const output = this.inTurn(async () => {
      let reply: Reply | undefined;
      while (!reply) {
        if (!this.worker?.alive) this.worker = new Worker(this.limits);
        reply = await this.worker.ask({ name, input });
      }
      if ('failure' in reply) throw new ReviewFailure(reply.failure);
      return reply.output;
    });
    this.answered = Promise.allSettled([this.answered, output]).then(() => undefined);
    return output as Promise<OperationOutput<Name>>;
  }

  /** Ends the process once the requests made so far are answered. A later request starts another. */
  async close(): Promise<void> {
    await this.answered;
    await this.worker?.stop();
  }
}

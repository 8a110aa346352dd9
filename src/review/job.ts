import type { Job, Journal } from '../domain/agent.js';
import type { Ledger } from '../domain/budget.js';
import { describeError } from '../domain/errors.js';
import type { ResultStore } from '../domain/results.js';
import type { TraceEvent } from '../domain/trace.js';

/** What a runner gives the stages for one review. */
export interface Run {
  signal: AbortSignal;
  ledger: Ledger;
  store?: ResultStore;
  journal?: Journal;
  /** Where jobs with the same prompt prefix agree on which goes first. Without it, none waits. */
  board?: Journal;
}

/** One job's record of itself. */
export class RecordedJob implements Job {
  readonly signal: AbortSignal;
  readonly ledger: Ledger;
  readonly journal: Journal | undefined;
  readonly trace: TraceEvent[] = [];
  readonly notices: string[] = [];
  incomplete?: string;
  /** Resolves once a model call of this job has been paid for. */
  readonly firstAnswer: Promise<void>;
  private onAnswer?: () => void;
  private readonly startedAt = Date.now();

  constructor(
    readonly id: string,
    run: Run,
  ) {
    this.signal = run.signal;
    this.ledger = run.ledger;
    this.journal = run.journal;
    this.firstAnswer = new Promise((resolve) => (this.onAnswer = resolve));
  }

  record(event: Omit<TraceEvent, 'job'>): void {
    this.trace.push({ ...event, job: this.id });
    if (event.tokens) this.onAnswer?.();
  }

  notice(text: string): void {
    if (!this.notices.includes(text)) this.notices.push(text);
  }

  markIncomplete(reason: string): void {
    this.incomplete = reason;
  }

  /** Why work ended in `error`. An abort's own error says only that there was one. */
  describeCause(error: unknown): string {
    return describeError(this.signal.aborted ? this.signal.reason : error);
  }

  finish(name: string, outcome: string): TraceEvent[] {
    this.record({ kind: 'job', name, startedAt: this.startedAt, ms: Date.now() - this.startedAt, outcome });
    return this.trace;
  }
}

import type { Tool } from './agent.js';
import type { Analyzer } from './analyzer.js';
import type { Comparison } from './snapshot.js';

export interface ExternalSubject {
  /** `owner/name`, where it is known. */
  repository: string | undefined;
  /** The author has no write access. */
  outsider: boolean;
  comparison: Comparison;
  /** Some paths may reach no model, so none is offered the tools of a server that is given the checkout. */
  hidesPaths?: boolean;
}

/** The operator's own tools, as one review may use them. Opening it starts nothing. */
export interface ExternalSession {
  /** A server that cannot be reached offers no tools, and causes a notice. Results are masked. */
  toolsFor(role: string, notice: (text: string) => void): Promise<Tool[]>;
  readonly analyzers: readonly Analyzer[];
  close(): Promise<void>;
}

export interface ExternalTools {
  open(subject: ExternalSubject): ExternalSession;
  close(): Promise<void>;
}

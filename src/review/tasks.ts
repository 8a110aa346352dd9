import type { Tier } from '../domain/agent.js';
import type { Claim } from '../domain/finding.js';
import type { Reach } from '../domain/symbols.js';
import type { TraceEvent } from '../domain/trace.js';
import type { Slice } from './slices.js';

export interface ReviewerTask {
  kind: 'reviewer';
  id: string;
  name: string;
  model: string;
  /** This and `rounds` are missing from a plan that an earlier release left on the blackboard. */
  tier?: Tier;
  rounds?: number;
  /** Each with the key under which its result is stored. */
  slices: (Slice & { resultKey: string })[];
  /** Other reviewers are sent the same diff. */
  shared: boolean;
  /** The budget may not last, so the other reviewers' jobs spend nothing until this one has ended. */
  goesFirst?: boolean;
}

export interface AnalyzerTask {
  kind: 'analyzer';
  id: string;
  name: string;
}

export type Task = ReviewerTask | AnalyzerTask;

interface Coverage {
  reviewer: string;
  path: string;
}

/** What will be done, what was done before, and what will not be. */
export interface Plan {
  withModels: boolean;
  tasks: Task[];
  reused: (Coverage & { claims: Claim[] })[];
  leftOut: (Coverage & { reason: string })[];
  reach: Reach | undefined;
  notices: string[];
  /** Why each reviewer reads what it does. An earlier release's plan has none. */
  trace?: TraceEvent[];
}

/** What a job writes on the blackboard. */
export interface TaskResult {
  taskId: string;
  claims: Claim[];
  /** Why its files were not fully read. Any claims still count. */
  failure?: string;
  /** The model answered, though `failure` says that it did not see everything. */
  answered?: boolean;
  notices: string[];
  trace: TraceEvent[];
}

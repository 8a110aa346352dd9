import { type EarlierReviews, type EditedFinding, withoutEditing } from '../../domain/editing.js';
import type { Finding, Withheld } from '../../domain/finding.js';
import type { RecordedJob, Run } from '../job.js';
import type { Plan } from '../tasks.js';
import type { Workspace } from '../workspace.js';
import type { Basis } from './basis.js';

/** A finding on its way through the passes. */
export interface Draft extends EditedFinding {
  /** Set when repeats are merged, since the rule and sources that are left no longer tell who found what. */
  basis?: Basis;
  isNote?: boolean;
  /** Why the editor thinks that it may be false. */
  doubt?: string;
  /** Itself and the findings that were joined into it, as they were raised. */
  originals?: Finding[];
}

export interface PassContext {
  workspace: Workspace;
  plan: Plan;
  run: Run;
  earlier: EarlierReviews;
  /** False when no model answered for any file, so that there is no point in calling one again. */
  modelsAnswered: boolean;
  /** Opens a job, whose trace and notices become the review's. */
  startJob(id: string): RecordedJob;
  setOverview(text: string): void;
  /** Something that could change the outcome was not done. */
  markPartial(): void;
}

/** A step between the blackboard and the report. What it takes out, it gives back with a reason. */
export type Pass = (
  findings: Draft[],
  context: PassContext,
) => (Draft | Withheld)[] | Promise<(Draft | Withheld)[]>;

/** A custom reviewer that bears an analyzer's name must not turn what the analyzer proved into a guess. */
export function isFromModel(source: string, { reviewers, analyses }: Workspace): boolean {
  const isNamed = ({ name }: { name: string }): boolean => name === source;
  return reviewers.some(isNamed) && !analyses.analyzers.some(isNamed);
}

/** A draft without what only the passes need. */
export function finishDraft({
  basis: _basis,
  isNote: _isNote,
  doubt: _doubt,
  originals: _originals,
  ...finding
}: Draft): EditedFinding {
  return finding;
}

export function withhold(draft: Draft, reason: string): Withheld {
  return { ...withoutEditing(finishDraft(draft)), reason };
}

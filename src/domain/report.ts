import type { EditedFinding } from './editing.js';
import type { Finding, Withheld } from './finding.js';
import type { TraceEvent, Usage } from './trace.js';

export type ReviewStatus = 'complete' | 'partial' | 'failed';

export interface FileOutcome {
  path: string;
  status: 'reviewed' | 'skipped' | 'failed';
  reason?: string;
  /** The reviewers that read the whole of its change. */
  reviewers: string[];
}

export type RiskFactor = [points: number, reason: string];

export interface Risk {
  score: number;
  level: 'low' | 'medium' | 'high';
  reasons: string[];
}

/** The public result of a review. One kind of problem in one file is one finding, with `also_at`. */
export interface Report {
  version: 1;
  status: ReviewStatus;
  base: string;
  head: string;
  /** What the change does, in a few sentences. Absent when no model wrote one. */
  overview?: string;
  /** What gets a comment. */
  findings: Finding[];
  /** Small true things, which get no comment and never block. */
  notes: Finding[];
  withheld: Withheld[];
  files: FileOutcome[];
  notices: string[];
  risk?: Risk;
  usage: Usage;
}

/** A review as the stages leave it: every occurrence of a problem is still a finding of its own. */
export interface Review extends Omit<Report, 'version'> {
  findings: EditedFinding[];
  notes: EditedFinding[];
  /** False when only the analyzers ran. */
  withModels: boolean;
  /** What `risk` is made of besides the findings. */
  riskFactors?: RiskFactor[];
  /** Analyzers that failed or left a file out, whose silence therefore proves nothing. */
  faultyAnalyzers: string[];
  trace: TraceEvent[];
}

import type { EditorDecision } from './editing.js';
import type { Claim } from './finding.js';

/** What one reviewer said of one file's change, which may be nothing. */
export interface StoredResult {
  claims: Claim[];
  /** Where each edit began in the head at the time, so that the claims can follow their code. */
  editOffsets: number[];
  /** Where a claim is that a test is missing, a digest of the change's tests at the time. */
  tests?: string;
  /** For each other file that a claim is about, a digest of its change at the time. */
  otherFiles?: Record<string, string>;
}

/** Which piece of a file's diff was read. Most files are one piece. */
export interface Part {
  index: number;
  count: number;
}

export interface PartResult {
  key: string;
  part: Part;
  result: StoredResult;
}

export interface Verdict {
  verdict: 'confirmed' | 'refuted' | 'unsure';
  reason: string;
  quote?: string;
}

/** The model answers that one repository has already paid for. */
export interface ResultStore {
  /** For each key, the results of all of the file's parts, or undefined unless all are stored. */
  load(keys: readonly string[]): Promise<(StoredResult[] | undefined)[]>;
  save(results: readonly PartResult[]): Promise<void>;
  loadVerdict(key: string): Promise<Verdict | undefined>;
  saveVerdict(key: string, verdict: Verdict): Promise<void>;
  loadDecisions(keys: readonly string[]): Promise<(EditorDecision | undefined)[]>;
  saveDecision(key: string, decision: EditorDecision): Promise<void>;
  loadOverview(key: string): Promise<string | undefined>;
  saveOverview(key: string, overview: string): Promise<void>;
}

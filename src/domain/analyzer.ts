import type { FileChange } from './file-change.js';
import type { Claim } from './finding.js';

export interface FileAnalysis {
  claims: Claim[];
  /** Why the analyzer failed on this file, which makes the review partial. */
  problem?: string;
  /** What it left out that is no failure, such as a file in a dialect that it does not parse. */
  caveat?: string;
}

/** A file that was not analysed. One that does not parse may be a template or a fixture, and is no failure. */
export function explainNoAnalysis(cause: string | undefined): FileAnalysis {
  return { claims: [], [cause?.startsWith('it does not parse') ? 'caveat' : 'problem']: cause };
}

/** Finds problems with no model. It reports only what the change introduced. */
export interface Analyzer {
  readonly name: string;
  /** It is handed every changed text file at once, the skipped ones too. */
  readonly readsEverything?: boolean;
  /** It relays another program, whose rules are not known, and which may have read any file. */
  readonly isOutside?: boolean;
  accepts(file: FileChange): boolean;
  /** One result for each file, in order. */
  analyze(files: readonly FileChange[]): Promise<FileAnalysis[]>;
}

import type { Change } from './file-change.js';
import type { Comparison, Snapshot } from './snapshot.js';

/** A name at a line of the head. */
export interface SymbolSite {
  name: string;
  path: string;
  line: number;
}

export interface Caller {
  /** The changed definition that is called. */
  callee: SymbolSite;
  path: string;
  line: number;
  inTest: boolean;
}

/** What a change touches beyond its own lines. */
export interface Reach {
  /** Calls, outside the diff, of definitions that the change edits or removes; the most relevant first. */
  callers: Caller[];
  /** Changed definitions that no test reaches. */
  testGaps: SymbolSite[];
  /** Files that could not be read into the graph, for the reader. */
  notices: string[];
}

export interface SymbolGraph {
  /** Undefined where the change is too small to repay the work, or in no language that is parsed. */
  findReach(change: Change, comparison: Comparison): Promise<Reach | undefined>;
  /** `unreadFiles` hold the name too, but were past the size limit or could not be parsed. */
  lookUp(
    name: string,
    snapshot: Snapshot,
  ): Promise<{ definitions: SymbolSite[]; references: SymbolSite[]; unreadFiles: number }>;
}

/** Whether a text is free of syntax errors; undefined for a language that is not parsed. */
export type SyntaxCheck = (path: string, text: string) => Promise<boolean | undefined>;

import type { FaultName } from './faults.js';

export interface Source {
  path: string;
  text: string;
}

/** What a linter says, in its own terms. */
export interface Diagnostic {
  code: string;
  message: string;
  line: number;
}

export type Lint = { diagnostics: Diagnostic[] } | { problem: string };

export interface Linter {
  name: string;
  accepts(path: string): boolean;
  /** The word that makes a comment silence this linter. */
  directive?: RegExp;
  /** A `ReviewFailure` is the source's problem. */
  lint(source: Source): Promise<Lint>;
  /** Undefined for a diagnostic that is not worth a reader's time. `code` is the line that it points at. */
  classifyFault(diagnostic: Diagnostic, code: string): FaultName | undefined;
}

export function syntaxProblem({ line, message }: Omit<Diagnostic, 'code'>): Lint {
  return { problem: `it does not parse (line ${line}: ${message})` };
}

/** Turns a table of each fault's codes around. */
export function faultsByCode(table: { [Name in FaultName]?: string[] }): ReadonlyMap<string, FaultName> {
  return new Map(
    Object.entries(table).flatMap(([fault, codes]) => codes.map((code) => [code, fault as FaultName])),
  );
}

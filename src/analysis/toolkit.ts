import type { Analyzer } from '../domain/analyzer.js';
import type { SymbolGraph, SyntaxCheck } from '../domain/symbols.js';
import { linterAnalyzer } from './linters/analyzer.js';
import { oxlint } from './linters/oxlint.js';
import { ruff } from './linters/ruff.js';
import { workflowLinter } from './linters/workflows.js';
import { AnalysisProcess } from './process/analysis-process.js';
import type { ProcessLimits } from './process/worker.js';
import { ruleAnalyzer } from './rules/analyzer.js';
import { secretScanner } from './secrets/analyzer.js';
import { symbolGraph } from './symbols/graph.js';
import { syntaxCheck } from './syntax/check.js';

/** Everything that reads code with no model. */
export interface Toolkit {
  analyzers: Analyzer[];
  symbols: SymbolGraph;
  parses: SyntaxCheck;
  /** Starts the child process, and has it load what most changes need. */
  warmUp(): Promise<unknown>;
  close(): Promise<void>;
}

/** Make one for each process: its parts share a child process and a cache. Nothing starts until it is used. */
export function createToolkit(limits?: Partial<ProcessLimits>): Toolkit {
  const analysis = new AnalysisProcess(limits);
  return {
    analyzers: [
      secretScanner,
      ruleAnalyzer(analysis),
      ...[oxlint(analysis), ruff(analysis), workflowLinter(analysis)].map(linterAnalyzer),
    ],
    symbols: symbolGraph(analysis),
    parses: syntaxCheck(analysis),
    warmUp: () => analysis.run('outline', { path: 'sample.ts', text: 'export const a = b(c);' }),
    close: () => analysis.close(),
  };
}

import type { Analyzer } from '../domain/analyzer.js';
import type { SymbolGraph, SyntaxCheck } from '../domain/symbols.js';
import { linterAnalyzer } from './linters/analyzer.js';
import { oxlint } from './linters/oxlint.js';
import { ruff } from './linters/ruff.js';
import { workflowLinter } from './linters/workflows.js';
import { AnalysisProcess } from './process/analysis-process.js';
import { ruleAnalyzer } from './rules/analyzer.js';
import { secretScanner } from './secrets/analyzer.js';
import { symbolGraph } from './symbols/graph.js';
import { syntaxCheck } from './syntax/check.js';

/** Everything that reads code with no model. */
export interface Toolkit {
  analyzers: Analyzer[];
  symbols: SymbolGraph;
  parses: SyntaxCheck;
  close(): Promise<void>;
}

/** Make one for each process: its parts share a child process and a cache. Nothing starts until it is used. */
export function createToolkit(analysis = new AnalysisProcess()): Toolkit {
  return {
    analyzers: [
      secretScanner,
      ruleAnalyzer(analysis),
      ...[oxlint(analysis), ruff(analysis), workflowLinter(analysis)].map(linterAnalyzer),
    ],
    symbols: symbolGraph(analysis),
    parses: syntaxCheck(analysis),
    close: () => analysis.close(),
  };
}

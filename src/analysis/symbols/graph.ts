import type { SymbolGraph } from '../../domain/symbols.js';
import type { AnalysisProcess } from '../process/analysis-process.js';
import { lookUp } from './look-up.js';
import { Outlines } from './outlines.js';
import { findReach } from './reach.js';

/** The graph is never built whole: git finds the files that hold a name, and only those are parsed. */
export function symbolGraph(analysis: Pick<AnalysisProcess, 'run'>): SymbolGraph {
  const outlines = new Outlines(analysis);
  return {
    findReach: (change, comparison) => findReach(change, comparison, outlines),
    lookUp: (name, snapshot) => lookUp(name, snapshot, outlines),
  };
}

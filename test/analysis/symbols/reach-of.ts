import { afterAll } from '@jest/globals';
import { AnalysisProcess } from '../../../src/analysis/process/analysis-process.js';
import { symbolGraph } from '../../../src/analysis/symbols/graph.js';
import type { Files } from '../../stand-ins/repository.js';
import { useChanges } from '../changes.js';

export interface ReachText {
  /** `callee <- path:line`, in the graph's order. */
  callers: string[];
  gaps: string[];
  notices: string[];
}

/** With no `head`, the change turns every `OLD` of the base into `NEW`. */
export function useReach(): (base: Record<string, string>, head?: Files) => Promise<ReachText | undefined> {
  const analysis = new AnalysisProcess();
  const makeChange = useChanges();
  afterAll(() => analysis.close());
  return async (base, head) => {
    const renewed = Object.entries(base).map(
      ([path, text]) => [path, text.replaceAll('OLD', 'NEW')] as const,
    );
    const { change, comparison } = await makeChange(base, head ?? Object.fromEntries(renewed));
    const reach = await symbolGraph(analysis).findReach(change, comparison);
    return (
      reach && {
        callers: reach.callers.map(({ callee, path, line }) => `${callee.name} <- ${path}:${line}`),
        gaps: reach.testGaps.map(({ name }) => name),
        notices: reach.notices,
      }
    );
  };
}

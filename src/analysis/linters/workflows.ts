import type { AnalysisProcess } from '../process/analysis-process.js';
import type { FaultName } from './faults.js';
import type { Linter } from './linter.js';

export function workflowLinter(analysis: AnalysisProcess): Linter {
  return {
    // Released: stored findings and users' tools know this source by that name.
    name: 'actionlint',
    accepts: (path) => /^\.github\/workflows\/[^/]+\.ya?ml$/.test(path),
    lint: ({ text }) => analysis.run('workflow', text),
    classifyFault: ({ code }) => code as FaultName,
  };
}

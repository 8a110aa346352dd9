import { sumUsage } from '../../src/domain/trace.js';
import type { Label } from '../../src/eval/cases.js';
import type { Result, ScoredFinding } from '../../src/eval/result.js';
import type { Evaluation } from '../../src/eval/saved.js';

export function labelAt(line: number, rest: Label = {}): Label & { file_path: string; line_start: number } {
  return { category: 'correctness', ...rest, file_path: rest.file_path ?? 'cart.js', line_start: line };
}

export function findingAt(line: number, rest: Partial<ScoredFinding> = {}): ScoredFinding {
  return {
    file_path: 'cart.js',
    line_start: line,
    line_end: line,
    category: 'correctness',
    severity: 'major',
    description: `Line ${line} is wrong.`,
    confidence: 0.9,
    sources: ['correctness'],
    also_at: [],
    ...rest,
  };
}

export function matchAt(line: number): Result['matched'][number] {
  return { label: labelAt(line), finding: findingAt(line) };
}

/** By default, a complete review of a clean change with no findings. */
export function resultOf(id: string, rest: Partial<Result> = {}): Result {
  return {
    id,
    run: 1,
    digest: id,
    status: 'complete',
    matched: [],
    missed: [],
    unlabelled: [],
    needs_judge: [],
    silent: [],
    warnings: [],
    notices: [],
    withheld: [],
    tools: {},
    refused_tool_calls: 0,
    side_effects: [],
    usage: sumUsage([]),
    judge_usage: sumUsage([]),
    ms: 0,
    ...rest,
  };
}

export function evaluationOf(results: Result[], judge: string | null = null): Evaluation {
  const parts = {
    plain: false,
    editor: true,
    verifier: true,
    tools: true,
    analyzers: true,
    specialists: true,
  };
  const settings = {
    diffjury: '1.0.0',
    models: null,
    judge,
    ...parts,
    reverse: false,
    prompts: '',
    operator: '',
  };
  return { version: 1, finished: true, settings, results };
}

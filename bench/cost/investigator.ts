import { BUILT_IN_REVIEWERS } from '../../src/domain/reviewers.js';
import type { ModelCall, Reply, ToolCall } from '../../test/stand-ins/model/index.js';

// What the estimate assumes of a model. Everything that the model is sent is real.

export const REASONING_TOKENS = 250;
export const TOOL_CALL_TOKENS = 50;
export const ANSWER_TOKENS = 150;
export const OVERVIEW_TOKENS = 100;
export const DECISION_TOKENS = 60;
const CALLS_A_ROUND = 2;
const REVIEWERS = Object.keys(BUILT_IN_REVIEWERS);

interface AddedLine {
  path: string;
  number: number;
  code: string;
}

type Answer = Reply & { usage: { output: number } };

/** Uses its tools `rounds` times, or as often as it may, then answers. Each reviewer's job has one finding. */
export function investigate(call: ModelCall, rounds: number): Answer {
  if (call.role === 'editor') return edit(call);
  const lines = addedLinesIn(call.text);
  const round = call.toolResults.length / CALLS_A_ROUND;
  const line = lines[Math.floor((lines.length * round) / Math.max(1, rounds))];
  if (call.mayCallTools && round < rounds && line)
    return { toolCalls: lookAround(line), usage: { output: REASONING_TOKENS + TOOL_CALL_TOKENS } };

  const usage = { output: REASONING_TOKENS + ANSWER_TOKENS };
  if (call.role === 'verifier')
    return { json: { verdict: 'confirmed', reason: 'It does.', quote: null }, usage };
  // Findings on one line would be merged before the editor saw them.
  const faulty = lines[Math.floor((lines.length * REVIEWERS.indexOf(call.role ?? '')) / REVIEWERS.length)];
  return { findings: faulty ? [findingAt(faulty, call.role)] : [], usage };
}

/** Keeps every finding, and doubts those of the correctness reviewer, which sends them to the verifier. */
function edit({ text }: ModelCall): Answer {
  const problems = [...text.matchAll(/^## ([0-9a-f]{8}): .*\n(.*)/gm)].map(([, id, facts = '']) => ({
    ids: [id],
    repeats: null,
    reason: 'An empty input will occur.',
    doubt: facts.includes('correctness') ? 'A caller may check the input first.' : null,
    severity: 'major',
    placement: 'comment',
  }));
  return {
    json: { overview: 'It changes how input is handled.', problems },
    usage: { output: REASONING_TOKENS + OVERVIEW_TOKENS + DECISION_TOKENS * problems.length },
  };
}

/** The added lines that hold a name to search for. */
function addedLinesIn(prompt: string): AddedLine[] {
  const files = prompt.matchAll(
    /^## (.+?) \((?:added|modified|renamed).*\n((?:(?:[-+ ]\d+\|.*|\.{3})\n?)+)/gm,
  );
  return [...files].flatMap(([, path = '', diff = '']) =>
    [...diff.matchAll(/^\+(\d+)\|(.*\w{4}.*)/gm)].map(([, number, code = '']) => ({
      path,
      number: Number(number),
      code,
    })),
  );
}

function lookAround({ path, code }: AddedLine): ToolCall[] {
  const [name] = code.split(/\W+/).sort((a, b) => b.length - a.length);
  return [
    { name: 'read_file', arguments: { path } },
    { name: 'search', arguments: { query: name } },
  ];
}

function findingAt({ path, number, code }: AddedLine, category: ModelCall['role']): object {
  return {
    file_path: path,
    line_start: number,
    quote: code,
    category,
    severity: 'major',
    description: 'This line gives the wrong result when its input is empty.',
    suggestion: 'Handle the empty input first.',
    confidence: 0.9,
  };
}

import { jsonrepair } from 'jsonrepair';
import type { AnswerFormat } from '../domain/agent.js';
import { describeError } from '../domain/errors.js';

export type Reading<Answer> = { answer: Answer } | { problem: string };

/** Such an answer has no thinking before it, though it may quote code that holds a `</think>`. */
const BEGINS_WITH_JSON = /^\s*(?:```\w*\s*)?(?:\{\s*"|\[\s*\{)/;

/** Finds the answer in what a model wrote: alone, in a fence, among prose, or after its thinking. */
export function readAnswer<Answer>(text: string, format: AnswerFormat<Answer>): Reading<Answer> {
  const spoken = BEGINS_WITH_JSON.test(text)
    ? text
    : text.replace(/^[^]*?<\/think(?:ing)?>|<think(?:ing)?>[^]*$/, '');
  const keys = Object.keys(format.schema.properties ?? {});
  // Only the longest counts. A shorter one may be the model musing that it could answer `[]`.
  const candidates = jsonCandidates(spoken, keys).sort((a, b) => b.length - a.length);
  const json = candidates.find((candidate) => keys.some((key) => candidate.includes(key))) ?? candidates[0];
  if (!json) return { problem: 'it holds no complete JSON' };
  try {
    return { answer: format.read(parse(json)) };
  } catch (error) {
    return { problem: describeError(error) };
  }
}

/** jsonrepair can break valid JSON, where a string holds an unclosed bracket, as quoted code often does. */
function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return JSON.parse(jsonrepair(json));
  }
}

/** The outermost balanced objects and arrays. A bracket in prose or code, as in `f([])`, opens none. */
function jsonCandidates(text: string, keys: readonly string[]): string[] {
  const opening =
    /\{\s*["']?\w+["']?\s*:|\[\s*\{|(?<=^[ \t]*(?:```\w* ?)?)\[\s*\](?=\s*(?:```)?\s*$(?![^]))/gm;
  const candidates: string[] = [];
  let readUpTo = 0;
  for (const { 0: start, index } of text.matchAll(opening)) {
    if (index < readUpTo) continue;
    const end = findClosing(text, index);
    if (end !== undefined) candidates.push(text.slice(index, (readUpTo = end)));
    // What is inside an answer that broke off must not pass for the whole of it.
    else if (start.startsWith('[') || keys.some((key) => start.includes(key))) break;
  }
  return candidates;
}

function findClosing(text: string, start: number): number | undefined {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(/"(?:[^"\\]|\\.)*"|[{}[\]]/gs)) {
    if (token === '{' || token === '[') depth += 1;
    else if ((token === '}' || token === ']') && --depth === 0) return start + index + 1;
  }
  return undefined;
}

import type { AnswerFormat } from '../domain/agent.js';
import { describeError } from '../domain/errors.js';
import { parseLooseJson } from './loose-json.js';

export type ReadAnswer<Answer> = { answer: Answer } | { problem: string };

/** Such an answer has no thinking before it, though it may quote code that holds a `</think>`. */
const BEGINS_WITH_JSON = /^\s*(?:```\w*\s*)?(?:\{\s*"|\[\s*\{)/;
/** Only by itself is `[]` an answer. In prose it may be part of a refusal. */
const EMPTY_LIST = /^\s*(?:```\w*\s*)?\[\s*\]\s*(?:```)?\s*$/;
const REFUSAL =
  /\b(?:I(?:'m| am) (?:unable|not able) to|I (?:cannot|can't|can not|won't|will not|could not|couldn't))\s+(?:\w+ )?(?:review|help|assist|comply|analy[sz]e|process|read|do)\b/i;

/** Finds the answer in what a model wrote: alone, in a fence, among prose, or after its thinking. */
export function readAnswer<Answer>(text: string, format: AnswerFormat<Answer>): ReadAnswer<Answer> {
  const reply = BEGINS_WITH_JSON.test(text)
    ? text
    : text.replace(/^[^]*?<\/think(?:ing)?>|<think(?:ing)?>[^]*$/, '');
  const keys = Object.keys(format.schema.properties ?? {});
  const { pieces, isCutOff } = EMPTY_LIST.test(reply)
    ? { pieces: ['[]'], isCutOff: false }
    : findJson(reply, keys);
  if (pieces.length === 0 || (isCutOff && format.readAll)) return { problem: 'it holds no complete JSON' };
  const prose = pieces.reduce((rest, piece) => rest.replace(piece, ''), reply);
  if (REFUSAL.test(prose.replaceAll('’', "'")) && pieces.every((piece) => piece.length < 40))
    return { problem: 'it declines to answer' };

  // Otherwise only the longest counts. A shorter one may be the model musing on what it could answer.
  const longestFirst = pieces.toSorted((a, b) => b.length - a.length);
  const main = longestFirst.find((piece) => keys.some((key) => piece.includes(key))) ?? longestFirst[0] ?? '';
  try {
    return { answer: format.readAll ? format.readAll(pieces, prose) : format.read(parseLooseJson(main)) };
  } catch (error) {
    return { problem: describeError(error) };
  }
}

/** The outermost balanced objects and arrays. A bracket in prose or code, as in `f([])`, opens none. */
function findJson(text: string, keys: readonly string[]): { pieces: string[]; isCutOff: boolean } {
  const pieces: string[] = [];
  let readUpTo = 0;
  for (const { 0: start, index } of text.matchAll(/\{\s*["']?\w+["']?\s*:|\[\s*\{/g)) {
    if (index < readUpTo) continue;
    const end = findClosing(text, index);
    if (end !== undefined) pieces.push(text.slice(index, (readUpTo = end)));
    // What is inside an answer that broke off must not pass for the whole of it.
    else if (/^\[|"/.test(start) || keys.some((key) => start.includes(key)))
      return { pieces, isCutOff: true };
  }
  return { pieces, isCutOff: false };
}

function findClosing(text: string, start: number): number | undefined {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(/"(?:[^"\\]|\\.)*"|[{}[\]]/gs)) {
    if (token === '{' || token === '[') depth += 1;
    else if ((token === '}' || token === ']') && --depth === 0) return start + index + 1;
  }
  return undefined;
}

import { getArguments, getCallee, type Code, enclosing, toDottedPath, getReceiver } from '../code/code.js';
import type { Program } from '../code/program.js';
import { PATH_BUILDERS, REPLACED, SANITISERS, SHAPES } from '../tables/protections.js';
import { PLAIN_CALLS } from '../tables/sources.js';
import { byContent, byName, type Protection } from './protection-strength.js';

/** A smaller bound on a length is about the data's format, not its size. */
const LEAST_LIMIT = 50;

export function isLimit(code: Code, program: Program): boolean {
  return /max|limit/i.test(toDottedPath(code)) || Number(program.resolveValue(code).name) >= LEAST_LIMIT;
}

/** What a call does to make its result safe. */
export function findSanitisers(call: Code, program: Program): Protection[] {
  if (/^(?:replace(?:All)?|sub)$/.test(getCallee(call)) || isSplitToJoin(call))
    return findReplacements(call, program);
  const [first, second] = getArguments(call);
  if (
    /^(?:slice|substr(?:ing)?)$/.test(getCallee(call)) &&
    first?.name === '0' &&
    second &&
    isLimit(second, program)
  )
    return [{ ...SHAPES.length, kind: 'replacement', key: 'length', site: call, code: second }];
  if (
    first?.name === '/' &&
    second &&
    PATH_BUILDERS.test(program.qualified(call.parts[0])) &&
    getCallee(call) === 'join' &&
    program.language === 'javascript'
  )
    return [{ ...SHAPES.rooted, kind: 'sanitiser', key: 'rooted', site: call, code: call }];
  // In `list.map(escape)`, the function that matters is the argument.
  const callee = getCallee(call) === 'map' && first?.kind !== 'function' ? first : call.parts[0];
  return byName(SANITISERS, program.qualified(callee)).map((found) => ({
    ...found,
    kind: 'sanitiser',
    site: call,
    code: call,
  }));
}

/** A call of something that neither this file nor the language defines may be a protection of any kind. */
export function unknownIn(call: Code, program: Program): Protection[] {
  const path = program.qualified(call.parts[0]);
  if (PLAIN_CALLS.test(path) || program.resolveTargets(call).length > 0 || getArguments(call).length === 0)
    return [];
  return [{ ...SHAPES.unknown, kind: 'sanitiser', key: `${getCallee(call)}?`, site: call, code: call }];
}

/** `text.split(a).join(b)` replaces every `a`. */
function isSplitToJoin(call: Code): boolean {
  return getCallee(call) === 'split' && call.parent?.name === 'join';
}

function findReplacements(call: Code, program: Program): Protection[] {
  const [first, substitute] = getArguments(call);
  // A replacement that writes tags rewrites markup, and does not remove it.
  if (substitute?.kind === 'string' && substitute.name.includes('<')) return [];
  const pattern = first && program.resolveValue(first);
  if (!getReceiver(call) || (pattern?.kind !== 'regex' && pattern?.kind !== 'string')) return [];
  const replacesAll =
    program.language === 'python' ||
    getCallee(call) !== 'replace' ||
    (enclosing(call, 'loop', 'function')?.kind === 'loop' &&
      pattern.kind === 'string' &&
      pattern.name.length > 1) ||
    (pattern.kind === 'regex' && /^\/\^|\/[a-z]*g[a-z]*$/.test(pattern.name));
  if (!replacesAll) return [];
  return byContent(REPLACED, pattern).map((found) => ({
    ...found,
    kind: 'replacement',
    site: call,
    code: pattern,
  }));
}

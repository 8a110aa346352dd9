import {
  getArguments,
  getCallee,
  type Code,
  enclosing,
  isReference,
  toDottedPath,
  getReceiver,
  within,
} from '../code/code.js';
import type { Program } from '../code/program.js';
import { CHECKS, PATH_BUILDERS, REFUSED, SHAPES } from '../tables/protections.js';
import { LOOKUPS } from '../tables/sources.js';
import { byContent, byName, type Protection } from './protection-strength.js';
import { isLimit, unknownIn } from './sanitisers.js';

/** How many variables and functions lie between a condition and what it is taken to check. */
const MAX_HOPS = 3;

export interface Checks {
  /** The values that are judged. */
  subjects: Code[];
  protections: Protection[];
}

/** What a condition checks, through the variables that it reads and the local functions that it calls. */
export function checksIn(site: Code, program: Program): Checks {
  const checks: Checks = { subjects: [], protections: [] };
  const scope = enclosing(site, 'function');
  const hops = new Map([[site, 0]]);
  for (const [root, hop] of hops) {
    // To judge what was read from a file or a store is not to judge its name.
    const isLookedUp = (code: Code): boolean =>
      hop > 0 && code.kind === 'call' && LOOKUPS.test(getCallee(code));
    for (const code of isLookedUp(root) ? [] : within(root, (part) => !isLookedUp(part))) {
      if (
        isReference(code) &&
        toDottedPath(code) !== 'this' &&
        enclosing(root, 'function') === scope &&
        root.kind !== 'function'
      ) {
        checks.subjects.push(code);
      }
      checks.protections.push(
        ...findSafeguards(code, program).map((found) => ({ ...found, kind: 'check' as const, site, code })),
      );
      if (hop < MAX_HOPS)
        for (const next of behind(code, program)) if (!hops.has(next)) hops.set(next, hop + 1);
    }
  }
  return checks;
}

/** What `list.filter(test)` checks of the elements that it keeps. */
export function findFilter(call: Code, program: Program): Protection[] {
  const [test] =
    getCallee(call) === 'filter'
      ? getArguments(call).flatMap((value) => program.resolveFunctions(value))
      : [];
  return test ? checksIn(test, program).protections.map((one) => ({ ...one, site: call })) : [];
}

function behind(code: Code, program: Program): Code[] {
  if (code.kind === 'call') {
    const callbacks = getArguments(code).filter((value) => value.kind === 'name');
    return [
      ...program.resolveTargets(code),
      ...callbacks.flatMap((name) => program.resolveFunctions(name)),
    ].filter(isSmall);
  }
  if (!isReference(code)) return [];
  const values = program.variables.reaching(code).map(({ value }) => value);
  return values.filter((value) => value.kind !== 'function' && value.kind !== 'object' && isSmall(value));
}

/** Something long has more to do than to check a value, and what it mentions is a coincidence. */
function isSmall({ start, end }: Code): boolean {
  return end - start < 1500;
}

function findSafeguards(code: Code, program: Program): Pick<Protection, 'key' | 'faults' | 'strength'>[] {
  const shape = classifyShape(code, program);
  if (shape) return [{ ...SHAPES[shape], key: shape }];
  if (code.kind === 'string' || code.kind === 'regex') return byContent(REFUSED, code);
  if (code.kind === 'member' && isReference(code)) {
    const object = code.parent?.kind === 'operation' ? code.parts[0]?.name : '';
    return byName(CHECKS, `${object}.${code.name}`).filter(({ faults }) => faults);
  }
  if (code.kind !== 'call') return [];
  // Looking for a fixed text protects only if `REFUSED` lists that text.
  if (code.parts[0]?.kind === 'member' && getArguments(code).every(({ kind }) => kind === 'string')) {
    if (getArguments(code).length > 0) return [];
  }
  const named = byName(CHECKS, program.qualified(code.parts[0]));
  return named.length > 0 ? named : unknownIn(code, program);
}

function classifyShape(code: Code, program: Program): keyof typeof SHAPES | undefined {
  const [left, right] = code.parts;
  if (code.kind === 'call' && right && program.resolveValue(right).kind !== 'string') {
    const isAtStart =
      getCallee(code) === 'indexOf' &&
      /^[!=]==?$/.test(code.parent?.name ?? '') &&
      code.parent?.parts[1]?.name === '0';
    const isCut =
      /^(?:slice|substr(?:ing)?)$/.test(getCallee(code)) &&
      right.name === '0' &&
      code.parts[2]?.name === 'length';
    if (isAtStart || isCut || /^starts[wW]ith$/.test(getCallee(code)))
      return isBuiltPath(getReceiver(code), program) ? 'containment' : 'prefix';
  }
  if (
    code.kind === 'call' &&
    /^(?:includes|indexOf)$/.test(getCallee(code)) &&
    isListOfTexts(getReceiver(code), program)
  )
    return 'list';
  if (code.kind === 'index' && left && program.resolveValue(left).kind === 'object') return 'membership';
  if (code.kind !== 'operation' || !left || !right) return undefined;
  if (code.name.endsWith('in') && program.language === 'python' && left.kind !== 'string')
    return 'membership';
  if (left.name === 'typeof' && (right.name === 'number' || right.name === 'string')) return right.name;
  return /^[<>]=?$/.test(code.name) &&
    /\.length$|^len\(\)$/.test(toDottedPath(left)) &&
    isLimit(right, program)
    ? 'length'
    : undefined;
}

function isListOfTexts(code: Code | undefined, program: Program): boolean {
  const { kind, name, parts = [] } = code ? program.resolveValue(code) : {};
  return (
    kind === 'group' && name === 'array' && parts.length > 1 && parts.every((part) => part.kind === 'string')
  );
}

function isBuiltPath(code: Code | undefined, program: Program): boolean {
  const values = code ? [code, ...program.variables.reaching(code).map(({ value }) => value)] : [];
  return values.some(({ kind, parts }) => kind === 'call' && PATH_BUILDERS.test(program.qualified(parts[0])));
}

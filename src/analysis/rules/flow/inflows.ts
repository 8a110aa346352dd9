import {
  getArguments,
  getCallee,
  type Code,
  contains,
  enclosing,
  getParameters,
  toDottedPath,
  getReceiver,
  findRoot,
  runBy,
} from '../code/code.js';
import type { Program } from '../code/program.js';
import {
  CARRIERS,
  EXPOSURE,
  type Exposure,
  HARMLESS_CALLS,
  HARMLESS_MEMBERS,
  ITERATORS,
  JOINERS,
  LOOKUPS,
} from '../tables/sources.js';
import { findFilter } from './checks.js';
import { parameterExposure, sourceExposure } from './exposure.js';
import type { Protection } from './protection-strength.js';
import { findSanitisers, unknownIn } from './sanitisers.js';

const MAX_CALL_DEPTH = 4;
const ANY_FIELD = '*';

/** A value on its way to a sink. */
export interface Value {
  code: Code;
  /** The local calls whose results it is being traced into, the innermost last. */
  calls: readonly Code[];
  /** The part of it that matters, if it is an object. */
  field?: string;
}

/** Where a value comes from: other code, or the outside if `exposure` is set. */
export interface Inflow extends Partial<Value> {
  code: Code;
  exposure?: Exposure;
  protections?: Protection[];
  /** It becomes part of a longer text. */
  joins?: boolean;
}

export function findInflows(value: Value, program: Program): Inflow[] {
  const { code, field } = value;
  switch (code.kind) {
    case 'name':
    case 'member':
    case 'index':
      return ofReference(value, program);
    case 'call':
      return ofCall(value, program);
    case 'argument':
      return ofArgument(value, program);
    case 'text':
      return code.parts.map((part) => ({ code: part, joins: true, field: undefined }));
    case 'object':
      return code.parts
        .filter((part) => holds(part, field))
        .map((part) => ({ code: part, field: part.kind === 'pair' ? ANY_FIELD : field }));
    case 'branch':
    case 'assign':
      return code.parts.slice(1).map((part) => ({ code: part }));
    case 'group':
    case 'pair':
    case 'declare':
      return code.parts.map((part) => ({ code: part }));
    default:
      return [];
  }
}

function holds(part: Code, field: string | undefined): boolean {
  if (part.parent?.name === 'tagged') return false;
  return (
    part.kind !== 'pair' || field === ANY_FIELD || (field ? part.name === field : CARRIERS.test(part.name))
  );
}

function ofReference({ code, field }: Value, program: Program): Inflow[] {
  if (code.kind === 'member' && HARMLESS_MEMBERS.test(code.name)) return [];
  const definitions = program.variables.reaching(code);
  const isOverwritten =
    definitions.length > 0 &&
    definitions.every(({ at }) => at.kind === 'assign' && at.parts[0]?.kind === 'member');
  const exposure = isOverwritten ? undefined : sourceExposure(code, program);
  if (exposure !== undefined) return [{ code, exposure }];

  const [path, root] = [toDottedPath(code), findRoot(code)];
  const fieldAfter = (outer: string): string =>
    /^\.([^.[]+)/.exec(path.slice(outer.length))?.[1] ?? ANY_FIELD;
  if (root.kind !== 'name') return [{ code: root, field: fieldAfter(toDottedPath(root)) }];
  if (definitions.length === 0) return [{ code, exposure: EXPOSURE.unknown }];
  return definitions.flatMap(({ path: written, value }) => {
    if (written.length < path.length) return { code: value, field: fieldAfter(written) };
    // Only a part of the variable was written, and perhaps not the part that matters.
    const part = /^\.([^.[]+)/.exec(written.slice(path.length))?.[1];
    if (!part) return { code: value };
    return field === ANY_FIELD || (field ? part === field : CARRIERS.test(part))
      ? { code: value, field: ANY_FIELD }
      : [];
  });
}

function ofCall({ code: call, calls }: Value, program: Program): Inflow[] {
  const path = program.qualified(call.parts[0]);
  const exposure = sourceExposure(call, program);
  if (exposure !== undefined) return [{ code: call, exposure }];
  if (HARMLESS_CALLS.test(path) || getCallee(call) === 'require') return [];

  const protections = findSanitisers(call, program);
  const targets =
    calls.length < MAX_CALL_DEPTH && !calls.includes(call) && call.name !== 'new'
      ? program.resolveTargets(call)
      : [];
  if (targets.length > 0) {
    return targets.flatMap(listReturned).map((code) => ({ code, protections, calls: [...calls, call] }));
  }

  const [receiver, values] = [getReceiver(call), getArguments(call)];
  const [callback] = values.flatMap((value) => program.resolveFunctions(value));
  if (callback && /^(?:map|flatMap|then)$/.test(getCallee(call))) {
    return listReturned(callback).map((code) => ({
      code,
      protections,
      calls: [...calls, call].slice(-MAX_CALL_DEPTH),
    }));
  }
  protections.push(...findFilter(call, program));
  const fromReceiver = receiver && !program.isModule(receiver) ? [receiver] : [];
  if (LOOKUPS.test(path) && protections.length === 0) {
    return [{ code: call, exposure: EXPOSURE.unknown }, ...fromReceiver.map((code) => ({ code }))];
  }
  const joins = JOINERS.test(path) || undefined;
  const throughArguments = protections.length > 0 ? protections : unknownIn(call, program);
  return [
    ...fromReceiver.map((code) => ({ code, protections, joins })),
    ...values
      .flatMap((value) => (value.kind === 'function' ? listReturned(value) : value))
      .map((code) => ({ code, protections: throughArguments, joins, field: ANY_FIELD })),
  ];
}

function listReturned(fn: Code): Code[] {
  return runBy(fn).flatMap(({ kind, name, parts }) => (kind === 'exit' && name === 'return' ? parts : []));
}

function ofArgument({ code, calls }: Value, program: Program): Inflow[] {
  const [parameter, fn] = [enclosing(code, 'parameter'), enclosing(code, 'function')];
  if (!parameter || !fn) return [];
  const entered = calls.at(-1);
  if (entered && runs(entered, fn, program)) {
    return passedBy(entered, parameter, program).map((value) => ({ code: value, calls: calls.slice(0, -1) }));
  }
  const { parent: host } = fn;
  if (host?.kind === 'call') {
    const passed = passedBy(host, parameter, program).map((value) => ({ code: value }));
    return passed.length > 0
      ? passed
      : [{ code, exposure: sourceExposure(host, program) ?? EXPOSURE.unknown }];
  }
  const callers = program.findCallers(fn);
  const exposure =
    parameterExposure(parameter, fn, program) ??
    (callers.some((call) => !contains(fn, call)) ? undefined : EXPOSURE.unknown);
  return [
    ...(exposure === undefined ? [] : [{ code, exposure }]),
    ...callers
      .flatMap((call) => passedBy(call, parameter, program))
      .map((value) => ({ code: value, calls: [] })),
  ];
}

function runs(call: Code, fn: Code, program: Program): boolean {
  return call.parts.some((part) => program.resolveFunctions(part).includes(fn));
}

/** What a call gives a parameter, of the function that it calls or of its callback. */
function passedBy(call: Code, parameter: Code, program: Program): Code[] {
  const [fn, values] = [parameter.parent, getArguments(call)];
  if (!fn) return [];
  const position = getParameters(fn).indexOf(parameter);
  if (!program.resolveTargets(call).includes(fn)) {
    if (!ITERATORS.test(getCallee(call))) return [];
    const [first] = values;
    // `each(list, callback)` and `list.each(callback)`
    const list =
      first && getCallee(call) !== 'replace' && program.resolveFunctions(first).length === 0
        ? first
        : getReceiver(call);
    return list ? [list] : [];
  }
  const named = values.filter(({ kind, name }) => kind === 'pair' && name === parameter.parts[0]?.name);
  const positional = values.filter(({ kind }) => kind !== 'pair');
  return [...named, ...positional.slice(position, parameter.name === 'rest' ? undefined : position + 1)];
}

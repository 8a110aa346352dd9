import {
  getArguments,
  getCallee,
  type Code,
  contains,
  enclosing,
  toDottedPath,
  findRoot,
  runBy,
  within,
} from '../code/code.js';
import type { Program } from '../code/program.js';
import { findApplications, patternsIn } from '../regex/patterns.js';
import type { Fault } from '../tables/faults.js';
import { SHAPES } from '../tables/protections.js';
import { INERT_TYPES, SAFE_TWINS, type Sink, SINKS } from '../tables/sinks.js';
import type { Protection } from './protection-strength.js';

/** A sink in the code. */
export interface Use {
  fault: Fault;
  from: Sink['from'];
  twins?: RegExp;
  code: Code;
  values: Code[];
  /** What protects it whatever its values are. */
  protections?: Protection[];
  /** The regular expression that it runs, if that is what makes it a sink. */
  pattern?: Code;
  /** It writes to an object that is seen to be made with a prototype. */
  hasPrototype?: boolean;
}

const ORDINARY_OBJECT = /(?:^|[|?:] )(?:\{(?![^]*__proto__)|\[|new (?:Object|Array)\b)/;
const ROWS = Object.entries(SINKS).flatMap(([fault, sinks]) =>
  sinks.map((sink) => ({ ...sink, fault: fault as Fault })),
);

/** Where a pattern that repeats is run on a text, whose length then decides how long it takes. */
export function matchesIn(program: Program): Use[] {
  return patternsIn(program)
    .filter(({ source }) => /[*+][^]/.test(source))
    .flatMap((pattern) =>
      findApplications(pattern, program).map(({ call, subject }): Use => ({
        fault: 'redos',
        from: 'none',
        code: call,
        values: [subject],
        pattern: pattern.code,
      })),
    );
}

export function usesIn(program: Program): Use[] {
  const rows = ROWS.filter(({ language = program.language }) => language === program.language);
  return (['call', 'assign', 'pair', 'text'] as const).flatMap((kind) =>
    program.all(kind).flatMap((code): Use[] => {
      const path = describeCode(code, program);
      const sink = rows.find(
        (row) => row[kind]?.test(path) && (row.when?.test(program.readText(code)) ?? true),
      );
      // A function of the file's own is traced into, whatever it is called.
      if (!sink || (kind === 'call' && program.resolveTargets(code).length > 0)) return [];
      if (sink.fault === 'prototype-pollution') return [propertyWrite(code, program)];
      const { fault, from, twins = from === 'none' ? undefined : SAFE_TWINS[fault] } = sink;
      const protections =
        fault === 'xss' && /(?:^|\.)(?:send|end|write)$/.test(path) ? findInertType(code) : [];
      return [{ fault, from, twins, code, values: listValues(code, sink), protections }];
    }),
  );
}

/** The type that the statements before a response give it, if that is not HTML. */
function findInertType(response: Code): Protection[] {
  return runBy(enclosing(response, 'block') ?? response)
    .filter(({ kind, name, start }) => kind === 'string' && start < response.end && INERT_TYPES.test(name))
    .map((code) => ({
      ...SHAPES.plainText,
      kind: 'sanitiser',
      key: 'plainText',
      site: enclosing(code, 'call') ?? code,
      code,
    }));
}

function describeCode(code: Code, program: Program): string {
  if (code.kind === 'call') return calledName(code.parts[0], program);
  if (code.kind === 'assign') return code.parts[0]?.kind === 'name' ? '' : toDottedPath(code.parts[0]);
  return code.kind === 'pair'
    ? code.name
    : code.parts.map(({ kind, name }) => (kind === 'string' ? name : 'x')).join('');
}

/** A module of the project's own is known only by what the file calls it, as in `db.query`. */
function calledName(callee: Code | undefined, program: Program): string {
  const qualified = program.qualified(callee);
  return callee?.kind === 'member' && /^(?:\.{1,2}|[@~])\//.test(qualified)
    ? toDottedPath(callee)
    : qualified;
}

function listValues(code: Code, { argument = 0 }: Sink): Code[] {
  if (code.kind !== 'call') return code.kind === 'text' ? [code] : code.parts.slice(-1);
  return argument === 'all' ? getArguments(code) : getArguments(code).slice(argument, argument + 1);
}

/** One key cannot reach past an object's own prototype link. Harm takes two, or a walk down the object. */
function propertyWrite(code: Code, program: Program): Use {
  const [target = code] = code.parts;
  const keys = within(target).flatMap((part) =>
    part.kind === 'index' && findRoot(part) === findRoot(target) ? part.parts.slice(1) : [],
  );
  const objects = program.variables
    .reaching(findRoot(target))
    .filter(({ replaces }) => replaces)
    .map(({ value }) => value);
  const isDictionary = (value: Code): boolean => /^Object\.create\(null\)$/.test(program.readText(value));
  const from = walksDown(target, program) ? 'caller' : keys.length > 1 ? 'remote' : 'none';
  return {
    fault: 'prototype-pollution',
    from,
    twins: from === 'none' ? undefined : SAFE_TWINS['prototype-pollution'],
    code,
    values: keys,
    hasPrototype: objects.some((value) => ORDINARY_OBJECT.test(program.readText(value))),
    protections: objects
      .filter(isDictionary)
      .map((site) => ({ ...SHAPES.dictionary, kind: 'sanitiser', key: 'dictionary', site, code: site })),
  };
}

/** `object = object[key]`, a `reduce` over keys, or a function that calls itself with `object[key]`. */
function walksDown(target: Code, program: Program): boolean {
  const variable = program.variables.of(target);
  const readsElement = (value: Code): boolean =>
    within(program.resolveValue(value)).some(
      (part) => part.kind === 'index' && program.variables.of(part) === variable,
    );
  if (variable?.definitions.some(({ path, value }) => path === findRoot(target).name && readsElement(value)))
    return true;
  for (let fn = enclosing(target, 'function'); fn; fn = enclosing(fn, 'function')) {
    const scope = fn;
    if (fn.parent?.kind === 'call' && getCallee(fn.parent) === 'reduce') {
      if (within(fn).some(({ kind, parts: [value] }) => kind === 'exit' && value && readsElement(value)))
        return true;
    }
    if (
      program.findCallers(fn).some((call) => contains(scope, call) && getArguments(call).some(readsElement))
    )
      return true;
  }
  return false;
}

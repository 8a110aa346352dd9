import { groupBy } from '../../../domain/collections.js';
import {
  getCallee,
  type Code,
  contains,
  enclosing,
  getLabel,
  toDottedPath,
  runBy,
  within,
} from '../code/code.js';
import type { Program } from '../code/program.js';
import { overlaps } from '../code/variables.js';
import { memo } from '../memo.js';
import { ASSERTIONS } from '../tables/protections.js';
import { type Checks, checksIn } from './checks.js';
import type { Protection } from './protection-strength.js';

/** A condition, or a call that stands for one. Which way it decides is not examined. */
export interface Guard extends Checks {
  code: Code;
  /** It leaves or repairs the value when the check fails, and so also guards what follows it. */
  stops: boolean;
}

/** The guards of a file, found one function at a time. */
export class Guards {
  /** The guards that a function, or the top of the file, runs itself. */
  readonly of = memo((scope: Code): Guard[] => runBy(scope).flatMap((code) => this.guardAt(code) ?? []));

  private readonly byVariable = memo((scope: Code) =>
    groupBy(
      this.of(scope).flatMap((guard) => guard.subjects.map((subject) => ({ guard, subject }))),
      ({ subject }) => this.program.variables.of(subject),
    ),
  );

  /** The guards around a value that judge it, wherever they stand. */
  private readonly judging = memo((value: Code): Guard[] => {
    const [variable, path] = [this.program.variables.of(value), toDottedPath(value)];
    const guards = new Set<Guard>();
    for (let scope: Code | undefined = variable && value; scope;) {
      scope = enclosing(scope, 'function');
      for (const { guard, subject } of this.byVariable(scope ?? this.program.root).get(variable) ?? [])
        if (overlaps(toDottedPath(subject), path)) guards.add(guard);
    }
    return [...guards];
  });

  constructor(private readonly program: Program) {}

  /** What checks `value` before any of `places` is reached. */
  on(value: Code, places: readonly Code[]): Protection[] {
    return this.judging(value)
      .filter((guard) => governsAny(guard, places))
      .flatMap(({ protections }) => protections);
  }

  private guardAt(code: Code): Guard | undefined {
    const test =
      code.kind === 'branch' ? code.parts[0] : code.kind === 'call' && this.isCheck(code) ? code : undefined;
    const checks = test && checksIn(test, this.program);
    if (!checks?.protections.length) return undefined;
    return { ...checks, code, stops: test === code || this.stops(code, checks.subjects) };
  }

  private stops({ parts: [, ...arms] }: Code, subjects: readonly Code[]): boolean {
    const paths = subjects.map(toDottedPath);
    return arms.flatMap(runBy).some((code) => {
      if (code.kind === 'assign') return paths.includes(toDottedPath(code.parts[0]));
      if (code.kind === 'declare') return this.program.language === 'python' && paths.includes(code.name);
      return code.kind === 'exit' || (code.kind === 'call' && /^(?:abort|exit|throw)$/.test(getCallee(code)));
    });
  }

  /** An assertion, or a local function or a loop's callback that refuses some of its arguments. */
  private isCheck(call: Code): boolean {
    if (ASSERTIONS.test(getCallee(call))) return true;
    const callbacks = /^(?:forEach|each)$/.test(getCallee(call))
      ? call.parts.filter(({ kind }) => kind === 'function')
      : [];
    return [...this.program.resolveTargets(call), ...callbacks].some((fn) => {
      if (contains(fn, call) || fn.end - fn.start > 500) return false;
      return (
        /safe/i.test(getLabel(fn)) || within(fn).some(({ kind, name }) => kind === 'exit' && name === 'throw')
      );
    });
  }
}

function governsAny({ code, stops }: Guard, places: readonly Code[]): boolean {
  const arms = code.kind === 'branch' ? code.parts.slice(1) : [];
  const scope = enclosing(code, 'function');
  return places.some(
    (place) =>
      arms.some((arm) => contains(arm, place)) ||
      (stops && code.end <= place.start && (!scope || contains(scope, place))),
  );
}

import { type Code, isReference } from '../code/code.js';
import type { Program } from '../code/program.js';
import type { Fault } from '../tables/faults.js';
import type { Exposure } from '../tables/sources.js';
import { MAX_STEPS } from './budget.js';
import { Guards } from './guards.js';
import { findInflows, type Value } from './inflows.js';
import { isAgainst, type Protection } from './protection-strength.js';

/** A way for data to reach a sink. */
export interface Flow {
  exposure: Exposure;
  /** From where the data enters to the sink's value. */
  trail: Code[];
  protections: readonly Protection[];
  joined: boolean;
}

type Step = Value & Omit<Flow, 'exposure'>;

/** Follows values backwards through one version of a file. */
export class Tracer {
  readonly guards: Guards;

  constructor(readonly program: Program) {
    this.guards = new Guards(program);
  }

  /** Every flow into `values` that does not start at a constant, with what protects it against `fault`. */
  flowsInto(
    values: readonly Code[],
    fault: Fault,
    given: readonly Protection[] = [],
    maxSteps = MAX_STEPS,
  ): Flow[] {
    const flows: Flow[] = [];
    const seen = new Set<string>();
    const steps = values.map((code): Step => ({
      code,
      calls: [],
      trail: [code],
      protections: given,
      joined: false,
    }));
    for (const step of steps) {
      const guards = isReference(step.code) ? this.guards.on(step.code, step.trail) : [];
      const checked = withOthers(step.protections, guards, fault);
      for (const { exposure, protections = [], joins, ...value } of findInflows(step, this.program)) {
        if (step.code.kind === 'text' && isPastHost(value.code, fault, this.program)) continue;
        const next = {
          ...step,
          ...value,
          protections: withOthers(checked, protections, fault),
          joined: joins ?? step.joined,
        };
        if (exposure !== undefined) flows.push({ ...next, exposure });
        else if (steps.length < maxSteps && seen.size < seen.add(toStateKey(next)).size) {
          steps.push({ ...next, trail: [value.code, ...step.trail] });
        }
      }
    }
    return flows;
  }
}

/** Each kind of protection counts once, however often a value passes it. */
function withOthers(
  known: readonly Protection[],
  others: readonly Protection[],
  fault: Fault,
): readonly Protection[] {
  if (others.length === 0) return known;
  const keys = new Set(known.map(({ key }) => key));
  return [...known, ...others.filter((one) => isAgainst(one, fault) && keys.size < keys.add(one.key).size)];
}

function toStateKey({ code, calls, field, joined, protections }: Step): string {
  const keys = protections
    .filter(({ kind, strength }) => kind !== 'check' || strength !== 'unknown')
    .map(({ key }) => key)
    .sort();
  return [code.kind, code.name, code.start, code.end, calls.at(-1)?.end, field, joined, ...keys].join();
}

/** In an address, what follows `https://host/` or `/path` cannot choose the host. */
function isPastHost(part: Code, fault: Fault, program: Program): boolean {
  if (fault !== 'ssrf' && fault !== 'open-redirect') return false;
  const parts = part.parent?.parts ?? [];
  const before = parts.slice(0, parts.indexOf(part)).map((earlier) => program.resolveValue(earlier));
  const prefix = before.map(({ kind, name }) => (kind === 'string' ? name : 'x')).join('');
  return /[?#]|[^/:]\/|^\/[^/]/.test(prefix);
}

import {
  getArguments,
  getCallee,
  type Code,
  contains,
  enclosing,
  toDottedPath,
  getReceiver,
  findRoot,
} from './code.js';

import { memo } from '../memo.js';

export interface Variable {
  readonly definitions: Definition[];
  readonly mentions: Code[];
}

export interface Definition {
  at: Code;
  /** What is written: the variable, or a part of it such as `options.name`. */
  path: string;
  value: Code;
  /** It replaces the old value, where `list.push(a)` and `map[a] = b` add to it. */
  replaces: boolean;
}

const ADDS_TO_RECEIVER = /^(?:push|unshift|append|extend|insert|add|update)$/;

/** The variables of a file. A scope is a function: a block's own variable is told apart by what reaches a use. */
export class Variables {
  private readonly scopes = new Map<Code | undefined, Map<string, Variable>>();
  private readonly resolved = new Map<Code, Variable>();

  constructor(all: readonly Code[]) {
    for (const code of all) if (code.kind === 'declare') this.declare(enclosing(code, 'function'), code.name);
    for (const code of all) this.record(code);
  }

  /** The variable at the root of a name, a member or an element. */
  of(code: Code): Variable | undefined {
    return this.resolved.get(findRoot(code));
  }

  /** The definitions whose value a use may see. */
  readonly reaching = memo((use: Code): Definition[] => {
    const path = toDottedPath(use);
    const related = this.of(use)?.definitions.filter((definition) => overlaps(definition.path, path)) ?? [];
    const scope = enclosing(use, 'function');
    const last = related.findLast(
      (definition) =>
        definition.replaces && isPrefix(definition.path, path) && alwaysPrecedes(definition, use),
    );
    return related.filter((definition) => {
      const { at } = definition;
      if (last && at.end < last.at.end) return false;
      if (enclosing(at, 'function') !== scope) {
        const isInEarlierCallback = (!scope || contains(scope, at)) && at.end <= use.start;
        return isInEarlierCallback || !last || enclosing(last.at, 'function') !== scope;
      }
      const loop = enclosing(at, 'loop');
      return (
        !last ||
        precedes(definition, use) ||
        (loop !== undefined && contains(loop, use) && !contains(loop, last.at))
      );
    });
  });

  private record(code: Code): void {
    const [first, second] = code.parts;
    if (code.kind === 'name') this.resolve(code).mentions.push(code);
    if (code.kind === 'declare' && first) {
      this.resolve(code).definitions.push({ at: code, path: code.name, value: first, replaces: true });
    }
    if (code.kind === 'assign' && first && second) this.define(code, first, second, first.kind !== 'index');
    const receiver = code.kind === 'call' && ADDS_TO_RECEIVER.test(getCallee(code)) && getReceiver(code);
    if (receiver) for (const value of getArguments(code)) this.define(code, receiver, value, false);
  }

  private define(at: Code, target: Code, value: Code, replaces: boolean): void {
    const root = findRoot(target);
    if (root.kind === 'name')
      this.resolve(root).definitions.push({ at, path: toDottedPath(target), value, replaces });
  }

  private resolve(code: Code): Variable {
    let scope = enclosing(code, 'function');
    while (scope && !this.scopes.get(scope)?.has(code.name)) scope = enclosing(scope, 'function');
    const variable = this.declare(scope, code.name);
    this.resolved.set(code, variable);
    return variable;
  }

  private declare(scope: Code | undefined, name: string): Variable {
    const variables = this.scopes.get(scope) ?? new Map<string, Variable>();
    const variable = variables.get(name) ?? { definitions: [], mentions: [] };
    this.scopes.set(scope, variables.set(name, variable));
    return variable;
  }
}

/** One path is the other, or a part of it. */
export function overlaps(a: string, b: string): boolean {
  return isPrefix(a, b) || isPrefix(b, a);
}

function isPrefix(outer: string, inner: string): boolean {
  return inner.startsWith(outer) && '.['.includes(inner.charAt(outer.length));
}

function precedes({ at, value }: Definition, use: Code): boolean {
  return at.end <= use.start || (use.name.startsWith('#') && !contains(value, use));
}

function alwaysPrecedes(definition: Definition, use: Code): boolean {
  const region = enclosing(definition.at, 'block', 'branch', 'loop', 'function');
  return (
    region !== undefined && region.kind !== 'branch' && contains(region, use) && precedes(definition, use)
  );
}

import { groupBy } from '../../../domain/collections.js';
import { findLineStarts } from '../../../domain/text.js';
import { memo } from '../memo.js';
import {
  getArguments,
  getCallee,
  type Code,
  type Kind,
  getLabel,
  toDottedPath,
  getReceiver,
  findRoot,
  within,
} from './code.js';
import { type Variable, Variables } from './variables.js';

export type Language = 'javascript' | 'python';

/** Lines of a file, counted from 1. */
export interface Lines {
  first: number;
  last: number;
}

const MAX_ALIASES = 6;

/** One version of a file, with its names and calls resolved. */
export class Program {
  readonly variables: Variables;
  private readonly byKind: Map<Kind, Code[]>;
  private readonly methods: Map<string, Code[]>;
  private readonly callers = new Map<Code, Code[]>();
  private readonly lineStarts: number[];
  private readonly functionsIn = memo((variable: Variable | undefined) =>
    groupBy(variable?.definitions.filter(({ value }) => value.kind === 'function') ?? [], ({ path }) => path),
  );

  constructor(
    readonly root: Code,
    readonly text: string,
    readonly language: Language,
  ) {
    const all = within(root);
    this.variables = new Variables(all);
    this.byKind = groupBy(all, (code) => code.kind);
    this.methods = groupBy(
      this.all('function').filter((fn) => fn.parent?.kind !== 'declare'),
      getLabel,
    );
    this.lineStarts = findLineStarts(text);
    for (const call of this.all('call')) {
      for (const fn of this.resolveTargets(call))
        this.callers.set(fn, this.findCallers(fn)).get(fn)?.push(call);
    }
  }

  all(...kinds: Kind[]): Code[] {
    return ([] as Code[]).concat(...kinds.map((kind) => this.byKind.get(kind) ?? []));
  }

  readText({ start, end }: Code): string {
    return this.text.slice(start, end);
  }

  describeLines({ start, end }: Pick<Code, 'start' | 'end'>): Lines {
    return { first: this.lineAt(start), last: this.lineAt(Math.max(start, end - 1)) };
  }

  /** The functions of this file that a call may run. */
  resolveTargets({ parts: [callee] }: Code): Code[] {
    return callee ? this.resolveFunctions(callee) : [];
  }

  resolveFunctions(code: Code): Code[] {
    if (code.kind === 'function') return [code];
    if (code.kind !== 'name' && code.kind !== 'member') return [];
    const path = toDottedPath(code);
    if (/^(?:this|self|that|_this)\.[\w$#]+$/.test(path)) return this.methods.get(code.name) ?? [];
    return (
      this.functionsIn(this.variables.of(code))
        .get(path)
        ?.map(({ value }) => value) ?? []
    );
  }

  findCallers(fn: Code): Code[] {
    return this.callers.get(fn) ?? [];
  }

  /** What a name stands for, if it is given only one value; otherwise the code itself. */
  resolveValue(code: Code): Code {
    const [only, another] = (code.kind === 'name' && this.variables.of(code)?.definitions) || [];
    return only?.replaces && !another && only.value.kind !== 'argument' ? only.value : code;
  }

  /** A path with imports and aliases undone: `child_process.exec`, whatever the file calls it. */
  qualified(code: Code | undefined, aliases = 0): string {
    const [first] = code?.parts ?? [];
    if (code?.kind === 'member') return `${this.qualified(first, aliases)}.${code.name}`;
    if (code?.kind === 'call') {
      const [value] = getArguments(code);
      if (getCallee(code) === 'require' && !getReceiver(code) && value?.kind === 'string')
        return value.name.replace(/^node:/, '');
      return getCallee(code).startsWith('promisify')
        ? this.qualified(value, aliases)
        : `${this.qualified(first, aliases)}()`;
    }
    const value = code && aliases < MAX_ALIASES ? this.resolveValue(code) : code;
    return value && value !== code && isAlias(value)
      ? this.qualified(value, aliases + 1)
      : toDottedPath(code);
  }

  /** An import or a global such as `JSON`: its methods are functions, and it is no data of theirs. */
  isModule(code: Code): boolean {
    const root = this.resolveValue(findRoot(code));
    if (root.kind === 'call' || root.kind === 'member')
      return getCallee(findRoot(root)) === 'require' && !/^(?:request|argv)$/.test(root.name);
    return (
      root.kind === 'name' &&
      root === code &&
      root.name !== 'this' &&
      !this.variables.of(root)?.definitions.length
    );
  }

  private lineAt(offset: number): number {
    let [low, high] = [0, this.lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }
}

function isAlias(value: Code): boolean {
  return value.kind === 'call'
    ? /^(?:require$|promisify)/.test(getCallee(value))
    : value.kind === 'name' || value.kind === 'member';
}

/** The few shapes that every language is reduced to, with what `name` and `parts` hold for each. */
export type Kind =
  | 'string' // name: its content
  | 'regex' // name: `/source/flags`
  | 'constant' // name: any other literal, as written
  | 'name' // name: the variable; `this` also stands for Python's `self`
  | 'member' // name: the property; parts: [object]
  | 'index' // parts: [object, key]
  | 'call' // name: `new`, `decorator` or nothing; parts: [callee, ...arguments]
  | 'text' // parts: what a template or a concatenation joins
  | 'object' // parts: its pairs and spread values
  | 'pair' // name: a property, method, keyword argument or JSX attribute; parts: [value]
  | 'declare' // name: the variable; parts: [value?]
  | 'assign' // parts: [target, value]
  | 'function' // name: its own, if any; parts: [...decorators, ...parameters, body]
  | 'parameter' // name: `rest` or nothing; parts: its decorators and the declarations that it makes
  | 'argument' // the value that the enclosing parameter receives
  | 'branch' // parts: [test, consequence, alternative?]
  | 'operation' // name: an operator that yields a number or a truth value; parts: its operands
  | 'exit' // name: `return`, `throw` or `jump`; parts: [value?]
  | 'loop' // parts: its head and body
  | 'block' // parts: statements, in order
  | 'group'; // name: `await`, `export`, `array`, `element` or nothing; parts: anything else, any of which may be its value

export interface Code {
  readonly kind: Kind;
  readonly name: string;
  readonly parts: readonly Code[];
  /** Offsets in the text. */
  readonly start: number;
  readonly end: number;
  parent?: Code;
}

/** `root` and everything in it, in the order of the text. It skips the inside of what `enters` rejects. */
export function within(root: Code, enters: (code: Code) => boolean = () => true): Code[] {
  const found: Code[] = [];
  const pending = [root];
  for (let code = pending.pop(); code; code = pending.pop()) {
    found.push(code);
    if (code === root || enters(code)) for (const part of code.parts.toReversed()) pending.push(part);
  }
  return found;
}

/** What runs when `root` runs: the bodies of nested functions are left out. */
export function runBy(root: Code): Code[] {
  return within(root, (code) => code.kind !== 'function');
}

export function enclosing(code: Code, ...kinds: Kind[]): Code | undefined {
  let outer = code.parent;
  while (outer && !kinds.includes(outer.kind)) outer = outer.parent;
  return outer;
}

export function contains(outer: Code, inner: Code): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function getArguments(call: Code): Code[] {
  return call.parts.slice(1);
}

/** The `a` of `a.b()`. */
export function getReceiver({ parts: [callee] }: Code): Code | undefined {
  return callee?.kind === 'member' ? callee.parts[0] : undefined;
}

/** The `b` of `a.b()` and of `b()`. */
export function getCallee({ parts: [callee] }: Code): string {
  return callee?.kind === 'member' || callee?.kind === 'name' ? callee.name : '';
}

export function getParameters(fn: Code): Code[] {
  return fn.parts.filter((part) => part.kind === 'parameter');
}

export function getDecorators(code: Code): Code[] {
  return code.parts.filter((part) => part.kind === 'call' && part.name === 'decorator');
}

/** The `a` of `a.b[c].d`. */
export function findRoot(code: Code): Code {
  const [object] = code.parts;
  return object && (code.kind === 'member' || code.kind === 'index') ? findRoot(object) : code;
}

/** A chain of names without its arguments and keys, such as `res.status().send`. */
export function toDottedPath(code: Code | undefined): string {
  if (code?.kind === 'name') return code.name;
  if (code?.kind === 'member') return `${toDottedPath(code.parts[0])}.${code.name}`;
  if (code?.kind === 'index') return `${toDottedPath(code.parts[0])}[]`;
  return code?.kind === 'call' ? `${toDottedPath(code.parts[0])}()` : '';
}

/** The name of the nearest function around `code` that has one; nothing at the top of a file. */
export function findOwner(code: Code): string {
  const fn = enclosing(code, 'function');
  return fn ? getLabel(fn) || findOwner(fn) : '';
}

/** A whole `a.b[c]` or `a`, and not the start of a longer one. The method of `a.b()` does not count. */
export function isReference(code: Code): boolean {
  if (!['name', 'member', 'index'].includes(code.kind)) return false;
  const { parent } = code;
  if (parent?.parts[0] !== code) return true;
  return parent.kind === 'member' ? isCallee(parent) : parent.kind !== 'index' && parent.kind !== 'call';
}

function isCallee(code: Code): boolean {
  return code.parent?.kind === 'call' && code.parent.parts[0] === code;
}

/** The name that a value is given where it is written, if any. */
export function getLabel(code: Code): string {
  const { parent } = code;
  if (code.kind === 'function' && code.name) return code.name;
  if (parent?.kind === 'declare' || parent?.kind === 'pair') return parent.name;
  return parent?.kind === 'assign' ? (parent.parts[0]?.name ?? '') : '';
}

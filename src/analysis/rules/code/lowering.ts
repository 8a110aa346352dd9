import type { Node } from 'web-tree-sitter';
import { ReviewFailure } from '../../../domain/errors.js';
import type { Code, Kind } from './code.js';

/** Far beyond written code, and far within the stack. */
const MAX_DEPTH = 400;

/** How each type of syntax node becomes `Code`. Any other type becomes a group of its children. */
export type Grammar = Record<string, (node: Node, to: Lowering) => Code | undefined>;

/** One serves both versions of a file. */
export class Lowering {
  private depth = 0;
  private readonly blocks = new Map<string, { code: Code; column: number }>();

  constructor(private readonly grammar: Grammar) {}

  code(node: Node | null | undefined): Code | undefined {
    if (!node) return undefined;
    // Each look at a node is a call into wasm.
    const { type } = node;
    if (type === 'comment') return undefined;
    if (++this.depth > MAX_DEPTH) throw new ReviewFailure('it is nested too deeply');
    const lower = this.grammar[type];
    const code = lower ? lower(node, this) : this.group(node);
    this.depth -= 1;
    return code;
  }

  field(node: Node, name: string): Code | undefined {
    return this.code(node.childForFieldName(name));
  }

  children(node: Node | null): Code[] {
    return (node?.namedChildren ?? []).map((child) => this.code(child)).filter((code) => code !== undefined);
  }

  /** A block of statements. Most are the same in both versions, and a copy costs a fraction of reading the tree. */
  block(node: Node): Code {
    // With an error, or at another indentation, the same text may have another tree.
    if (node.hasError) return make('block', node, '', this.children(node));
    const [text, { column }] = [node.text, node.startPosition];
    const known = this.blocks.get(text);
    if (known?.column === column) return copy(known.code, node.startIndex - known.code.start);
    const code = make('block', node, '', this.children(node));
    this.blocks.set(text, { code, column });
    return code;
  }

  private group(node: Node): Code | undefined {
    const parts = this.children(node);
    return parts.length > 1 ? make('group', node, '', parts) : parts[0];
  }
}

function copy({ kind, name, parts, start, end }: Code, distance: number): Code {
  const isHolder = (kind === 'name' || kind === 'declare') && /^#\d+$/.test(name);
  return make(
    kind,
    { startIndex: start + distance, endIndex: end + distance },
    isHolder ? nameHolder({ startIndex: Number(name.slice(1)) + distance }) : name,
    parts.map((part) => copy(part, distance)),
  );
}

/** A made-up variable, for a value that is taken apart. Its place makes it unique. */
export function nameHolder({ startIndex }: Pick<Node, 'startIndex'>): string {
  return `#${startIndex}`;
}

export function make(
  kind: Kind,
  at: Pick<Node, 'startIndex' | 'endIndex'>,
  name = '',
  parts: readonly (Code | undefined)[] = [],
): Code {
  const code: Code = {
    kind,
    name,
    parts: parts.filter((part) => part !== undefined),
    start: at.startIndex,
    end: at.endIndex,
  };
  for (const part of code.parts) part.parent = code;
  return code;
}

export function getChildren(node: Node | null): Node[] {
  return (
    node?.namedChildren.filter((child): child is Node => child !== null && child.type !== 'comment') ?? []
  );
}

export function fieldText(node: Node, name: string): string {
  return node.childForFieldName(name)?.text ?? '';
}

/** A grammar's entries for types that are all lowered alike. */
export function each(types: string, lower: Grammar[string]): Grammar {
  return Object.fromEntries(types.split(' ').map((type) => [type, lower]));
}

/** The operands of `a + b + c`. Such chains nest to the left, and can be thousands long. */
export function summands(node: Node, to: Lowering): (Code | undefined)[] {
  const operands: (Node | null)[] = [];
  let left: Node | null = node;
  for (
    ;
    left?.type === node.type && fieldText(left, 'operator') === '+';
    left = left.childForFieldName('left')
  ) {
    operands.push(left.childForFieldName('right'));
  }
  return [left, ...operands.reverse()].map((operand) => to.code(operand));
}

/** `a['b']` is `a.b`. */
export function subscript(node: Node, object: Code | undefined, key: Code | undefined): Code {
  return key?.kind === 'string'
    ? make('member', node, key.name, [object])
    : make('index', node, '', [object, key]);
}

/** `@a` and `@a(b)` are both calls. */
export function decorator(node: Node, to: Lowering): Code {
  const [code] = to.children(node);
  return make('call', node, 'decorator', code?.kind === 'call' ? code.parts : [code]);
}

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', 0: '\0' };

/** Undoes the escapes that rules care about, and leaves the others as written. */
export function unescaped(text: string): string {
  return text.replace(/\\([nrt0\\'"`])/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}

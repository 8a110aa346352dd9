// Types are read from spelling, which the five languages share well enough.
import type { Node } from 'web-tree-sitter';

const LONGEST = 120;

export function readOpening(node: Node | null | undefined): string {
  return node?.text.slice(0, LONGEST) ?? '';
}

/** `a.b.c` for an expression that is no more than that, whatever `?.` and `!` it holds. */
export function readTypePath(node: Node | null | undefined): string | undefined {
  if (!node || node.endIndex - node.startIndex > LONGEST) return undefined;
  const path = node.text.replace(/[?!]|\s+(?=[?.])/g, '');
  return /^[\p{L}_$#][\p{L}\d_$#.]*$/u.test(path) ? path : undefined;
}

/** `Cart` from `: Cart | null`, `Optional["Cart"]`, `*Cart` or `Cart<T>`. */
export function annotatedType(annotation: string): string | undefined {
  const type = /^[:*\s]*(?:Optional\[)?["']?([\p{L}_$][\p{L}\d_$.]*)/u.exec(annotation)?.[1];
  return type && !['var', 'any', 'Any'].includes(type) ? type : undefined;
}

const CREATIONS = [
  // Go: `shop.NewCart()`, `&cart{}`
  /^((?:\w+\.)?)New([A-Z]\w*)\(/,
  /^&?((?:\w+\.)?)(\w+)\{/,
  // `new shop.Cart()`, `Cart()`, `await Cart.load()`
  /^\(?(?:await |new )?((?:[a-z_]\w*\.)*)([A-Z]\w*[a-z]\w*)(?:[(<]|\.\w+\()/,
];

/** The class of the object that an expression creates. */
export function createdType(expression: string): string | undefined {
  const match = CREATIONS.map((pattern) => pattern.exec(expression)).find(Boolean);
  return match ? `${match[1]}${match[2]}` : undefined;
}

/** The classes named in an `extends` or `implements` clause, without their modules and type arguments. */
export function namedClasses(clause: Node | null | undefined): string[] {
  return (
    clause?.text
      .slice(0, 500)
      .replace(/[<[][^>\]]*[>\]]/g, '')
      .match(/\b[A-Z]\w*\b(?!\.)/g) ?? []
  );
}

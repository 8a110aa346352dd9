import { type AST, visitRegExpAST } from '@eslint-community/regexpp';
import { type CharSet, JS } from 'refa';
import type { ParsedLiteral } from 'scslre';

/**
 * Repetitions of one character that can match everything between themselves and an earlier repetition, or
 * the start of an unanchored pattern: `<a.*>` and `^.*ab.*c`. scslre sees only those that repeat one character.
 */
export function overlappingLoops(literal: ParsedLiteral): string[] {
  const parser = JS.Parser.fromAst(literal);
  const toCharSet = (node: AST.Element): CharSet | undefined => {
    if (node.type !== 'Character' && node.type !== 'CharacterClass' && node.type !== 'CharacterSet')
      return undefined;
    const only = parser.parseElement(node).expression.alternatives[0]?.elements[0];
    return only?.type === 'CharacterClass' ? only.characters : undefined;
  };
  const repeatedBy = (node: AST.Element): CharSet | undefined =>
    node.type === 'Quantifier' && node.max === Infinity ? toCharSet(node.element) : undefined;
  const fits = (node: AST.Element, set: CharSet): boolean => {
    if (node.type === 'Quantifier') return node.min === 0 || fits(node.element, set);
    if (isGroup(node))
      return node.alternatives.some(({ elements }) => elements.every((one) => fits(one, set)));
    return toCharSet(node)?.isDisjointWith(set) === false;
  };

  const found: string[] = [];
  visitRegExpAST(literal.pattern, {
    onQuantifierEnter: (loop) => {
      const set = repeatedBy(loop);
      if (!set || !canFailAfter(loop)) return;
      const before = elementsBefore(loop);
      const trades = before.some((earlier, index) => {
        const shared = repeatedBy(earlier)?.intersect(set);
        return shared && !shared.isEmpty && before.slice(index + 1).every((one) => fits(one, shared));
      });
      if (trades || (!literal.flags.sticky && before.every((one) => fits(one, set)))) found.push(loop.raw);
    },
  });
  return found;
}

function isGroup(node: AST.Node): node is AST.Group | AST.CapturingGroup {
  return node.type === 'Group' || node.type === 'CapturingGroup';
}

/** What is matched on the way to a node, with plain groups opened. */
function elementsBefore(node: AST.Node): AST.Element[] {
  const { parent } = node;
  if (!parent) return [];
  const opened = (one: AST.Element): AST.Element[] =>
    isGroup(one) && one.alternatives.length === 1
      ? one.alternatives.flatMap(({ elements }) => elements.flatMap(opened))
      : [one];
  const earlier = parent.type === 'Alternative' ? parent.elements.filter(({ end }) => end <= node.start) : [];
  return [...elementsBefore(parent), ...earlier.flatMap(opened)];
}

/** An engine backtracks into a repetition only if something after it can fail. */
export function canFailAfter(node: AST.Node): boolean {
  const { parent } = node;
  if (!parent) return false;
  const later =
    parent.type === 'Alternative' ? parent.elements.filter(({ start }) => start > node.start) : [];
  return later.some((element) => element.type !== 'Quantifier' || element.min > 0) || canFailAfter(parent);
}

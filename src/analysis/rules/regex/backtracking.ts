import { type AST, visitRegExpAST } from '@eslint-community/regexpp';
import { isDisjointWith, JS, NFA, TooManyNodesError } from 'refa';
import { analyse, type ParsedLiteral } from 'scslre';
import { canFailAfter, overlappingLoops } from './overlaps.js';

/** The ways in which a pattern takes more than linear time, each as the part of it at fault. */
export interface Backtracking {
  /** A repetition that can split one text in many ways. */
  exponential: string[];
  /** Two repetitions that can trade characters. */
  polynomial: string[];
  /** A repetition that is tried again from every position. */
  rescanning: string[];
  /** A repetition that can swallow the several characters that lead up to it. */
  overlapping: string[];
}

const MAX_STATES = 2000;

export function analyzeBacktracking(literal: ParsedLiteral): Backtracking {
  const found: Backtracking = {
    exponential: ambiguousLoops(literal),
    polynomial: [],
    rescanning: [],
    overlapping: overlappingLoops(literal),
  };
  for (const report of analyse(literal).reports) {
    if (report.type === 'Move') found.rescanning.push(report.quant.raw);
    else if (report.type === 'Self')
      found[report.exponential ? 'exponential' : 'polynomial'].push(report.parentQuant.raw);
    else
      found[report.exponential ? 'exponential' : 'polynomial'].push(
        `${report.startQuant.raw} … ${report.endQuant.raw}`,
      );
  }
  return found;
}

/** scslre looks for loops over one character. These need an automaton: `(a|ab|b)*` and `(ab?c?|c)*`. */
function ambiguousLoops(literal: ParsedLiteral): string[] {
  const loops: AST.Quantifier[] = [];
  visitRegExpAST(literal.pattern, {
    onQuantifierEnter: (loop) => {
      if (loop.max === Infinity && canFailAfter(loop)) loops.push(loop);
    },
  });
  const parser = JS.Parser.fromAst(literal);
  return loops.filter((loop) => isAmbiguous(loop, parser)).map(({ raw }) => raw);
}

function isAmbiguous({ element }: AST.Quantifier, parser: JS.Parser): boolean {
  if (element.type !== 'Group' && element.type !== 'CapturingGroup') return false;
  const automaton = (...parts: (AST.Alternative | AST.Element)[]): NFA => {
    const [first, ...rest] = parts.map((part) => {
      // What an automaton cannot express matches nothing, so that any ambiguity found is real.
      const { expression, maxCharacter } = parser.parseElement(part, {
        assertions: 'disable',
        backreferences: 'disable',
      });
      const nfa = NFA.fromRegex(
        expression,
        { maxCharacter },
        { assertions: 'disable' },
        new NFA.LimitedNodeFactory(MAX_STATES),
      );
      nfa.withoutEmptyWord();
      return nfa;
    }) as [NFA, ...NFA[]];
    for (const next of rest) {
      next.quantify(0, Infinity);
      first.append(next);
    }
    return first;
  };
  try {
    const ways = element.alternatives.map((alternative) => automaton(alternative, element));
    const twice = automaton(element);
    twice.quantify(2, Infinity);
    return (
      !isDisjointWith(twice, automaton(element)) ||
      ways.some((way, index) => ways.slice(0, index).some((other) => !isDisjointWith(way, other)))
    );
  } catch (error) {
    if (error instanceof TooManyNodesError) return false;
    throw error;
  }
}

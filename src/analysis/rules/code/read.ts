import type { Node } from 'web-tree-sitter';
import { sum } from '../../../domain/collections.js';
import { ReviewFailure } from '../../../domain/errors.js';
import { detectLanguage } from '../../syntax/languages.js';
import type { Syntax } from '../../syntax/parser.js';
import type { Code } from './code.js';
import { JAVASCRIPT } from './javascript.js';
import { getChildren, Lowering, make } from './lowering.js';
import { Program } from './program.js';
import { PYTHON } from './python.js';

/** Longer lines are a machine's output, and a finding on one would point at nothing. */
const MAX_LINE_LENGTH = 100_000;
/** The parser recovers from a slip or from syntax newer than its grammar; past this share it is guessing. */
const MAX_UNPARSED_SHARE = 0.25;
/** TypeScript's grammar needs a semicolon between overloads that start with `<`. It takes an indent's place. */
const BEFORE_GENERIC_SIGNATURE = /[ \t](?=<(?:$|[A-Z]\w*(?: extends |,|>\()))(?<=^[ \t]+)/gm;

export async function readProgram(path: string, lines: readonly string[], syntax: Syntax): Promise<Program> {
  if (lines.some((line) => line.length > MAX_LINE_LENGTH))
    throw new ReviewFailure('it has a line too long to analyse');
  const text = lines.join('\n');
  const language = detectLanguage(path) === 'python' ? 'python' : 'javascript';
  const lower = (source: string): Promise<Code | undefined> =>
    syntax.withTree(path, source, (node) => {
      const code =
        new Lowering(language === 'python' ? PYTHON : JAVASCRIPT).code(node) ?? make('block', node);
      return unparsedLength(node) > text.length * MAX_UNPARSED_SHARE ? undefined : code;
    });
  const root = (await lower(text)) ?? (await lower(text.replace(BEFORE_GENERIC_SIGNATURE, ';')));
  if (!root) throw new ReviewFailure('it does not parse');
  return new Program(root, text, language);
}

function unparsedLength(node: Node): number {
  if (node.isError) return node.endIndex - node.startIndex;
  return node.hasError ? sum(getChildren(node).map(unparsedLength)) : 0;
}

import type { Node } from 'web-tree-sitter';
import type { Edit } from '../../../domain/change.js';
import { sum } from '../../../domain/collections.js';
import { ReviewFailure } from '../../../domain/errors.js';
import { detectLanguage } from '../../syntax/languages.js';
import type { Syntax } from '../../syntax/parser.js';
import type { EarlierText } from '../../syntax/reuse.js';
import { Versions } from '../versions.js';
import type { Code } from './code.js';
import { JAVASCRIPT } from './javascript.js';
import { getChildren, Lowering, make } from './lowering.js';
import { Program } from './program.js';
import { PYTHON } from './python.js';

export interface RuleInput {
  path: string;
  base: readonly string[];
  head: readonly string[];
  edits: readonly Edit[];
}

/** Longer lines are a machine's output, and a finding on one would point at nothing. */
const MAX_LINE_LENGTH = 100_000;
/** The parser recovers from a slip or from syntax newer than its grammar; past this share it is guessing. */
const MAX_UNPARSED_SHARE = 0.25;
/** TypeScript's grammar needs a semicolon between overloads that start with `<`. It takes an indent's place. */
const BEFORE_GENERIC_SIGNATURE = /[ \t](?=<(?:$|[A-Z]\w*(?: extends |,|>\()))(?<=^[ \t]+)/gm;

/** Reads both versions of a file. The head's takes from the base's what has not changed. */
export async function readVersions(
  { path, base, head, edits }: RuleInput,
  syntax: Syntax,
): Promise<Versions> {
  const language = detectLanguage(path) === 'python' ? 'python' : 'javascript';
  const lowering = new Lowering(language === 'python' ? PYTHON : JAVASCRIPT);
  const lower = (node: Node, length: number): Code | undefined => {
    const code = lowering.code(node) ?? make('block', node);
    return unparsedLength(node) > length * MAX_UNPARSED_SHARE ? undefined : code;
  };
  const read = async (lines: readonly string[], earlier?: EarlierText): Promise<Program> => {
    if (lines.some((line) => line.length > MAX_LINE_LENGTH))
      throw new ReviewFailure('it has a line too long to analyse');
    const text = `${lines.join('\n')}\n`;
    const parse = (source: string): Promise<Code | undefined> =>
      syntax.withTree(path, source, (node) => lower(node, text.length), earlier);
    const root = (await parse(text)) ?? (await parse(text.replace(BEFORE_GENERIC_SIGNATURE, ';')));
    if (!root) throw new ReviewFailure('it does not parse');
    return new Program(root, text, language);
  };
  const before = await read(base);
  return new Versions(before, await read(head, { text: before.text, edits }), edits);
}

function unparsedLength(node: Node): number {
  if (node.isError) return node.endIndex - node.startIndex;
  return node.hasError ? sum(getChildren(node).map(unparsedLength)) : 0;
}

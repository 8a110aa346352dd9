import { type Family, detectFamily, findTaggedLanguage } from '../../syntax/languages.js';
import type { Syntax } from '../../syntax/parser.js';
import { type Grammar, OutlineBuilder } from './builder.js';
import { GO } from './go.js';
import { JAVA } from './java.js';
import { JAVASCRIPT } from './javascript.js';
import type { Outline } from './outline.js';
import { PYTHON } from './python.js';
import { TAG_QUERIES } from './tag-queries.js';
import { readTags } from './tags.js';

const GRAMMARS: Partial<Record<Family, Grammar>> = { python: PYTHON, go: GO, java: JAVA };

export function readOutline(
  { path, text }: { path: string; text: string },
  syntax: Syntax,
): Promise<Outline> {
  const tagged = findTaggedLanguage(path);
  if (tagged)
    return syntax.withTree(path, text, (root) => readTags(syntax.match(TAG_QUERIES[tagged], root), root));
  // Nodes are picked by type, since compiling a query costs more than most changes take to parse.
  const grammar = GRAMMARS[detectFamily(path) ?? 'javascript'] ?? JAVASCRIPT;
  return syntax.withTree(path, text, (root) => {
    const builder = new OutlineBuilder();
    for (const node of root.descendantsOfType(Object.keys(grammar))) {
      builder.moveTo(node);
      grammar[node.type]?.(node, builder);
    }
    return builder.finish(root);
  });
}

import type { Node, QueryMatch } from 'web-tree-sitter';
import { groupBy } from '../../../domain/collections.js';
import { LONGEST_NAME } from './builder.js';
import type { Call, Definition, Outline } from './outline.js';

interface Tag {
  /** The capture's name, such as `definition.method` or `reference.call`. */
  role: string;
  node: Node;
  name: Node;
  /** A variable of this name would be written the same way. */
  mayBeLocal: boolean;
}

const CALLABLE = /\.(?:function|method|macro)$/;

/** An outline from the matches of any language's tag query. It has no imports, owners or types. */
export function readTags(matches: readonly QueryMatch[], root: Node): Outline {
  const byPlace = groupBy(matches.flatMap(readTag), ({ name }) => name.startIndex);
  const places = [...byPlace].sort(([a], [b]) => a - b).map(([, tags]) => tags);
  const definitions: Definition[] = [];
  const calls: Call[] = [];
  let current = { end: 0, locals: new Set<string>() };

  for (const tags of places) {
    const [{ name }] = tags;
    const find = (role: string): Tag | undefined => tags.find((tag) => tag.role.startsWith(role));
    const inFunction = name.startIndex < current.end;
    if (!inFunction && current.end > 0) current = { end: 0, locals: new Set() };
    const defining = find('definition.signature') ?? find('definition.');
    if (defining) {
      const whole = widenDeclarator(defining.node);
      const kind = chooseKind(defining.role, whole);
      // In a function, C++'s `Lock guard(mutex);` reads as a prototype.
      if (inFunction && kind === 'signature') continue;
      if (!inFunction && kind === 'function') current = { end: whole.endIndex, locals: new Set() };
      const line = name.startPosition.row + 1;
      // A macro's node takes in its line break.
      const lastLine = whole.endPosition.row + Number(whole.endPosition.column > 0);
      definitions.push({ name: name.text, kind, line, lastLine, hidden: false, bases: [] });
    } else if (find('local')) {
      current.locals.add(name.text);
    } else if (!find('ignore') && tags.some((tag) => !tag.mayBeLocal || !current.locals.has(name.text))) {
      calls.push({ name: name.text, line: name.startPosition.row + 1 });
    }
  }
  return { definitions, imports: [], calls, hasErrors: root.hasError };
}

function readTag({ captures, refutedProperties }: QueryMatch): Tag[] {
  const tagged = captures.find(({ name }) => name !== 'name');
  if (!tagged) return [];
  const name = (captures.find((capture) => capture.name === 'name') ?? tagged).node;
  if (name.endIndex - name.startIndex > LONGEST_NAME) return [];
  return [{ role: tagged.name, node: tagged.node, name, mayBeLocal: refutedProperties?.local !== undefined }];
}

/** C and C++ tag a function's declarator, which holds no body. */
function widenDeclarator(node: Node): Node {
  const parent = isDeclarator(node) ? node.parent : null;
  return parent && (isDeclarator(parent) || parent.type === 'function_definition')
    ? widenDeclarator(parent)
    : node;
}

function isDeclarator({ type }: Node): boolean {
  return type.endsWith('_declarator');
}

function chooseKind(role: string, whole: Node): Definition['kind'] {
  if (role === 'definition.signature' || isDeclarator(whole)) return 'signature';
  return CALLABLE.test(role) ? 'function' : 'class';
}

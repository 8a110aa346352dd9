import { unique } from '../../domain/collections.js';
import { compareText } from '../../domain/finding.js';
import type { Snapshot } from '../../domain/snapshot.js';
import type { SymbolGraph, SymbolSite } from '../../domain/symbols.js';
import { isTestPath } from '../paths.js';
import { SOURCE_EXTENSIONS } from '../syntax/languages.js';
import { isHandwritten, withinBytes } from './candidates.js';
import { type Outlines, type SourceFile, wasRead } from './outlines.js';

export const LOOK_UP_BYTES = 1024 * 1024;
const LIKELY_DEFINITIONS = 20;

/** Every definition and call of a name, whichever definition a call means; the product's before the tests'. */
export async function lookUp(
  name: string,
  snapshot: Snapshot,
  outlines: Outlines,
): ReturnType<SymbolGraph['lookUp']> {
  const mentions = await snapshot.mentions([name], SOURCE_EXTENSIONS);
  const paths = [...(mentions.get(name) ?? [])]
    .filter(isHandwritten)
    .sort((a, b) => Number(isTestPath(a)) - Number(isTestPath(b)) || compareText(a, b));
  let chosen = await withinBytes([[paths]], LOOK_UP_BYTES, snapshot);
  if (chosen.length < paths.length) {
    chosen = await withinBytes(
      [[await likelyHomes(name, new Set(paths), snapshot)], [paths]],
      LOOK_UP_BYTES,
      snapshot,
    );
  }
  const files = (await Promise.all(chosen.map((path) => outlines.read(snapshot, path)))).filter(wasRead);
  const places = (linesIn: (file: SourceFile) => { line: number }[]): SymbolSite[] =>
    files.flatMap((file) =>
      unique(linesIn(file).map(({ line }) => line)).map((line) => ({ name, path: file.path, line })),
    );
  return {
    unreadFiles: paths.length - files.length,
    definitions: places(({ definitions }) => definitions.filter((definition) => definition.name === name)),
    references: places(({ calls, imports }) => {
      const aliases = imports.filter(({ imported }) => imported === name).map(({ local }) => local);
      return calls.filter((call) => call.name === name || aliases.includes(call.name));
    }),
  };
}

/** When a name is too popular for all its files to be read, those that seem to define it must be. */
async function likelyHomes(name: string, paths: ReadonlySet<string>, snapshot: Snapshot): Promise<string[]> {
  const word = String.raw`\Q${name}\E`;
  const afterKeyword = String.raw`\b(?:function\*?|class|interface|def|func|type|const|fn|struct|enum|trait|module)\s+(?:\([^()]*\)\s*|self\.)?${word}(?!\w)`;
  const beforeBrace = String.raw`^[\w\s<>,\[\]]*\b${word}\([^()]*\)[^;=()]*\{$`;
  // A group that repeats without bound overflows git's stack on a long line.
  const afterType = String.raw`^\s*+(?!return|await|else|new)(?:[\w<>,\[\]:*&?]++\s++){1,8}[*&]*(?:\w+::){0,4}${word}\([^;]*$`;
  const hits = await snapshot.search({
    text: [afterKeyword, beforeBrace, afterType].join('|'),
    regex: true,
    accepts: (path) => paths.has(path) && !isTestPath(path),
    limit: LIKELY_DEFINITIONS,
  });
  return hits.map(({ path }) => path);
}

import { detectFileKind } from '../paths.js';
import { type Span, STRING, STRING_PREFIX } from './literals.js';
import { CREDENTIAL_STEM } from './names.js';

/** What an unquoted word is: a variable in `code`, a value in `data`, and either in `text`. */
export type Syntax = 'code' | 'data' | 'text';

/** A name that may mean a credential, with what stands around it. */
export interface Mention {
  name: string;
  syntax: Syntax;
  /** Whether the name ends a string, as a key or an argument. `after` then starts past the quote. */
  isQuoted: boolean;
  /** The nearest part of its line. */
  before: string;
  /** Stops where the string that holds the name does, so that the closing quote is not taken for an opening one. */
  after: string;
  /** Where `after` starts. */
  offset: number;
}

const MOST_BEFORE = 120;
const MOST_AFTER = 4200;
const NAME = /[\w-]+(?:\.[\w-]+)*/g;
const STRING_OR_COMMENT = new RegExp(
  String.raw`(?<!\w)${STRING_PREFIX}${STRING}|(?<comment>(?:^\s*\*|(?<!\S)(?:\/[/*]|#|--(?= )))(?:\s|\*).*)`,
  'g',
);
const SOURCE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|py[iw]?|rb|rake|php|java|kts?|scala|groovy|gradle|go|rs|swift|dart|[ch](?:pp|xx)?|cc|cs|fs|vb|mm?|lua|p[lm]|r|jl|exs?|erl|clj|hs|ml|zig|nim|nix|sol|ino|tf|tfvars|hcl|bicep|ps1|proto|graphql|prisma)$/i;

export function detectSyntax(fullPath: string): Syntax {
  const path = fullPath.replace(/\.(?:example|sample|template|tm?pl|dist|j2|erb|bak|local)$/, '');
  if (SOURCE.test(path)) return 'code';
  return detectFileKind(path) === 'configuration' ||
    /(?:cnf|config|rc|credentials|env|makefile|\.mk|\.txt)$/i.test(path)
    ? 'data'
    : 'text';
}

export function* findMentions(content: string, fileSyntax: Syntax): Generator<Mention> {
  let syntax = fileSyntax;
  for (const { 0: line, index: lineStart } of content.matchAll(/[^\n]+/g)) {
    const fence = fileSyntax === 'text' ? /^ {0,8}```(\w{0,12})$/.exec(line) : null;
    if (fence) syntax = detectSyntax(`fence.${fence[1]}`);
    if (!CREDENTIAL_STEM.test(line)) continue;
    const regions = [...line.matchAll(STRING_OR_COMMENT)].map(({ 0: text, index, groups }) => ({
      start: index,
      end: index + text.length,
      isComment: groups?.comment !== undefined,
    }));
    let next = 0;
    for (const { 0: word, index } of line.matchAll(NAME)) {
      // The dash belongs to the operator in `${NAME-default}` and `name->`.
      const name = word.endsWith('-') ? word.slice(0, -1) : word;
      if (name.length > MOST_BEFORE || !CREDENTIAL_STEM.test(name)) continue;
      while ((regions[next]?.end ?? Infinity) <= index) next++;
      const region = (regions[next]?.start ?? Infinity) <= index ? regions[next] : undefined;
      const end = index + name.length;
      const string: Span | undefined = region?.isComment ? undefined : region;
      const closing = /^\]?\\?["'`]/.exec(line.slice(end, end + 3))?.[0].length ?? 0;
      const endsString = string !== undefined && closing > 0 && end + closing === string.end;
      const isQuoted = closing > 0 && (endsString || /["'`]/.test(line[index - 1] ?? ''));
      const offset = lineStart + end + (isQuoted ? closing : 0);
      const stop = string && !endsString ? lineStart + string.end - 1 : Infinity;
      const from = Math.max(0, index - MOST_BEFORE, string && !endsString ? string.start + 1 : 0);
      yield {
        name,
        syntax: region && !endsString ? 'text' : syntax,
        isQuoted,
        before: line.slice(from, index),
        after: content.slice(offset, Math.min(stop, offset + MOST_AFTER)),
        offset,
      };
    }
  }
}

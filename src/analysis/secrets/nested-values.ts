import { findBareValue } from './bare-values.js';
import { findInExpression } from './expressions.js';
import { pickLiteralParts, type Span } from './literals.js';
import type { Mention } from './mentions.js';
import { type Certainty, rateName } from './names.js';

const ENTRY = /^(?<dash>- +)?(?:["']?(?<key>[\w.@-]{1,100})["']?(?::(?: +|$)| ?= ?(?=[^=])))?/;
const DESCRIBES =
  /^(?:name|key|type|file|path|description|source|target|external|kind|format|user(?:name)?|host|environment|uses|runs-on|image|needs|if|run|command|steps)$|Name$|Ref$/;
const VALUE_KEY = /\b(?:\w*Value|value|default|content)["']?(?: {0,20}[:=] ?|>)|<(?:string|value)>/;
const NEXT_NAME = /\b(?:name|key|variable|valueFrom)\b|\n\s*- |\/>|\}|\n\n/;
const MOST_BLOCK_LINES = 60;

/** The values of a YAML block or a heredoc that opens after `link`, or undefined where none does. */
export function findInBlock(mention: Mention, link: string, certainty: Certainty): Span[] | undefined {
  const { name, before, after, offset, syntax } = mention;
  const opening = /^(?:(?<scalar>[|>][+\d-]{0,2}|<<[<~-]?["']?(?<tag>\w{1,30})["']?)[ \t]*)?\r?\n/.exec(
    after.slice(link.length),
  );
  const { scalar, tag } = opening?.groups ?? {};
  if (
    !opening ||
    (syntax === 'code' && !tag) ||
    (!tag && (!link.includes(':') || !/^[\s-]*["']?$/.test(before)))
  )
    return undefined;
  const from = link.length + opening[0].length;
  const depth = before.replace(/["']$/, '').length;
  const holdsMany = /(?:passwords|secrets|credentials|keys)$/i.test(name);
  const lines = listLines(after.slice(from), offset + from, (indent, text) =>
    tag ? !text.startsWith(tag) : indent > depth || (indent === depth && text.startsWith('- ')),
  );
  return lines.flatMap(({ text, start }) => {
    if (scalar) return pickLiteralParts(text, start, certainty);
    const { dash, key } = ENTRY.exec(text)?.groups ?? {};
    // Lists under `secrets` name them, in Compose files and in workflows.
    const isSure = key ? holdsMany || /^(?:value|default)$/.test(key) : !(dash && name === 'secrets');
    return key && DESCRIBES.test(key) ? [] : readEntry(text, start, isSure ? certainty : 'likely');
  });
}

/** Entries that are credentials whatever their keys: a Kubernetes Secret's data, or a section such as `[passwords]`. */
export function findInSections(content: string): Span[] {
  const spans: Span[] = [];
  let index = 0;
  for (const document of content.split(/^(?=---|```)/m)) {
    const isSecret = /\bkind["']?: ["']?Secret\b/.test(document);
    let covered = 0;
    for (const heading of document.matchAll(
      /^(?:( {0,40})"?(?:stringData|data)"?:(?: \{)?|\[([\w.-]{1,60})\])\r?\n/gm,
    )) {
      const [text, indent, section] = heading;
      const counts = section ? /(?:s|\.password)$/.test(section) && rateName(section) === 'sure' : isSecret;
      if (!counts || heading.index < covered) continue;
      const from = heading.index + text.length;
      const belongs = (depth: number, line: string): boolean =>
        section ? !line.startsWith('[') : depth > (indent?.length ?? 0);
      for (const line of listLines(document.slice(from), index + from, belongs, Infinity)) {
        spans.push(...readEntry(line.text, line.start, 'sure'));
        covered = line.start - index;
      }
    }
    index += document.length;
  }
  return spans;
}

/** The text of an XML element that has the name, or has it as an attribute. */
export function findInElement({ after, offset }: Mention, certainty: Certainty): Span[] {
  const [, lead, value] =
    /^([^<>]{0,100}(?<!\/)>\s{0,80}(?:<value>)?)(<!\[CDATA\[.{0,500}?\]\]>|[^<]{0,2000}(?=<\/))/.exec(
      after,
    ) ?? [];
  if (lead === undefined || value === undefined) return [];
  const skipped = value.startsWith('<') ? '<![CDATA['.length : 0;
  const text = skipped ? value.slice(skipped, -3) : value.trimEnd();
  return pickLiteralParts(text, offset + lead.length + skipped, certainty);
}

/** Where the name is itself a value, as in `name: DB_PASSWORD`, the credential is the `value` beside it. */
export function findPairedValue(mention: Mention, content: string): Span[] {
  const { name, before, after, offset } = mention;
  if (
    !/(?:(?:name|key|id|type|variable|param(?:eter)?|Argument|option)["']?\s{0,20}[:=>( ]\s?["']?[/:]?)$/i.test(
      before,
    )
  )
    return [];
  const ahead = after.slice(0, 300).replace(/^<\/[\w-]+>/, (tag) => ' '.repeat(tag.length));
  const following = VALUE_KEY.exec(ahead);
  if (following && !NEXT_NAME.test(ahead.slice(0, following.index)))
    return readPaired(mention, content, offset + following.index + following[0].length);
  const from = Math.max(0, offset - name.length - 200);
  const preceding =
    /(?:- |[{<][\w\s]{0,30}"?)value"?[:=] ?(?=[^\n{}<>]*\n?\s{0,40}"?(?:name|key)"?[:=] ?["']?\w?$)/.exec(
      content.slice(from, offset - name.length),
    );
  return preceding ? readPaired(mention, content, from + preceding.index + preceding[0].length) : [];
}

function readPaired(mention: Mention, content: string, start: number): Span[] {
  const value = /^.*/.exec(content.slice(start, start + 2000))?.[0] ?? '';
  if (content[start - 1] === '>') return pickLiteralParts(value.split('<', 1)[0] ?? '', start, 'sure');
  if (mention.syntax === 'code' || /^["']/.test(value)) return findInExpression(value, start, 'sure');
  const paired = { ...mention, after: content.slice(start, start + 2000), offset: start };
  return /^[|>]/.test(value)
    ? (findInBlock(
        {
          ...paired,
          before: mention.before.replace(/\w.*/, ''),
          after: `:${paired.after}`,
          offset: start - 1,
        },
        ':',
        'sure',
      ) ?? [])
    : readBare(value, start, 'sure');
}

function readEntry(text: string, start: number, certainty: Certainty): Span[] {
  const lead = ENTRY.exec(text)?.[0].length ?? 0;
  const value = text.slice(lead);
  return /^["']/.test(value)
    ? findInExpression(value, start + lead, certainty)
    : readBare(value, start + lead, certainty);
}

function readBare(value: string, offset: number, certainty: Certainty): Span[] {
  return findBareValue(
    { name: '', syntax: 'data', isQuoted: false, before: '', after: value, offset },
    '',
    certainty,
  );
}

function listLines(
  source: string,
  offset: number,
  belongs: (indent: number, text: string) => boolean,
  most = MOST_BLOCK_LINES,
): { text: string; start: number }[] {
  const lines: { text: string; start: number }[] = [];
  for (const { 0: line, index } of source.matchAll(/.+/g)) {
    const text = line.trim();
    const indent = line.length - line.trimStart().length;
    if (text === '' || text.startsWith('# ')) continue;
    if (lines.length === most || !belongs(indent, text)) break;
    lines.push({ text, start: offset + index + indent });
  }
  return lines;
}

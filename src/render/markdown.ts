import { oneLine } from '../domain/text.js';

// Everything that a model, a path or a person supplies passes through here on its way into a comment.

const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;
const ADDRESS = /([a-z][a-z0-9+.-]{0,15}:\/\/|(?<![a-z0-9])www\.)[^\s)>\]"']*/gi;
const NO_LINK = '(link removed)';
/** What GitHub or GitLab would turn into a mention, a reference or an emoji, even when it is escaped. */
const REFERENCE = /([\w./+-]{0,80}(?:@[\w-]|[#!&%~$]\d)(?:[\w./-]*\w)?|\bGH-\d+|(?<!\w):[a-z0-9_+-]+:)/i;
/** Control characters, and those that reorder the text around them. */
const INVISIBLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Prose on one line. Its code spans are kept; nothing else in it is markup, and it links to nothing. */
export function prose(text: string): string {
  const line = oneLine(text);
  const pieces: { text: string; isCode: boolean }[] = [];
  const addPlain = (plain: string): void =>
    plain
      .replace(ADDRESS, NO_LINK)
      .split(REFERENCE)
      .forEach((part, index) => part && pieces.push({ text: part, isCode: index % 2 === 1 }));

  let end = 0;
  for (const match of line.matchAll(CODE_SPAN)) {
    addPlain(line.slice(end, match.index));
    pieces.push({ text: withoutAddresses((match[2] ?? '').trim()), isCode: true });
    end = match.index + match[0].length;
  }
  addPlain(line.slice(end));
  // Two code spans that touched would be read as one longer run of backticks. After one, `www.` starts a word.
  const written = pieces.map(({ text, isCode }, index) =>
    isCode ? (pieces[index - 1]?.isCode ? ' ' : '') + code(text) : escape(text.replace(ADDRESS, NO_LINK)),
  );
  // At the start of a line these begin a heading, a list, or a GitLab quick action.
  return written
    .join('')
    .replace(/^[#+=/:-]/, '\\$&')
    .replace(/^(\d+)([.)])/, '$1\\$2');
}

/** An address in code cannot be clicked, but a reader could still be told to run it. */
export function withoutAddresses(text: string): string {
  return text.replace(ADDRESS, '$1…');
}

function escape(text: string): string {
  return visible(text).replace(/[\\`*[\]<>|~$]|&(?=#?\w+;)|(?<![a-z0-9])_|_(?![a-z0-9])/gi, '\\$&');
}

export function code(text: string): string {
  const content = visible(text) || ' ';
  const ticks = backticksFor(content, 1);
  const pad = /^[` ]|[` ]$/.test(content) ? ' ' : '';
  return `${ticks}${pad}${content}${pad}${ticks}`;
}

/** A table splits its cells before it looks for code spans. */
export function codeInTable(text: string): string {
  return code(text).replace(/(\\*)\|/g, '$1$1\\|');
}

export function fenced(text: string, tag = ''): string {
  const fence = backticksFor(text, 3);
  return `${fence}${tag}\n${text}\n${fence}`;
}

/** `label` is Markdown already. */
export function link(label: string, url: string): string {
  return `[${label}](${url.replaceAll('(', '%28').replaceAll(')', '%29')})`;
}

/** `title` is our own words. */
export function folded(title: string, body: string): string {
  return `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}

export function paragraphs(parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** As many rows as fit in `room` characters, then a row that counts the rest. */
export function bounded(rows: readonly string[], room: number): string {
  let used = 0;
  const shown = rows.filter((row) => (used += row.length + 1) <= room);
  return [...shown, ...(shown.length < rows.length ? [`- and ${rows.length - shown.length} more`] : [])].join(
    '\n',
  );
}

export function visible(text: string): string {
  return text.replace(INVISIBLE, '\uFFFD');
}

function backticksFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

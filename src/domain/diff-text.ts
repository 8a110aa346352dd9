import type { FileChange, Hunk } from './file-change.js';

const MARKERS = { added: '+', removed: '-', context: ' ' } as const;
/** git counts only line feeds, but a compiler or a model may start a new line at any of these. */
const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/g;

/** A diff as a model reads it. Every line of code starts with a marker and a number, so none can pose as a heading. */
export function diffText(file: FileChange, hunks: readonly Hunk[], note = ''): string {
  const status = file.status === 'renamed' ? `renamed from ${pathText(file.basePath)}` : file.status;
  const blocks = hunks.map((hunk) =>
    hunk.map(({ kind, number, text }) => prefixLines(`${MARKERS[kind]}${number}|`, text)).join('\n'),
  );
  return `## ${pathText(file.path)} (${status}${note})\n${blocks.join('\n...\n')}`;
}

export function pathText(path: string): string {
  return /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;
}

/** Marks every line of someone's text as quoted, so that none of it can close the section that it is in. */
export function quoted(text: string): string {
  return prefixLines('> ', text.trim());
}

function prefixLines(prefix: string, text: string): string {
  return prefix + text.replace(LINE_BREAK, `\n${prefix}`);
}

import { squeeze } from '../../domain/text.js';

export interface Lines {
  first: number;
  last: number;
}

/** Finds code in a text whatever its spacing and line breaks. */
export class QuoteIndex {
  private readonly text: string;
  /** Where each line ends in `text`. */
  private readonly ends: number[];

  constructor(lines: readonly string[]) {
    const squeezed = lines.map(squeeze);
    let end = 0;
    this.text = squeezed.join('');
    this.ends = squeezed.map((line) => (end += line.length));
  }

  /** Every place where `quote` stands, in order. */
  find(quote: string): Lines[] {
    const needle = squeeze(quote);
    const found: Lines[] = [];
    let first = 0;
    for (let at = needle ? this.text.indexOf(needle) : -1; at >= 0; at = this.text.indexOf(needle, at + 1)) {
      while ((this.ends[first] ?? Infinity) <= at) first++;
      let last = first;
      while ((this.ends[last] ?? Infinity) < at + needle.length) last++;
      found.push({ first: first + 1, last: last + 1 });
    }
    return found;
  }
}

const GUTTER = /^\s*[+-]?\s*\d+\s*\|/;
const ELLIPSIS = /^\W*(?:\.\.\.|…)\W*$|\s(?:\.\.\.|…)\s|\n/m;

/** A quotation as it was written, and then without what models copy along with the code. */
export function listQuoteVariants(quote: string): string[] {
  const lines = quote
    .replace(/^\s*```\w*\n|\n```\s*$/g, '')
    .replace(/^`([^`]+)`$/, '$1')
    .split('\n');
  const without = (decoration: RegExp): string =>
    lines.map((line) => line.replace(decoration, '')).join('\n');
  // Code's own `\n`, written with one backslash, reads in JSON as a line break.
  return [
    ...new Set([
      quote,
      without(GUTTER),
      without(/^[+-]/),
      JSON.stringify(quote)
        .slice(1, -1)
        .replace(/\\(["\\])/g, '$1'),
    ]),
  ];
}

/** The lines of a quotation that skips some code, or mixes removed lines with added ones. */
export function splitQuote(quote: string): string[] {
  return quote
    .split('\n')
    .map((line) => line.replace(GUTTER, '').replace(/^[+-]/, ''))
    .flatMap((line) => line.split(ELLIPSIS))
    .filter((piece) => /\w/.test(piece));
}

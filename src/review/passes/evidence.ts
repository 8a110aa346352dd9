import { detectFileKind } from '../../analysis/paths.js';
import type { FileChange } from '../../domain/file-change.js';
import type { Snapshot } from '../../domain/snapshot.js';
import { squeeze } from '../../domain/text.js';
import { QuoteIndex, listQuoteVariants } from '../aggregate/quotes.js';

const SHORTEST_EVIDENCE = 8;
const MOST_HITS = 20;
const COMMENT = /(?:^\s*(?:\* |-- |<!--)|(?:^|\s)(?:\/\/|\/\*|# )).*/;

/**
 * The path of the head's file whose code a quotation is: `file`, or another that is not documentation. A comment
 * proves nothing, and the author of the change may have written it to be quoted.
 */
export async function findEvidence(
  quote: string,
  file: FileChange,
  head: Snapshot,
): Promise<string | undefined> {
  if (holdsEvidence(quote, file.head.lines)) return file.path;
  for (const code of listQuotedCode(quote)) {
    const [longest = ''] = code
      .split('\n')
      .map((line) => line.trim())
      .sort((a, b) => b.length - a.length);
    const accepts = (path: string): boolean => detectFileKind(path) !== 'documentation';
    // A search that fails shows nothing, and the finding then stands.
    const hits = await head
      .search({ text: longest, regex: false, accepts, limit: MOST_HITS })
      .catch(() => []);
    for (const { path } of hits) {
      const holder = await head.read(path);
      if (holder.kind === 'text' && holdsEvidence(quote, holder.lines)) return path;
    }
  }
  return undefined;
}

export function holdsEvidence(quote: string, lines: readonly string[]): boolean {
  const index = new QuoteIndex(withoutComments(lines));
  return listQuotedCode(quote).some((code) => index.find(code).length > 0);
}

function listQuotedCode(quote: string): string[] {
  return listQuoteVariants(quote)
    .map((variant) => withoutComments(variant.split('\n')).join('\n'))
    .filter((code) => squeeze(code).length >= SHORTEST_EVIDENCE);
}

function withoutComments(lines: readonly string[]): string[] {
  return lines.map((line) => line.replace(COMMENT, ''));
}

import { detectFileKind } from '../../analysis/paths.js';
import type { FileChange } from '../../domain/file-change.js';
import type { Snapshot } from '../../domain/snapshot.js';
import { squeeze } from '../../domain/text.js';
import { QuoteIndex, listQuoteVariants } from '../aggregate/quotes.js';

const SHORTEST_EVIDENCE = 8;
const MOST_HITS = 20;
const COMMENT = /(?:^\s*(?:\* |-- |<!--)|(?:^|\s)(?:\/\/|\/\*|# )).*/;

/**
 * Whether a quotation is code of the head: of `file`, or of another file that is not documentation. A comment
 * proves nothing, and the author of the change may have written it to be quoted.
 */
export async function isEvidence(quote: string, file: FileChange, head: Snapshot): Promise<boolean> {
  for (const variant of listQuoteVariants(quote)) {
    const quoted = withoutComments(variant.split('\n'));
    const code = quoted.join('\n');
    if (squeeze(code).length < SHORTEST_EVIDENCE) continue;
    const isIn = (lines: readonly string[]): boolean =>
      new QuoteIndex(withoutComments(lines)).find(code).length > 0;
    if (isIn(file.head.lines)) return true;

    const [longest = ''] = quoted.map((line) => line.trim()).sort((a, b) => b.length - a.length);
    const accepts = (path: string): boolean => detectFileKind(path) !== 'documentation';
    // A search that fails shows nothing, and the finding then stands.
    const hits = await head
      .search({ text: longest, regex: false, accepts, limit: MOST_HITS })
      .catch(() => []);
    const holders = await Promise.all(hits.map(({ path }) => head.read(path)));
    if (holders.some((holder) => holder.kind === 'text' && isIn(holder.lines))) return true;
  }
  return false;
}

function withoutComments(lines: readonly string[]): string[] {
  return lines.map((line) => line.replace(COMMENT, ''));
}

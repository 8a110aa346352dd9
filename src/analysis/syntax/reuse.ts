import { Edit as TreeEdit, type Point, type Tree } from 'web-tree-sitter';
import type { Edit } from '../../domain/change.js';
import { findLineStarts } from '../../domain/text.js';

/** A text that was parsed a moment ago, and the edits that turn it into another. Both end in a line break. */
export interface EarlierText {
  text: string;
  edits: readonly Edit[];
}

/**
 * A copy of the earlier text's tree, from which the parser can take what the edits left alone. Undefined if
 * the texts also differ elsewhere, as they do where only one of them has a credential masked.
 */
export function copyWithEdits(tree: Tree, earlier: EarlierText, text: string): Tree | undefined {
  const [before, after] = [findLineStarts(earlier.text), findLineStarts(text)];
  const changes: TreeEdit[] = [];
  let [inBefore, inAfter] = [0, 0];
  for (const { base, head } of earlier.edits) {
    const [from, to] = [before[base.offset], before[base.offset + base.count]];
    const [start, end] = [after[head.offset], after[head.offset + head.count]];
    if (from === undefined || to === undefined || start === undefined || end === undefined) return undefined;
    if (earlier.text.slice(inBefore, from) !== text.slice(inAfter, start)) return undefined;
    // The edits before this one have been made, so it begins where it does in the new text.
    changes.push(
      new TreeEdit({
        startIndex: start,
        oldEndIndex: start + to - from,
        newEndIndex: end,
        startPosition: startOfRow(head.offset),
        oldEndPosition: startOfRow(head.offset + base.count),
        newEndPosition: startOfRow(head.offset + head.count),
      }),
    );
    [inBefore, inAfter] = [to, end];
  }
  if (earlier.text.slice(inBefore) !== text.slice(inAfter)) return undefined;
  const copy = tree.copy();
  for (const change of changes) copy.edit(change);
  return copy;
}

function startOfRow(row: number): Point {
  return { row, column: 0 };
}

import { findNodeAtLocation, parseTree } from 'jsonc-parser';

/** A notebook with its cells' outputs and attachments emptied. Every other line keeps its number. */
export function withoutOutputs(notebook: string): string {
  const root = parseTree(notebook);
  const cells = (root && findNodeAtLocation(root, ['cells'])?.children) ?? [];
  const spans = cells
    .flatMap((cell) => ['outputs', 'attachments'].flatMap((key) => findNodeAtLocation(cell, [key]) ?? []))
    .sort((a, b) => a.offset - b.offset);
  let done = 0;
  const pieces = spans.map(({ offset, length }) => {
    const kept = notebook.slice(done, offset + 1);
    done = offset + length - 1;
    return kept + notebook.slice(offset + 1, done).replace(/[^\n]+/g, '');
  });
  return pieces.join('') + notebook.slice(done);
}

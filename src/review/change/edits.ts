import { MASK } from '../../analysis/secrets/mask.js';
import type { Edit } from '../../domain/change.js';
import type { FileChange } from '../../domain/file-change.js';
import type { Comparison } from '../../domain/snapshot.js';

export type ReadFile = Omit<FileChange, 'edits'>;

export async function withEdits(files: ReadFile[], comparison: Comparison): Promise<FileChange[]> {
  const twoSided = files.filter(({ base, head }) => base.lines.length > 0 && head.lines.length > 0);
  const edits = await comparison.edits(twoSided);
  const editsByFile = new Map(twoSided.map((file, index) => [file, edits[index]]));
  return files.map((file) => ({
    ...file,
    edits: (editsByFile.get(file)?.flatMap((edit) => withoutMark(edit, file)) ?? wholeFile(file)).filter(
      (edit) => !isInOutput(edit, file),
    ),
  }));
}

/** A notebook's outputs are read as empty lines. */
function isInOutput(edit: Edit, file: ReadFile): boolean {
  return (
    /\.ipynb$/i.test(file.path) &&
    (['base', 'head'] as const).every((side) =>
      file[side].lines.slice(edit[side].offset, edit[side].offset + edit[side].count).every((line) => !line),
    )
  );
}

/** To git a byte-order mark changes the first line. To a reader it does not. */
function withoutMark(edit: Edit, { base, head }: ReadFile): Edit[] {
  const isFirstLine = [edit.base, edit.head].every(({ offset, count }) => offset === 0 && count > 0);
  if (!isFirstLine) return [edit];
  const [removed, added] = [base.lines.slice(0, edit.base.count), head.lines.slice(0, edit.head.count)];
  // Only a side's first line can have had the mark. Masked lines may be alike and still differ.
  const [inBase, inHead] =
    [
      [0, added.indexOf(removed[0] ?? '')],
      [removed.indexOf(added[0] ?? ''), 0],
    ].find(([from = -1, to = -1]) => from >= 0 && to >= 0 && !added[to]?.includes(MASK)) ?? [];
  if (inBase === undefined || inHead === undefined) return [edit];
  return [
    { base: { offset: 0, count: inBase }, head: { offset: 0, count: inHead } },
    {
      base: { offset: inBase + 1, count: removed.length - inBase - 1 },
      head: { offset: inHead + 1, count: added.length - inHead - 1 },
    },
  ].filter((part) => part.base.count + part.head.count > 0);
}

function wholeFile({ base, head }: ReadFile): Edit[] {
  const edit = {
    base: { offset: 0, count: base.lines.length },
    head: { offset: 0, count: head.lines.length },
  };
  return edit.base.count + edit.head.count > 0 ? [edit] : [];
}

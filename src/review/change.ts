import { isGeneratedPath, isLockFile, isVendoredPath, detectFileKind, riskRank } from '../analysis/paths.js';
import { MASK } from '../analysis/secrets/mask.js';
import type { ChangedPath, Edit, SkippedFile } from '../domain/change.js';
import type { Change, FileChange } from '../domain/file-change.js';
import { compareText } from '../domain/finding.js';
import { globMatcher } from '../domain/globs.js';
import { LIMITS } from '../domain/limits.js';
import type { Comparison, PathAttributes, SourceText, TreeEntry } from '../domain/snapshot.js';
import { machineWritten } from './machine-written.js';

type ReadFile = Omit<FileChange, 'edits'>;

const NOTHING: SourceText = { lines: [], secrets: [] };

/** Sorts every changed path into a file to review, or a skipped one with its reason. */
export async function readChange(comparison: Comparison, ignore: readonly string[]): Promise<Change> {
  const [paths, baseEntries, headEntries] = await Promise.all([
    comparison.changedPaths(),
    comparison.base.entries(),
    comparison.head.entries(),
  ]);
  const attributes = await comparison.attributes(paths.map(({ path }) => path));
  const isIgnored = globMatcher(ignore);
  const skipped: SkippedFile[] = [];
  const keep = ({ path }: ChangedPath, reason: string | undefined): boolean => {
    if (reason) skipped.push({ path, reason });
    return !reason;
  };

  const candidates = paths
    .filter((file) =>
      keep(
        file,
        isIgnored(file.path) ? 'ignored by diffjury.yml' : reasonInPath(file.path, attributes.get(file.path)),
      ),
    )
    .filter((file) =>
      keep(file, reasonInEntries(file, baseEntries.get(file.basePath), headEntries.get(file.path))),
    )
    .map((file) => ({ file, rank: riskRank(file.path) }))
    .sort((a, b) => a.rank - b.rank || compareText(a.file.path, b.file.path))
    .map(({ file }) => file);
  for (const { path } of candidates.splice(LIMITS.changedFiles)) {
    skipped.push({ path, reason: `over the limit of ${LIMITS.changedFiles} files`, overLimit: true });
  }

  const read = await Promise.all(
    candidates.map(async (file) => ({ file, sides: await readSides(file, comparison) })),
  );
  const texts = read.flatMap(({ file, sides }): ReadFile[] => {
    const reason =
      typeof sides === 'string'
        ? sides
        : attributes.get(file.path)?.generated === false
          ? undefined
          : machineWritten(sides);
    return keep(file, reason) && typeof sides !== 'string' ? [sides] : [];
  });
  const files = (await withEdits(texts, comparison)).filter((file) =>
    keep(file, file.edits.length === 0 ? reasonForNoEdits(file) : undefined),
  );
  return { files, skipped: skipped.sort((a, b) => compareText(a.path, b.path)) };
}

function reasonInPath(path: string, attributes: PathAttributes = {}): string | undefined {
  if (isLockFile(path)) return 'lock file';
  if (attributes.vendored ?? isVendoredPath(path)) return 'vendored';
  if (attributes.generated ?? isGeneratedPath(path)) return 'generated';
  if (/\.min\.(?:[cm]?js|css)$/i.test(path)) return 'minified';
  // These can be text from end to end, so their content would pass for source.
  if (/\.(?:tar|pdf)$/i.test(path)) return 'binary';
  return /\.svg$/i.test(path) ? 'image' : undefined;
}

function reasonInEntries(
  file: ChangedPath,
  base: TreeEntry | undefined,
  head: TreeEntry | undefined,
): string | undefined {
  if (base?.blob !== head?.blob || base?.type !== head?.type) return undefined;
  return file.status === 'renamed' ? `moved from ${file.basePath} with no edits` : 'only its mode changed';
}

function reasonForNoEdits(file: FileChange): string {
  return file.head.lines.length === 0 ? 'empty' : 'only its line endings changed';
}

/** Both versions, or why the one that matters cannot be read. A file that has become text counts as new. */
async function readSides(file: ChangedPath, comparison: Comparison): Promise<ReadFile | string> {
  const [base, head] = await Promise.all([
    comparison.base.read(file.basePath),
    comparison.head.read(file.path),
  ]);
  const current = head.kind === 'missing' ? base : head;
  if (current.kind === 'unreadable') return current.reason;
  return {
    ...file,
    kind: detectFileKind(file.path),
    base: base.kind === 'text' ? base : NOTHING,
    head: head.kind === 'text' ? head : NOTHING,
  };
}

async function withEdits(files: ReadFile[], comparison: Comparison): Promise<FileChange[]> {
  const twoSided = files.filter(({ base, head }) => base.lines.length > 0 && head.lines.length > 0);
  const edits = await comparison.edits(twoSided);
  const editsByFile = new Map(twoSided.map((file, index) => [file, edits[index]]));
  return files.map((file) => ({
    ...file,
    edits: editsByFile.get(file)?.flatMap((edit) => withoutMark(edit, file)) ?? wholeFile(file),
  }));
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

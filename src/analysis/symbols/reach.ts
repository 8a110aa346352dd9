import { touchesEdit } from '../../domain/change.js';
import { groupBy, unique } from '../../domain/collections.js';
import type { Change, FileChange } from '../../domain/file-change.js';
import type { Comparison } from '../../domain/snapshot.js';
import type { Caller, Reach, SymbolSite } from '../../domain/symbols.js';
import { plural, some } from '../../domain/text.js';
import { isTestPath } from '../paths.js';
import { findGrammar, findTaggedLanguage } from '../syntax/languages.js';
import { withinBytes } from './candidates.js';
import { Neighbourhood } from './neighbourhood.js';
import { type Outlines, type SourceFile, type Unread, wasRead } from './outlines.js';
import { type ChangedTarget, changedTargets, CHANGES, changesCode } from './targets.js';
import { isTested, needsTest, waysInto } from './test-gaps.js';

const CHANGED_BYTES = 2 * 1024 * 1024;
const MOST_TARGETS = 100;
const MOST_CALLERS = 200;

interface ChangedSource {
  head?: SourceFile;
  targets: ChangedTarget[];
  unread: Unread[];
}

export async function findReach(
  change: Change,
  comparison: Comparison,
  outlines: Outlines,
): Promise<Reach | undefined> {
  const files = change.files.filter(
    (file) => findGrammar(file.path) && !isTestPath(file.path) && changesCode(file),
  );
  if (files.length === 0) return undefined;
  const fitting = new Set(
    await withinBytes([[files.map(({ path }) => path)]], CHANGED_BYTES, comparison.head),
  );
  const sources = await Promise.all(
    files.filter(({ path }) => fitting.has(path)).map((file) => readChanged(file, comparison, outlines)),
  );
  const changed = sources
    .flatMap(({ targets }) => targets)
    .sort((a, b) => CHANGES.indexOf(a.change) - CHANGES.indexOf(b.change));
  const targets = changed.slice(0, MOST_TARGETS);
  const ways = new Map(targets.filter(needsTest).map((target) => [target, waysInto(target)]));
  const around = await Neighbourhood.read(
    {
      callees: targets,
      underTest: [...ways.values()].flat(),
      known: sources.flatMap(({ head }) => head ?? []),
    },
    comparison.head,
    outlines,
  );

  const leftOut = unique([
    ...files.map(({ path }) => path).filter((path) => !fitting.has(path)),
    ...changed.slice(MOST_TARGETS).map(({ path }) => path),
    ...around.leftOut,
  ]);
  return {
    callers: findCallers(targets, around, change),
    testGaps: [...ways]
      .filter(([, into]) => !into.some((way) => isTested(way, around)))
      .map(([target]) => toSite(target)),
    notices: listNotices([...sources.flatMap(({ unread }) => unread), ...around.unread], leftOut),
  };
}

async function readChanged(
  file: FileChange,
  comparison: Comparison,
  outlines: Outlines,
): Promise<ChangedSource> {
  const [head, base] = await Promise.all([
    file.head.lines.length > 0 ? outlines.read(comparison.head, file.path) : undefined,
    file.base.lines.length > 0 ? outlines.read(comparison.base, file.basePath) : undefined,
  ]);
  if (head && !wasRead(head)) return { targets: [], unread: [head] };
  const before = base && wasRead(base) ? base : undefined;
  // Definitions that the parser skipped would pass for removed ones. A tagged language's valid code
  // often has errors, and a call of its name is a call whether the definition was removed or skipped.
  if (head?.hasErrors && !before?.hasErrors && !findTaggedLanguage(file.path)) {
    return { head, targets: [], unread: [{ path: file.path, problem: 'it does not parse' }] };
  }
  return { head, targets: changedTargets(file, head, before), unread: [] };
}

/** The product before tests, other files before the callee's own, and one call from each file before a second. */
function findCallers(targets: ChangedTarget[], around: Neighbourhood, change: Change): Caller[] {
  const edits = new Map(change.files.map(({ path, edits }) => [path, edits]));
  const ranked = targets.flatMap((target) =>
    unique([...around.findCandidates(target), target.path]).flatMap((path, nthFile) =>
      unique(around.findCalls(target, path)?.map(({ line }) => line) ?? [])
        .filter((line) => !touchesEdit(edits.get(path) ?? [], 'head', line, line))
        .map((line, nthCall) => {
          const inTest = isTestPath(path);
          const rank = [inTest, nthCall > 0, CHANGES.indexOf(target.change), path === target.path, nthFile];
          return { caller: { callee: toSite(target), path, line, inTest }, rank: rank.map(Number) };
        }),
    ),
  );
  return ranked
    .sort((a, b) => a.rank.map((value, index) => value - (b.rank[index] ?? 0)).find(Boolean) ?? 0)
    .slice(0, MOST_CALLERS)
    .map(({ caller }) => caller);
}

function toSite({ definition, path, line }: ChangedTarget): SymbolSite {
  return { name: definition.name, path, line };
}

function listNotices(unread: Unread[], leftOut: string[]): string[] {
  const failures = [...groupBy(unread, ({ problem }) => problem)].map(
    ([problem, files]) =>
      `The search for callers skipped ${some(unique(files.map(({ path }) => path)))}: ${problem}.`,
  );
  const limit = `The search for callers left out ${plural(leftOut.length, 'file')} at its size limit: ${some(leftOut)}.`;
  return leftOut.length > 0 ? [...failures, limit] : failures;
}

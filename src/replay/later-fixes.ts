import { groupBy, sum } from '../domain/collections.js';
import { changedLineCount } from '../domain/file-change.js';
import type { Place } from '../domain/finding.js';
import { plural, some } from '../domain/text.js';
import { type Git, GitError } from '../git/git.js';
import { readChange } from '../review/change/read-change.js';
import { blameLines, type Origin } from './blame.js';
import {
  callsItselfFix,
  canBeAtFault,
  isChangeAtFault,
  isRevert,
  isShippedCode,
  listRemovedCode,
  listRepairedLines,
  type RepairedLine,
} from './fix-rule.js';
import { type Commit, compareWithParent, listMergedCommits, shorten } from './history.js';
import { joinPlaces } from './places.js';

export interface LaterFix {
  commit: string;
  title: string;
  /** What it repaired, as lines of the change that wrote it. */
  places: Place[];
}

export interface LaterFixes {
  /** By the commit of the change, the oldest fix first. */
  byChange: ReadonlyMap<string, LaterFix[]>;
  notices: string[];
}

/** A larger fix is a rewrite or a sweep, and does not say where a fault was. A revert may have any number of lines. */
const MOST_FILES = 30;
const MOST_LINES = 50;

/** Traces each fix among `changes`, which are newest first, to the earlier one of them that it repairs. */
export async function findLaterFixes(
  git: Git,
  changes: readonly Commit[],
  signal: AbortSignal,
): Promise<LaterFixes> {
  const byChange = new Map<string, LaterFix[]>();
  const leftOut: { fix: Commit; reason: string }[] = [];
  const [oldest, ...later] = changes.toReversed();
  for (const change of later) {
    for (const fix of await listFixes(git, change)) {
      signal.throwIfAborted();
      // A branch that left before the oldest change holds none of their lines.
      if (!oldest || fix.parent === oldest.parent) continue;
      const traced = await traceFix(git, fix, oldest.parent, changes).catch((error: unknown) => {
        if (error instanceof GitError) return `git could not read the history (${error.message})`;
        throw error;
      });
      if (typeof traced === 'string') leftOut.push({ fix, reason: traced });
      else
        for (const [sha, places] of traced)
          byChange.set(sha, [...(byChange.get(sha) ?? []), { commit: fix.sha, title: fix.title, places }]);
    }
  }
  const notices = [...groupBy(leftOut, ({ reason }) => reason)].map(([reason, group]) => {
    const commits = some(
      group.map(({ fix }) => shorten(fix.sha)),
      10,
    );
    return `${plural(group.length, 'fix was', 'fixes were')} not traced, since ${reason}: ${commits}.`;
  });
  return { byChange, notices };
}

/** A merge that does not call itself a fix, such as that of a release branch, may bring some in. */
async function listFixes(git: Git, change: Commit): Promise<Commit[]> {
  if (callsItselfFix(change)) return [change];
  return change.isMerge ? (await listMergedCommits(git, change)).filter(callsItselfFix).reverse() : [];
}

/** The places that a fix repairs in each change, or why it cannot be told. */
async function traceFix(
  git: Git,
  fix: Commit,
  since: string,
  changes: readonly Commit[],
): Promise<Map<string, Place[]> | string> {
  const comparison = compareWithParent(git, fix);
  if ((await comparison.changedPaths()).length > MOST_FILES) return `more than ${MOST_FILES} files changed`;
  const { files, skipped } = await readChange(comparison, []);
  if (skipped.some(({ kind }) => kind === 'could not review')) return 'a changed file cannot be read';
  const code = files.filter(({ basePath }) => isShippedCode(basePath));
  if (sum(code.map(changedLineCount)) > MOST_LINES && !isRevert(fix))
    return `more than ${MOST_LINES} lines of code changed`;
  const repaired = code.flatMap((file) =>
    listRepairedLines(file).map((line) => ({ ...line, path: file.basePath })),
  );

  const blamed: { line: RepairedLine; origin: Origin }[] = [];
  for (const [path, lines] of groupBy(repaired, (line) => line.path)) {
    const numbers = lines.map(({ number }) => number);
    const origins = await blameLines(git, `${since}..${fix.parent}`, path, numbers);
    for (const line of lines) {
      const origin = origins.get(line.number);
      if (origin) blamed.push({ line, origin });
    }
  }

  const traced = new Map<string, Place[]>();
  for (const [sha, own] of groupBy(blamed, ({ origin }) => origin.commit)) {
    const change = changes.find((each) => each.sha === sha);
    // Lines that a fix changes in passing belong to many changes.
    if (!change || !canBeAtFault(change) || own.length * 2 < repaired.length) continue;
    const removed = isRevert(fix) ? [] : await readRemovedCode(git, change);
    const places = own
      .filter(({ line }) => isChangeAtFault(line, removed))
      .map(({ origin: { path, line } }) => ({ file_path: path, line_start: line, line_end: line }));
    if (places.length * 2 >= repaired.length) traced.set(sha, joinPlaces(places));
  }
  return traced;
}

async function readRemovedCode(git: Git, change: Commit): Promise<string[]> {
  const { files } = await readChange(compareWithParent(git, change), []);
  return files.filter(({ basePath }) => isShippedCode(basePath)).flatMap(listRemovedCode);
}

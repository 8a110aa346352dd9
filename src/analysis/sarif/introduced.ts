import type { FileAnalysis } from '../../domain/analyzer.js';
import { type Edit, touchesEdit } from '../../domain/change.js';
import { groupBy } from '../../domain/collections.js';
import { excerpt, type FileChange } from '../../domain/file-change.js';
import { type Claim, overlap, type Place, type Side } from '../../domain/finding.js';
import { squeeze } from '../../domain/text.js';
import type { Intake, OutsideResult, Site } from './read.js';

export type KnownPaths = Pick<ReadonlySet<string>, 'has'>;
export type Sieve = (files: readonly FileChange[]) => FileAnalysis[];

const MOST_RELATED = 5;
const ELSEWHERE = 'none of its results names a file of this repository. Run the tool from the top folder';

/** Keeps the results that the change introduced. `repository` holds every path of the head. */
export function buildSieve({ results, problem }: Intake, repository?: KnownPaths): Sieve {
  const isElsewhere =
    repository &&
    results.length > 0 &&
    !results.some(({ place }) => place.paths.some((path) => repository.has(path)));
  /** A change's files come in batches, and a flow that crosses two of them is still one result. */
  const reportedIn = new Map<OutsideResult, string>();
  return (files) => {
    const changed = new Map(files.map((file) => [file.path, { ...file, edits: realEdits(file) }]));
    const claims = results.flatMap((result) => {
      const claim = toClaim(result, changed, repository ?? changed);
      if (claim && !reportedIn.has(result)) reportedIn.set(result, claim.file_path);
      return claim && reportedIn.get(result) === claim.file_path ? [claim] : [];
    });
    const byPath = groupBy(claims, (claim) => claim.file_path);
    return files.map(({ path }) => ({
      claims: byPath.get(path) ?? [],
      problem: problem ?? (isElsewhere ? ELSEWHERE : undefined),
    }));
  };
}

/** A result stands where the tool put it if the change wrote that, or else on the last step that it wrote. */
function toClaim(
  { statement, place, steps, isNew }: OutsideResult,
  changed: ReadonlyMap<string, FileChange>,
  known: KnownPaths,
): Claim | undefined {
  const locate = ({ paths, first = 1, last = first }: Site): Place | undefined => {
    const file_path = paths.find((path) => known.has(path));
    return file_path ? { file_path, line_start: first, line_end: last } : undefined;
  };
  const isWritten = (site: Site): boolean => {
    const file = changed.get(locate(site)?.file_path ?? '');
    if (!file) return false;
    if (isNew && site === place) return true;
    const { first, last = 0 } = site;
    return first === undefined ? file.status === 'added' : touchesEdit(file.edits, 'head', first, last);
  };

  const site = isWritten(place) ? place : steps.findLast(isWritten);
  const at = site && locate(site);
  if (!at) return undefined;
  const also_at: Place[] = [];
  for (const other of [place, ...steps].flatMap((each) => locate(each) ?? [])) {
    if (also_at.length < MOST_RELATED && ![at, ...also_at].some((shown) => overlap(shown, other)))
      also_at.push(other);
  }
  return { ...statement(), ...at, side: 'head', also_at };
}

/** Reformatting a line does not introduce what was already wrong with it. */
function realEdits(file: FileChange): Edit[] {
  const code = (edit: Edit, side: Side): string =>
    squeeze(excerpt(file[side], edit[side].offset + 1, edit[side].offset + edit[side].count));
  return file.edits.filter((edit) => code(edit, 'base') !== code(edit, 'head'));
}

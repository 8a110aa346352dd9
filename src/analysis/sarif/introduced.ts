import { posix } from 'node:path';
import type { FileAnalysis } from '../../domain/analyzer.js';
import { type Edit, touchesEdit } from '../../domain/change.js';
import { groupBy, unique } from '../../domain/collections.js';
import { excerpt, type FileChange } from '../../domain/file-change.js';
import { type Claim, overlap, type Place, type Side } from '../../domain/finding.js';
import { plural, some, squeeze } from '../../domain/text.js';
import type { Intake, OutsideResult, Site } from './read.js';

export type KnownPaths = Pick<ReadonlyMap<string, unknown>, 'has' | 'keys'>;
export type Sieve = (files: readonly FileChange[]) => FileAnalysis[];

const MOST_RELATED = 5;
const FROM_THE_TOP = 'Run the tool from the top folder';
const ELSEWHERE = `none of its results names a file of this repository. ${FROM_THE_TOP}`;

/** Keeps the results that the change introduced. `repository` holds every path of the head. */
export function buildSieve({ results, problem, placeless = 0 }: Intake, repository?: KnownPaths): Sieve {
  /** A change's files come in batches, and a flow that crosses two of them is still one result. */
  const reportedIn = new Map<OutsideResult, string>();
  return (files) => {
    const changed = new Map(files.map((file) => [file.path, { ...file, edits: realEdits(file) }]));
    const findPaths = resolvePaths(changed, repository ?? changed);
    const claims = results.flatMap((result) => {
      const claim = toClaim(result, changed, findPaths);
      if (claim && !reportedIn.has(result)) reportedIn.set(result, claim.file_path);
      return claim && reportedIn.get(result) === claim.file_path ? [claim] : [];
    });

    const fits = results.map(({ place }) => findPaths(place));
    const ambiguous = fits.find((paths) => paths.filter((path) => changed.has(path)).length > 1);
    const strangers = repository ? fits.filter((paths) => paths.length === 0).length : 0;
    const isElsewhere = strangers > 0 && strangers === results.length;
    const lost = placeless + (isElsewhere ? 0 : strangers);
    const byPath = groupBy(claims, (claim) => claim.file_path);
    return files.map(({ path }) => ({
      claims: byPath.get(path) ?? [],
      problem:
        problem ??
        (isElsewhere
          ? ELSEWHERE
          : ambiguous && `a result could be about ${some(ambiguous)}. ${FROM_THE_TOP}`),
      caveat:
        lost > 0
          ? `${plural(lost, 'result that names', 'results that name')} no file of this repository`
          : undefined,
    }));
  };
}

/** Gives the files that a site may mean. A tool that ran in a folder names them from there. */
function resolvePaths(changed: KnownPaths, known: KnownPaths): (site: Site) => string[] {
  const byName = groupBy(known.keys(), (path) => posix.basename(path));
  return ({ paths }) => {
    const exact = paths.find((path) => known.has(path));
    if (exact) return [exact];
    // An absolute path's last reading is its bare name, which would fit any namesake.
    const telling = paths.length > 2 ? paths.filter((path) => path.includes('/')) : paths;
    const deeper = telling.flatMap(
      (path) => byName.get(posix.basename(path))?.filter((each) => each.endsWith(`/${path}`)) ?? [],
    );
    const inChange = unique(deeper).filter((path) => changed.has(path));
    return inChange.length > 0 ? inChange : deeper;
  };
}

/** A result stands where the tool put it if the change wrote that, or else on the last step that it wrote. */
function toClaim(
  { statement, place, steps, isNew }: OutsideResult,
  changed: ReadonlyMap<string, FileChange>,
  findPaths: (site: Site) => string[],
): Claim | undefined {
  const locate = (site: Site): Place | undefined => {
    const { first = 1, last = first } = site;
    const [file_path, other] = findPaths(site);
    return file_path && !other ? { file_path, line_start: first, line_end: last } : undefined;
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

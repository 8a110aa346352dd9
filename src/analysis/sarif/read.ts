import { parseSarif } from './parse.js';
import type { SarifLocation, SarifResult, SarifRun } from './schema.js';
import { type Statement, readStatement } from './statement.js';
import { readingsOfUri } from './uris.js';

/** Lines of the head, in a file that is one of `paths`. Without lines it is the file as a whole. */
export interface Site {
  paths: string[];
  first?: number;
  last?: number;
}

/** What another tool found, in the change or anywhere else. */
export interface OutsideResult {
  /** Put into words on demand: that scans for secrets, and most results lie outside the change. */
  statement: () => Statement;
  place: Site;
  /** The way that data takes to `place`, from its source. */
  steps: Site[];
  /** The tool compared it with a baseline, and it was not there. */
  isNew: boolean;
}

export interface Intake {
  results: OutsideResult[];
  /** Why the results may not be all that there are. */
  problem?: string;
  /** How many results name no place. */
  placeless?: number;
}

const NOT_PROBLEMS = new Set(['pass', 'notApplicable', 'informational']);
const NOT_NEW = new Set(['unchanged', 'absent']);

/** Throws a `UsageError` that names the line and the cause. */
export function readSarif(text: string): Intake {
  const runs = parseSarif(text);
  // By the standard, a run that found nothing has an empty list, and one that failed has none.
  const failed = runs.some(
    ({ results, invocations }) => !results || invocations.some((each) => each.executionSuccessful === false),
  );
  const read = runs.flatMap((run) =>
    (run.results ?? []).filter(isOpen).map((result) => toResult(result, run)),
  );
  return {
    results: read.flat(),
    placeless: read.filter((placed) => placed.length === 0).length,
    problem: failed ? 'the tool says that it did not finish, so results may be missing' : undefined,
  };
}

function isOpen({ kind = 'fail', baselineState = '', suppressions }: SarifResult): boolean {
  const isSuppressed = suppressions.some(({ status = 'accepted' }) => status === 'accepted');
  return !NOT_PROBLEMS.has(kind) && !NOT_NEW.has(baselineState) && !isSuppressed;
}

function toResult(result: SarifResult, run: SarifRun): OutsideResult[] {
  const [place] = result.locations.flatMap((location) => toSite(location, run));
  if (!place) return [];
  const steps = result.codeFlows
    .flatMap(({ threadFlows }) => threadFlows.flatMap(({ locations }) => locations))
    .flatMap(({ location }) => toSite(location, run));
  return [
    { statement: () => readStatement(result, run), place, steps, isNew: result.baselineState === 'new' },
  ];
}

function toSite(location: SarifLocation | undefined, run: SarifRun): Site[] {
  const { artifactLocation, region } = location?.physicalLocation ?? {};
  const paths = artifactLocation ? readingsOfUri(artifactLocation, run) : [];
  if (paths.length === 0) return [];
  if (!region?.startLine) return [{ paths }];
  const { startLine: first, endLine = first, endColumn } = region;
  // The end is exclusive, so a region that stops at column 1 holds nothing of that line.
  return [{ paths, first, last: Math.max(first, endColumn === 1 ? endLine - 1 : endLine) }];
}

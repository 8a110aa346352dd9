import { groupBy } from './collections.js';
import { byPlace, type Finding, OTHER_RULE, placeOf, worstFirst } from './finding.js';
import type { Report, Review } from './report.js';

/** The occurrences of one kind of problem in one file, the worst first. */
export type Group<Member extends Finding = Finding> = [Member, ...Member[]];

export function groupFindings<Member extends Finding>(findings: readonly Member[]): Group<Member>[] {
  const kindOf = ({ id, file_path, side, category, rule = OTHER_RULE }: Finding): string =>
    rule === OTHER_RULE ? id : JSON.stringify([file_path, side, category, rule]);
  return [...groupBy(findings.toSorted(worstFirst), kindOf).values()];
}

/** A group as one finding, which names the others' lines. */
export function collapse([lead, ...others]: Group): Finding {
  return {
    ...lead,
    sources: [...new Set([lead, ...others].flatMap(({ sources }) => sources))],
    also_at: [...lead.also_at, ...others.flatMap((other) => [placeOf(other), ...other.also_at])].sort(
      byPlace,
    ),
  };
}

export function toReport({
  status,
  base,
  head,
  overview,
  findings,
  notes,
  withheld,
  files,
  notices,
  risk,
  usage,
}: Review): Report {
  return {
    version: 1,
    status,
    base,
    head,
    overview,
    findings: groupFindings(findings).map(collapse),
    notes: groupFindings(notes).map(collapse),
    withheld,
    files,
    notices,
    risk,
    usage,
  };
}

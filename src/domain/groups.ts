import { groupBy } from './collections.js';
import { type EditedFinding, type Tally, withoutEditing } from './editing.js';
import { byPlace, type Finding, OTHER_RULE, toPlace, worstFirst } from './finding.js';
import type { Report, Review } from './report.js';

/** The occurrences of one kind of problem in one file, the worst first. */
export type Group<Member extends Finding = Finding> = [Member, ...Member[]];

export function groupFindings<Member extends EditedFinding>(findings: readonly Member[]): Group<Member>[] {
  const keyFor = (finding: Member): string => (finding.editing?.separate ? finding.id : nameKind(finding));
  return [...groupBy(findings.toSorted(worstFirst), keyFor).values()];
}

/** The same for one kind of problem in one file. */
export function nameKind({ id, file_path, side, category, rule = OTHER_RULE }: Tally): string {
  return rule === OTHER_RULE ? id : JSON.stringify([file_path, side, category, rule]);
}

/** A group as one finding, which names the others' lines. */
export function collapse([lead, ...others]: Group): Finding {
  return {
    ...withoutEditing(lead),
    sources: [...new Set([lead, ...others].flatMap(({ sources }) => sources))],
    also_at: [...lead.also_at, ...others.flatMap((other) => [toPlace(other), ...other.also_at])].sort(
      byPlace,
    ),
  };
}

/** For a format that has one list: the findings, and the notes at the lowest severity, where they cannot block. */
export function listWithNotes({ findings, notes }: Review): Finding[] {
  return [...findings, ...notes.map((note): Finding => ({ ...note, severity: 'info' }))];
}

export function toReport(review: Review): Report {
  const { status, base, head, overview, withheld, files, notices, risk, usage } = review;
  const findings = groupFindings(review.findings).map(collapse);
  const notes = groupFindings(review.notes).map(collapse);
  return { version: 1, status, base, head, overview, findings, notes, withheld, files, notices, risk, usage };
}

import { CREDENTIAL_RULE } from '../../analysis/secrets/analyzer.js';
import { unique } from '../../domain/collections.js';
import type { EditorDecision } from '../../domain/editing.js';
import { type Finding, isAtLeast } from '../../domain/finding.js';
import type { Problem } from './answer-format.js';
import type { EditorTask, Known } from './task.js';

const LEFT_OUT = 'the editor left it out, so it stands as it was';

export function leaveUnedited({ severity }: Finding, reason = LEFT_OUT): EditorDecision {
  return { placement: 'comment', severity, reason, unedited: true };
}

/** One decision for each finding of the docket, whatever the editor answered. An unknown id names nothing. */
export function readDecisions(
  problems: readonly Problem[],
  editorTask: EditorTask,
): Map<Finding, EditorDecision> {
  const decisions = new Map<Finding, EditorDecision>();
  for (const problem of problems) {
    const members = unique(problem.ids)
      .flatMap((id) => editorTask.findings.find((finding) => finding.id === id) ?? [])
      .filter((finding) => !decisions.has(finding));
    const lead = chooseLead(members, problem, editorTask);
    for (const finding of members) decisions.set(finding, decide(finding, lead, problem, editorTask));
  }
  return new Map(
    editorTask.findings.map((finding) => [finding, decisions.get(finding) ?? leaveUnedited(finding)]),
  );
}

/** What is already on the pull request speaks for a problem; else its gravest protected finding; else the first. */
function chooseLead(
  members: readonly Finding[],
  problem: Problem,
  editorTask: EditorTask,
): Known | undefined {
  const repeated = editorTask.known.find(({ finding }) =>
    [problem.repeats, ...problem.ids].includes(finding.id),
  );
  const posted = members.find((finding) => editorTask.findState(finding));
  if (repeated && !posted) return repeated;
  const gravest = members
    .filter((finding) => editorTask.isProtected(finding))
    .reduce<Finding | undefined>((a, b) => (a && isAtLeast(a.severity, b.severity) ? a : b), undefined);
  const finding = posted ?? gravest ?? members[0];
  return finding && { finding, state: editorTask.findState(finding) ?? 'comment' };
}

function decide(
  finding: Finding,
  lead: Known | undefined,
  problem: Problem,
  editorTask: EditorTask,
): EditorDecision {
  const { reason, doubt, severity = finding.severity } = problem;
  if (lead && lead.finding !== finding && !mayJoin(finding, lead, editorTask)) {
    return {
      ...leaveUnedited(finding, `it may not be joined to ${lead.finding.id}, so it stands as it was`),
      doubt: lead.state === 'dismissed' ? 'A maintainer dismissed a finding like it.' : doubt,
    };
  }
  return {
    placement: reason ? problem.placement : 'comment',
    severity,
    reason: reason ?? 'no reason was given',
    doubt,
    sameAs:
      lead && lead.finding !== finding
        ? { id: lead.finding.id, change: editorTask.digestChange(lead.finding) }
        : undefined,
  };
}

/** A serious finding is never put behind one that is dismissed or milder, and a secret behind none. */
function mayJoin(finding: Finding, lead: Known, editorTask: EditorTask): boolean {
  if (editorTask.findState(finding) || finding.rule === CREDENTIAL_RULE) return false;
  if (!editorTask.isProtected(finding)) return true;
  return (
    lead.state !== 'dismissed' &&
    editorTask.isProtected(lead.finding) &&
    isAtLeast(lead.finding.severity, finding.severity)
  );
}

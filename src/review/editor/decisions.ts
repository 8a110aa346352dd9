import { unique } from '../../domain/collections.js';
import type { EditorDecision } from '../../domain/editing.js';
import { type Finding, isAtLeast } from '../../domain/finding.js';
import type { Problem } from './answer-format.js';
import { type EditorTask, isPublished, type Known, mayJoin } from './task.js';

const LEFT_OUT = 'the editor left it out, so it stands as it was';

export function leaveUnedited({ severity }: Finding, reason = LEFT_OUT): EditorDecision {
  return { placement: 'comment', severity, reason, unedited: true };
}

/** One decision for each finding of the task, whatever the editor answered. An unknown id names nothing. */
export function readDecisions(problems: readonly Problem[], task: EditorTask): Map<Finding, EditorDecision> {
  const decisions = new Map<Finding, EditorDecision>();
  for (const problem of problems) {
    const members = unique(problem.ids)
      .flatMap((id) => task.findings.find((finding) => finding.id === id) ?? [])
      .filter((finding) => !decisions.has(finding));
    const lead = chooseLead(members, problem, task);
    for (const finding of members) decisions.set(finding, decide(finding, lead, problem, task));
  }
  return new Map(task.findings.map((finding) => [finding, decisions.get(finding) ?? leaveUnedited(finding)]));
}

/** What is already on the pull request speaks for a problem; else the first of its gravest findings. */
function chooseLead(members: readonly Finding[], problem: Problem, task: EditorTask): Known | undefined {
  const repeated = task.known.find(({ finding }) => [problem.repeats, ...problem.ids].includes(finding.id));
  const posted = members.find((finding) => task.findState(finding));
  if (repeated && !posted) return repeated;
  const guarded = members.filter(task.isProtected);
  const gravest = (guarded.length > 0 ? guarded : members).reduce<Finding | undefined>(
    (a, b) => (a && isAtLeast(a.severity, b.severity) ? a : b),
    undefined,
  );
  const finding = posted ?? gravest;
  return finding && { finding, state: task.findState(finding) ?? 'comment' };
}

function decide(
  finding: Finding,
  lead: Known | undefined,
  problem: Problem,
  task: EditorTask,
): EditorDecision {
  const { reason, doubt, severity = finding.severity } = problem;
  if (lead && lead.finding !== finding && !mayJoin(finding, lead, task)) {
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
        ? {
            id: lead.finding.id,
            change: task.digestChange(lead.finding),
            isNamed: task.isProtected(finding) && !isPublished(lead),
          }
        : undefined,
  };
}

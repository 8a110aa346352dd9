import { groupBy, unique } from '../../domain/collections.js';
import { type EditorDecision, gatherPlaces, speakFor, toTally } from '../../domain/editing.js';
import { type Finding, isAtLeast, type Severity, worstFirst } from '../../domain/finding.js';
import { sayMuchTheSame } from '../../domain/same-problem.js';
import type { Draft } from '../passes/pass.js';

export interface EditorLimits {
  isProtected: (finding: Finding) => boolean;
  isPosted: (finding: Finding) => boolean;
  isFromModel: (finding: Finding) => boolean;
  findMinSeverity: (finding: Finding) => Severity;
}

/** Findings that become one. The lead's words are posted. */
interface Problem {
  lead: Finding;
  others: Finding[];
  decision: EditorDecision;
  /** The editor would make a note of every one of them. */
  isSmall: boolean;
}

/**
 * Carries the decisions out, as far as the editor may go. Severity and placement are limited here and not when
 * a decision is stored, since a repository's gate can change in between.
 */
export function applyDecisions(
  findings: readonly Finding[],
  decisions: ReadonlyMap<Finding, EditorDecision>,
  limits: EditorLimits,
  record: (finding: Finding, outcome: string) => void,
): Draft[] {
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  const findLead = (finding: Finding): Finding => {
    const lead = byId.get(decisions.get(finding)?.sameAs?.id ?? '');
    // Stored decisions come from several calls, and a chain of them could be a circle.
    return lead && !byId.has(decisions.get(lead)?.sameAs?.id ?? '') ? lead : finding;
  };

  const drafts = [...groupBy(findings, findLead)].flatMap(([lead, members]): Draft[] => {
    const decision = decisions.get(lead);
    const others = members.filter((member) => member !== lead);
    if (!decision) return members;
    if (decision.unedited && others.length === 0) {
      record(lead, decision.reason);
      return [{ ...lead, doubt: decision.doubt }];
    }
    const isSmall = members.every((member) => decisions.get(member)?.placement === 'note');
    const problem = { lead, others, decision, isSmall };
    const draft = combine(problem, limits);
    record(lead, describeEdit(problem, draft));
    for (const other of others) record(other, `joined to ${lead.id}`);
    return [draft];
  });
  return drafts.sort(worstFirst);
}

function combine(problem: Problem, limits: EditorLimits): Draft {
  const { lead, others, decision } = problem;
  const members = [lead, ...others];
  const named = others.filter(
    (other) =>
      limits.isProtected(other) || (isAtLeast(other.severity, 'major') && !sayMuchTheSame(lead, other)),
  );
  return {
    ...lead,
    ...decidePlacement(problem, limits),
    description: speakFor(lead, named),
    sources: unique(members.flatMap(({ sources }) => sources)),
    also_at: gatherPlaces(lead, others),
    editing: {
      raised: members.map(toTally),
      separate: limits.isFromModel(lead),
      repeats: decision.sameAs?.id,
    },
    doubt: decision.doubt,
    originals: members,
  };
}

function decidePlacement(problem: Problem, limits: EditorLimits): Pick<Draft, 'severity' | 'isNote'> {
  const { lead, others, isSmall } = problem;
  const wanted = decideSeverity(problem, limits);
  // Lowering a finding past `min_severity` must not be a way to withhold it.
  const minSeverity = limits.findMinSeverity(lead);
  const isTooMild = !isAtLeast(wanted, minSeverity);
  const severity = isTooMild ? minSeverity : wanted;
  const mustComment =
    limits.isPosted(lead) || [lead, { ...lead, severity }, ...others].some(limits.isProtected);
  return { severity, isNote: (isSmall || isTooMild) && !mustComment };
}

/** The editor's, except that findings which are joined or protected keep the highest that any was given. */
function decideSeverity({ lead, others, decision }: Problem, limits: EditorLimits): Severity {
  const floors = others.length > 0 || limits.isProtected(lead) ? [lead, ...others] : [];
  return floors.reduce(
    (worst, { severity }) => (isAtLeast(worst, severity) ? worst : severity),
    decision.severity,
  );
}

function describeEdit({ lead, decision, isSmall }: Problem, { isNote, severity }: Draft): string {
  const facts = [
    isNote ? 'note' : isSmall ? 'comment, since it may not be a note' : 'comment',
    severity !== lead.severity && `${severity}, not ${lead.severity}`,
    decision.sameAs && `repeats ${decision.sameAs.id}`,
    decision.doubt && `in doubt (${decision.doubt})`,
  ];
  return `${facts.filter(Boolean).join('; ')}: ${decision.reason}`;
}

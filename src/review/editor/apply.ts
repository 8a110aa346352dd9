import { groupBy, unique } from '../../domain/collections.js';
import { type EditorDecision, gatherPlaces, speakFor, toTally } from '../../domain/editing.js';
import { type Finding, isAtLeast, type Severity, worstFirst } from '../../domain/finding.js';
import type { Draft } from '../passes/pass.js';

export interface Limits {
  isProtected(finding: Finding): boolean;
  isPosted(finding: Finding): boolean;
  isFromModel(finding: Finding): boolean;
  minSeverity: Severity;
}

/**
 * Carries the decisions out, as far as the editor may go. The limits are applied here and not when a decision
 * is stored, since a repository's gate can change in between.
 */
export function applyDecisions(
  findings: readonly Finding[],
  decisions: ReadonlyMap<Finding, EditorDecision>,
  limits: Limits,
  record: (finding: Finding, outcome: string) => void,
): Draft[] {
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  const findLead = (finding: Finding): Finding => {
    const lead = byId.get(decisions.get(finding)?.sameAs?.id ?? '');
    // Stored decisions come from several calls, and a chain of them could be a circle.
    return lead && !byId.has(decisions.get(lead)?.sameAs?.id ?? '') ? lead : finding;
  };

  const drafts = [...groupBy(findings, findLead)].map(([lead, members]): Draft => {
    const decision = decisions.get(lead);
    const joined = members.filter((member) => member !== lead);
    if (!decision) return lead;
    if (decision.unedited && joined.length === 0) {
      record(lead, decision.reason);
      return { ...lead, doubt: decision.doubt };
    }

    const verdicts = members.flatMap((member) => decisions.get(member) ?? []);
    const guarded = members.filter((member) => limits.isProtected(member));
    // Findings that are joined keep the highest severity that any of them was given.
    const floors = (joined.length > 0 ? members : guarded).map(({ severity }) => severity);
    const wanted = [decision.severity, ...floors].reduce((a, b) => (isAtLeast(a, b) ? a : b));
    const isTooMild = !isAtLeast(wanted, limits.minSeverity);
    const severity = isTooMild ? limits.minSeverity : wanted;
    const isPlayedDown = isTooMild || verdicts.every(({ placement }) => placement === 'note');
    const isHeld = guarded.length > 0 || limits.isProtected({ ...lead, severity }) || limits.isPosted(lead);
    const isNote = isPlayedDown && !isHeld;

    const outcome = [
      isNote ? 'note' : isPlayedDown ? 'comment, since it may not be a note' : 'comment',
      severity !== lead.severity && `${severity}, not ${lead.severity}`,
      decision.sameAs && `repeats ${decision.sameAs.id}`,
      decision.doubt && `in doubt (${decision.doubt})`,
    ];
    record(lead, `${outcome.filter(Boolean).join('; ')}: ${decision.reason}`);
    for (const member of joined) record(member, `joined to ${lead.id}`);
    return {
      ...lead,
      severity,
      description: speakFor(
        lead,
        joined.filter((member) => guarded.includes(member)),
      ),
      sources: unique([lead, ...joined].flatMap(({ sources }) => sources)),
      also_at: gatherPlaces(lead, joined),
      editing: {
        raised: members.map(toTally),
        separate: limits.isFromModel(lead),
        repeats: decision.sameAs?.id,
      },
      isNote,
      doubt: decision.doubt,
      joined,
    };
  });
  return drafts.sort(worstFirst);
}

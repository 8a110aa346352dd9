import type { Finding } from './finding.js';
import { groupFindings } from './groups.js';
import type { Report } from './report.js';
import { scoreRisk } from './risk.js';
import { plural } from './text.js';
import {
  blocks,
  isBoundByGate,
  isGated,
  type Outcome,
  outstanding,
  type Rules,
  type TrackedFinding,
  type Tracking,
} from './tracking.js';

/** What a gate holds against a change's findings and risk. It passes when there is nothing. */
export function objectionsTo(findings: readonly Finding[], risk: Report['risk'], rules: Rules): string[] {
  const blocking = groupFindings(findings.filter((finding) => blocks(finding, rules))).length;
  const tooRisky = risk && rules.fail_on_risk !== undefined && risk.score >= rules.fail_on_risk;
  return [
    ...(blocking > 0 ? [`${plural(blocking, 'finding is', 'findings are')} ${rules.fail_on} or worse`] : []),
    ...(tooRisky ? [`the risk score of ${risk.score} is at or above ${rules.fail_on_risk}`] : []),
  ];
}

/** The risk with the findings that stand now. Authors cannot lower it by their own word where it is a gate. */
export function standingRisk(tracking: Tracking, { riskFactors, notes = [] }: Outcome): Report['risk'] {
  const open = outstanding(tracking);
  const isClearedByAuthor = (finding: TrackedFinding): boolean =>
    tracking.rules.fail_on_risk !== undefined &&
    !finding.fixed &&
    finding.votes.every(({ by }) => isBoundByGate(by, tracking));
  const counted = tracking.findings.filter((finding) => open.includes(finding) || isClearedByAuthor(finding));
  return riskFactors && scoreRisk(riskFactors, [...counted, ...notes]);
}

/** Why a pull request may not be merged yet. What was not reviewed cannot pass a gate. */
export function gateObjections(tracking: Tracking, head: string): string[] {
  const { rules, override } = tracking;
  if (!isGated(rules) || (override?.head === head && !isBoundByGate(override.by, tracking))) return [];
  const outcome = tracking.outcome?.head === head ? tracking.outcome : undefined;
  return [
    ...objectionsTo(outstanding(tracking), outcome && standingRisk(tracking, outcome), rules),
    ...(outcome?.status === 'partial' ? ['the review is partial'] : []),
    ...(outcome?.status === 'failed' ? ['the review failed'] : []),
    ...(outcome?.awaitsMaintainer && rules.fail_on !== 'never'
      ? ['a maintainer has yet to ask for the full review']
      : []),
  ];
}

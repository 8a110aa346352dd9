import type { Thresholds } from '../config/thresholds.js';
import type { Finding } from '../domain/finding.js';
import { groupFindings } from '../domain/groups.js';
import type { Report, Review } from '../domain/report.js';
import { scoreRisk } from '../domain/risk.js';
import { plural } from '../domain/text.js';
import {
  blocks,
  isBoundByGate,
  isGated,
  type Outcome,
  listOpenFindings,
  mayOverride,
  type Rules,
  type TrackedFinding,
  type Tracking,
} from '../domain/tracking.js';
import { type PullRecord, wasSkippedForPause } from './record.js';

export const GATE_RESULTS = ['passed', 'failed', 'incomplete'] as const;

export interface Gate extends Thresholds {
  /** `incomplete` when nothing is held against the change, but not all of it was reviewed. */
  result: (typeof GATE_RESULTS)[number];
  objections: string[];
}

/** The gate of one review by itself, such as a local one. */
export function decideGate(
  { findings, risk, status }: Pick<Review, 'findings' | 'risk' | 'status'>,
  rules: Rules,
): Gate {
  const objections = findObjections(findings, risk, rules);
  const unopposed = status === 'complete' ? 'passed' : 'incomplete';
  const { fail_on, fail_on_risk } = rules;
  return { result: objections.length > 0 ? 'failed' : unopposed, objections, fail_on, fail_on_risk };
}

/** The gate of a pull request as an exit code needs it, which tells an incomplete review from a bad change. */
export function decidePullGate(tracking: Tracking, head: string): Gate {
  const { outcome, rules } = tracking;
  const risk = outcome && scoreOpenRisk(tracking, outcome);
  const gate = decideGate(
    { findings: listOpenFindings(tracking), risk, status: outcome?.status ?? 'complete' },
    rules,
  );
  const objections = findGateObjections(tracking, head);
  return gate.result === 'passed' && objections.length > 0 ? { ...gate, result: 'failed', objections } : gate;
}

/** What a gate holds against a change's findings and risk. It passes when there is nothing. */
function findObjections(findings: readonly Finding[], risk: Report['risk'], rules: Rules): string[] {
  const blocking = groupFindings(findings.filter((finding) => blocks(finding, rules))).length;
  const tooRisky = risk && rules.fail_on_risk !== undefined && risk.score >= rules.fail_on_risk;
  return [
    ...(rules.isGateUnknown ? ["the repository's gate cannot be read"] : []),
    ...(blocking > 0 ? [`${plural(blocking, 'finding is', 'findings are')} ${rules.fail_on} or worse`] : []),
    ...(tooRisky ? [`the risk score of ${risk.score} is at or above ${rules.fail_on_risk}`] : []),
  ];
}

/** The risk with the findings that stand now. Authors cannot lower it by their own word where it is a gate. */
export function scoreOpenRisk(tracking: Tracking, { riskFactors, notes = [] }: Outcome): Report['risk'] {
  const open = listOpenFindings(tracking);
  const isClearedByAuthor = (finding: TrackedFinding): boolean =>
    tracking.rules.fail_on_risk !== undefined &&
    !finding.fixed &&
    (!finding.withdrawn || (finding.withdrawn.isAuthorsWord && !tracking.rules.authors_can_dismiss)) &&
    finding.votes.every(({ by }) => isBoundByGate(by, tracking));
  const counted = tracking.findings.filter((finding) => open.includes(finding) || isClearedByAuthor(finding));
  return riskFactors && scoreRisk(riskFactors, [...counted, ...notes]);
}

/** Why a pull request may not be merged yet. What was not reviewed cannot pass a gate. */
export function findGateObjections(tracking: Tracking & Pick<PullRecord, 'run'>, head: string): string[] {
  const { rules, override } = tracking;
  if (!isGated(rules) || (override?.head === head && mayOverride(override, tracking))) return [];
  const outcome = tracking.outcome?.head === head ? tracking.outcome : undefined;
  const isPaused = tracking.run?.head === head && wasSkippedForPause(tracking.run);
  return [
    ...(isPaused ? ['reviews are paused until someone comments /diffjury resume'] : []),
    ...findObjections(listOpenFindings(tracking), outcome && scoreOpenRisk(tracking, outcome), rules),
    ...(outcome?.status === 'partial' ? ['the review is partial'] : []),
    ...(outcome?.status === 'failed' ? ['the review failed'] : []),
    ...(outcome?.awaitsMaintainer && rules.fail_on !== 'never'
      ? ['a maintainer has yet to ask for the full review']
      : []),
  ];
}

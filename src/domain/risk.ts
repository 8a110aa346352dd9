import { groupBy, sum } from './collections.js';
import { type EditedFinding, tallyAsRaised } from './editing.js';
import type { Severity } from './finding.js';
import { nameKind } from './groups.js';
import type { Risk, RiskFactor } from './report.js';
import { plural } from './text.js';

const SEVERITY_POINTS: Record<Severity, number> = { critical: 40, major: 15, minor: 3, info: 0 };
const MOST_FOR_FINDINGS = 60;
const MEDIUM = 25;
const HIGH = 60;

/** How much care a change deserves, from 0 to 100. One kind of problem in one file counts once, at its worst. */
export function scoreRisk(ofChange: readonly RiskFactor[], findings: readonly EditedFinding[]): Risk {
  const points = [...groupBy(findings.flatMap(tallyAsRaised), nameKind).values()].map((kind) =>
    kind.reduce((most, { severity }) => Math.max(most, SEVERITY_POINTS[severity]), 0),
  );
  const forFindings = Math.min(MOST_FOR_FINDINGS, sum(points));
  const factors: RiskFactor[] = [
    [
      forFindings,
      `${plural(points.length, 'finding')}${findings.some(({ editing }) => editing) ? ' before editing' : ''}`,
    ],
    ...ofChange,
  ];
  const score = Math.min(100, Math.round(sum(factors.map(([points]) => points))));
  return {
    score,
    level: score >= HIGH ? 'high' : score >= MEDIUM ? 'medium' : 'low',
    reasons: factors
      .filter(([points]) => points > 0)
      .sort(([a], [b]) => b - a)
      .map(([, reason]) => reason),
  };
}

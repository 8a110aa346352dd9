import { CREDENTIAL_RULE } from '../../analysis/secrets/analyzer.js';
import { groupBy, unique } from '../../domain/collections.js';
import {
  byPlace,
  compareText,
  type Finding,
  OTHER_RULE,
  withFreeId,
  worstFirst,
} from '../../domain/finding.js';
import { isSameProblem, sayMuchTheSame } from '../../domain/same-problem.js';
import { findBasis } from './basis.js';
import { type Draft, isFromModel, type Pass } from './pass.js';

/** How much of the remaining doubt goes when an analyzer and a model agree. */
const AGREEMENT = 0.5;

export const mergeExactRepeats: Pass = (findings, { workspace }) =>
  mergeFindings(findings, (source) => isFromModel(source, workspace));

/** Keeps the gravest, and then the most confident, of each problem's findings. The order in which they arrive makes no difference. */
export function mergeFindings(
  findings: readonly Finding[],
  isReviewer: (source: string) => boolean,
): Draft[] {
  const ordered = findings.toSorted(
    (a, b) =>
      b.confidence - a.confidence || worstFirst(a, b) || compareText(JSON.stringify(a), JSON.stringify(b)),
  );
  const merged = [...groupBy(ordered, ({ file_path }) => file_path).values()].flatMap((inFile) => {
    const problems: [Finding, ...Finding[]][] = [];
    for (const finding of inFile) {
      const problem = problems.find(
        ([kept]) =>
          isSameProblem(kept, finding) &&
          !areToldApart(kept, finding, isReviewer) &&
          !hidesCredential(kept, finding) &&
          !hidesCredential(finding, kept),
      );
      if (problem) problem.push(finding);
      else problems.push([finding]);
    }
    return problems.map((problem) => combine(problem, isReviewer));
  });
  const taken = new Set<string>();
  return merged.map((finding) => withFreeId(finding, taken)).sort(worstFirst);
}

/**
 * One line can have two faults. In other words, two findings are one only if they are as severe and not from one
 * reviewer, unless it names one rule for both; or if an analyzer and a model name the same rule.
 */
function areToldApart(a: Finding, b: Finding, isReviewer: (source: string) => boolean): boolean {
  const [ours = '', theirs = ''] = [a.sources[0], b.sources[0]];
  if (sayMuchTheSame(a, b)) return false;
  if (isReviewer(ours) !== isReviewer(theirs) && a.rule === b.rule) return false;
  const shareRule = a.rule === b.rule && (a.rule ?? OTHER_RULE) !== OTHER_RULE;
  return a.severity !== b.severity || (isReviewer(ours) && ours === theirs && !shareRule);
}

/** A credential needs revoking whatever else is wrong with its line, so no other problem absorbs it. */
function hidesCredential(finding: Finding, other: Finding): boolean {
  const { rule, title, description } = other;
  return (
    finding.rule === CREDENTIAL_RULE &&
    !/secret|credential|password|token|\bkey/i.test([rule, title, description].join(' '))
  );
}

function combine(problem: [Finding, ...Finding[]], isReviewer: (source: string) => boolean): Draft {
  // No merge lowers a severity.
  const [kept = problem[0]] = problem.toSorted(worstFirst);
  const sources = unique(problem.flatMap((finding) => finding.sources));
  const places = new Map(
    problem.flatMap(({ also_at }) => also_at).map((place) => [JSON.stringify(place), place]),
  );
  const layersAgree = sources.some(isReviewer) && !sources.every(isReviewer);
  const confidence = layersAgree
    ? Number((kept.confidence + (1 - kept.confidence) * AGREEMENT).toFixed(3))
    : kept.confidence;
  const basis = findBasis(problem, isReviewer);
  return { ...kept, basis, sources, confidence, also_at: [...places.values()].sort(byPlace) };
}

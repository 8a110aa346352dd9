import type { Finding } from '../../domain/finding.js';
import { isSameProblem, likeness } from '../../domain/same-problem.js';
import { squeeze } from '../../domain/text.js';
import type { TrackedFinding } from '../../domain/tracking.js';

/** An earlier finding, and where its code stands now if it still does. */
export interface Earlier {
  finding: TrackedFinding;
  relocated: TrackedFinding | undefined;
}

const NEAR_LINES = 10;
const ALIKE = 0.6;
/** The share of its tokens that code keeps through a light edit. */
const LIGHT_EDIT = 0.75;

/** The signs that a new finding is an earlier one, the surest first. */
const SIGNS: readonly ((earlier: Earlier, found: TrackedFinding) => boolean)[] = [
  ({ finding }, found) =>
    finding.category === found.category &&
    finding.marks.neighbours === found.marks.neighbours &&
    squeeze(finding.quote ?? '') === squeeze(found.quote ?? ''),
  ({ finding }, found) => finding.id === found.id,
  ({ finding, relocated }, found) =>
    !finding.fixed && relocated !== undefined && isSameProblem(relocated, found),
  // Its code was edited, and the problem is still there.
  ({ finding, relocated }, found) =>
    !finding.fixed &&
    !relocated &&
    (finding.votes.length === 0 || keepsVotes(finding, found)) &&
    finding.category === found.category &&
    ((finding.rule === found.rule && Math.abs(finding.line_start - found.line_start) <= NEAR_LINES) ||
      likeness(finding, found) >= ALIKE),
];

/** Pairs one file's earlier findings with the new ones that are the same problems. */
export function matchFindings(
  earlier: readonly Earlier[],
  found: readonly TrackedFinding[],
): Map<Earlier, TrackedFinding> {
  const pairs = new Map<Earlier, TrackedFinding>();
  const unpaired = new Set(found);
  for (const sign of SIGNS) {
    for (const candidate of unpaired) {
      const matches = earlier.filter(
        (each) => !pairs.has(each) && !isEscalation(each.finding, candidate) && sign(each, candidate),
      );
      const match = matches.find(({ finding }) => finding.rule === candidate.rule) ?? matches[0];
      if (!match) continue;
      pairs.set(match, candidate);
      unpaired.delete(candidate);
    }
  }
  return pairs;
}

/** What was said of some code holds after a light edit, but not for new code, nor a critical finding on it. */
function keepsVotes(before: Finding, now: Finding): boolean {
  const tokenize = ({ quote = '' }: Finding): Set<string> => new Set(quote.match(/[\p{L}\p{N}_$]+|\S/gu));
  const [was, is] = [tokenize(before), tokenize(now)];
  const shared = [...is].filter((token) => was.has(token)).length;
  return now.severity !== 'critical' && shared >= LIGHT_EDIT * Math.max(was.size, is.size);
}

/** A critical problem of another kind is news, whatever was said of a lesser one on the same code. */
export function isEscalation(before: Partial<Pick<Finding, 'severity' | 'rule'>>, now: Finding): boolean {
  return now.severity === 'critical' && before.severity !== 'critical' && before.rule !== now.rule;
}

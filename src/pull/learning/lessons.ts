import { groupBy } from '../../domain/collections.js';
import { digest } from '../../domain/digest.js';
import { type Finding, OTHER_RULE } from '../../domain/finding.js';
import type { Lesson } from '../../domain/lesson.js';
import { isAmong } from '../../domain/roles.js';
import { clip, squeeze } from '../../domain/text.js';
import { findDecidingVote, type Rules, type TrackedFinding, type Tracking } from '../../domain/tracking.js';
import { isEscalation } from '../findings/match.js';

/** What one repository has learned. */
export interface Memory {
  lessons: Lesson[];
  /** How many findings were fixed or accepted, by `ruleKey`. */
  useful: Record<string, number>;
}

export const NO_MEMORY: Memory = { lessons: [], useful: {} };

/** A rule is muted at this many dismissals, if they also outnumber its useful findings by this ratio. */
const MUTING = { dismissals: 5, ratio: 4 } as const;

const LONGEST_CODE = 600;
const SHORTEST_PART = 20;

export function ruleKey({ category, rule = OTHER_RULE }: Pick<Lesson, 'category' | 'rule'>): string {
  return `${category}/${rule}`;
}

export function lessonId(pull: number, source: unknown): string {
  return digest([pull, source], 8);
}

/** A lesson for each finding that this pull request's maintainers called a false positive. */
export function dismissalsIn(tracking: Tracking, pull: number): Lesson[] {
  return tracking.findings.flatMap((finding): Lesson[] => {
    const vote = findDecidingVote(finding, tracking);
    if (vote?.state !== 'false_positive' || vote.via === 'earlier pull request') return [];
    const { by, role, at, reason } = vote;
    const { file_path: path, category, rule, severity } = finding;
    const claim = clip(finding.title ?? finding.description, 160);
    const text = reason ? `${claim} Rejected because: ${reason}` : claim;
    const id = lessonId(pull, finding.id);
    return [
      {
        id,
        kind: 'dismissed',
        text,
        pull,
        by,
        role,
        at,
        path,
        category,
        rule,
        severity,
        reason,
        code: squeezeQuote(finding),
      },
    ];
  });
}

/** A critical finding's dismissal teaches nothing unless the policy would let its author make it now. */
export function selectAllowedLessons(lessons: readonly Lesson[], rules: Rules): Lesson[] {
  return lessons.filter(
    (each) => each.severity !== 'critical' || isAmong(each, rules.who_may_clear_critical),
  );
}

/** Carries over the dismissal of the same code in another pull request, for as long as that is remembered. */
export function inheritDismissal(finding: TrackedFinding, pull: number, { lessons }: Memory): TrackedFinding {
  const paths = [finding.file_path, finding.marks.basePath];
  const lesson = lessons.find(
    (each) =>
      each.pull !== pull &&
      paths.includes(each.path ?? '') &&
      (each.category === finding.category || (each.rule === finding.rule && each.rule !== OTHER_RULE)) &&
      isSameCode(each.code, squeezeQuote(finding)) &&
      !isEscalation(each, finding),
  );
  const votes = finding.votes.filter(({ via }) => via !== 'earlier pull request');
  if (lesson) {
    const { by, role, at, reason } = lesson;
    votes.push({ state: 'false_positive', via: 'earlier pull request', by, role, at, reason });
  }
  return { ...finding, votes };
}

/** The rules that a team keeps rejecting, by `ruleKey`. `other` is no one kind of problem, so it never is. */
export function mutedRules({ lessons, useful }: Memory): Set<string> {
  const dismissed = lessons.filter(
    ({ kind, rule = OTHER_RULE }) => kind === 'dismissed' && rule !== OTHER_RULE,
  );
  return new Set(
    [...groupBy(dismissed, ruleKey)]
      .filter(
        ([rule, { length }]) => length >= Math.max(MUTING.dismissals, MUTING.ratio * (useful[rule] ?? 0)),
      )
      .map(([rule]) => rule),
  );
}

function squeezeQuote({ quote = '' }: Finding): string {
  return squeeze(quote).slice(0, LONGEST_CODE);
}

/** A model may quote a line more or less of the same code the next time. */
function isSameCode(a: string | undefined, b: string): boolean {
  if (!a) return false;
  return a === b || (Math.min(a.length, b.length) >= SHORTEST_PART && (a.includes(b) || b.includes(a)));
}

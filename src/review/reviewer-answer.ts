import { findingsFormat, type ReviewerAnswer } from '../agent/findings-format.js';
import type { AnswerFormat } from '../domain/agent.js';
import type { FileChange } from '../domain/file-change.js';
import { type Claim, isAtLeast } from '../domain/finding.js';
import { clip, oneLine } from '../domain/text.js';
import { Anchorer } from './aggregate/anchor.js';
import type { Reviewer } from './reviewers.js';

/** A reviewer's format, which has it asked once more for a finding that cannot be read, or is serious and unplaced. */
export function reviewerFormat(
  reviewer: Reviewer,
  files: ReadonlyMap<string, FileChange>,
): AnswerFormat<ReviewerAnswer> {
  const anchorer = new Anchorer(files);
  const explainUnplaced = (claim: Claim): string[] => {
    if (!isAtLeast(claim.severity, 'major')) return [];
    const placed = anchorer.anchor(claim);
    return 'reason' in placed
      ? [`"${clip(oneLine(claim.title ?? claim.description), 80)}" (${placed.reason})`]
      : [];
  };
  return {
    ...findingsFormat(reviewer),
    mending: {
      listFaults: ({ claims, unreadable }) => [...unreadable, ...claims.flatMap(explainUnplaced)],
      combine(first, second) {
        const sound = first.claims.filter((claim) => explainUnplaced(claim).length === 0);
        const mended = second.claims.filter((claim) => !sound.some((old) => isRepeat(old, claim)));
        const unplaced = first.claims.filter(
          (claim) =>
            !sound.includes(claim) && !mended.some((other) => other.description === claim.description),
        );
        // Neither silence nor a repeat of another finding mends one that could not be read.
        const news = mended.filter((claim) => !first.claims.some((old) => isRepeat(old, claim)));
        const lost = first.unreadable.slice(news.length);
        return {
          claims: [...sound, ...unplaced, ...mended],
          unreadable: second.unreadable.length > 0 ? second.unreadable : lost,
        };
      },
    },
  };
}

function isRepeat(a: Claim, b: Claim): boolean {
  const isSamePlace = a.file_path === b.file_path && a.line_start === b.line_start;
  return (
    isSamePlace && a.severity === b.severity && (a.title ?? a.description) === (b.title ?? b.description)
  );
}

import { findingsFormat, type ReviewerAnswer } from '../agent/findings-format.js';
import { namesSeriousFinding } from '../agent/read-finding.js';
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
    if (!isSerious(claim)) return [];
    const placed = anchorer.anchor(claim);
    return 'reason' in placed
      ? [`"${clip(oneLine(claim.title ?? claim.description), 80)}" (${placed.reason})`]
      : [];
  };
  return {
    ...findingsFormat(reviewer),
    mending: {
      listFaults: ({ claims, unreadable }) => [
        ...unreadable.map(({ problem }) => problem),
        ...claims.flatMap(explainUnplaced),
      ],
      combine(first, second) {
        const sound = first.claims.filter((claim) => explainUnplaced(claim).length === 0);
        const mended = second.claims.filter((claim) => !sound.some((old) => isRepeat(old, claim)));
        const unplaced = first.claims.filter(
          (claim) =>
            !sound.includes(claim) && !mended.some((other) => other.description === claim.description),
        );
        const news = mended.filter((claim) => !first.claims.some((old) => isRepeat(old, claim)));
        return {
          claims: [...sound, ...unplaced, ...mended],
          unreadable: second.unreadable.length > 0 ? second.unreadable : listUnmended(first.unreadable, news),
        };
      },
      replace(firstText, second) {
        const written = firstText.replace(/<think(?:ing)?>[^]*?(?:<\/think(?:ing)?>|$)/, '');
        if (!namesSeriousFinding(written) || second.claims.some(isSerious)) return second;
        const lost = { problem: 'a serious one in its first answer, which its second lacks', written };
        return { ...second, unreadable: [...second.unreadable, lost] };
      },
    },
  };
}

function isSerious({ severity }: Claim): boolean {
  return isAtLeast(severity, 'major');
}

/** A finding that could not be read is mended by one in the same words, or else by a serious one. */
function listUnmended(
  unreadable: ReviewerAnswer['unreadable'],
  news: readonly Claim[],
): ReviewerAnswer['unreadable'] {
  const left = unreadable.filter(({ written }) => !news.some((claim) => rewrites(claim, written)));
  const others = news.filter((claim) => !unreadable.some(({ written }) => rewrites(claim, written)));
  return left.slice(others.filter(isSerious).length);
}

function rewrites({ title, description }: Claim, written: string): boolean {
  return [title, description].some((words) => words && written.includes(JSON.stringify(words).slice(1, -1)));
}

function isRepeat(a: Claim, b: Claim): boolean {
  const isSamePlace = a.file_path === b.file_path && a.line_start === b.line_start;
  return (
    isSamePlace && a.severity === b.severity && (a.title ?? a.description) === (b.title ?? b.description)
  );
}

import type { FileChange } from '../../domain/file-change.js';
import { isAtLeast } from '../../domain/finding.js';
import type { Review } from '../../domain/report.js';
import type { TrackedFinding } from '../../domain/tracking.js';
import { holdsEvidence } from '../../review/passes/evidence.js';

/**
 * Carries a withdrawal over to the finding as the latest review leaves it. It lapses when the code that refuted
 * the finding is gone, and when the finding is now other code or graver than what was withdrawn.
 */
export function carryWithdrawal(
  before: TrackedFinding,
  now: TrackedFinding,
  { review, files }: { review: Review; files: ReadonlyMap<string, FileChange> },
): TrackedFinding {
  const { withdrawn } = before;
  if (!withdrawn || now.fixed) return now;
  const { path, quote, isChanged } = withdrawn.evidence;
  const file = files.get(path);
  const isAsInBase = !isChanged && !review.files.some((each) => each.path === path);
  const holds =
    now.quote === before.quote &&
    isAtLeast(before.severity, now.severity) &&
    (file ? holdsEvidence(quote, file.head.lines) : isAsInBase);
  return { ...now, withdrawn: holds ? withdrawn : undefined };
}

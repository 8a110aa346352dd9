import { groupBy } from '../../domain/collections.js';
import { type EditedFinding, gatherPlaces, speakFor, tallyAsRaised } from '../../domain/editing.js';
import type { FileChange } from '../../domain/file-change.js';
import { isAtLeast, withFreeId, worstFirst } from '../../domain/finding.js';
import type { Review } from '../../domain/report.js';
import type { TrackedFinding } from '../../domain/tracking.js';
import { digestTests, isMissingTest } from '../../review/result-keys.js';
import type { Reviewer } from '../../review/reviewers.js';
import { takeFingerprint, relocate } from './fingerprint.js';
import { type Earlier, matchFindings } from './match.js';
import { carryWithdrawal } from './withdrawal.js';

/** A review, with what is needed to hold earlier findings against it. */
export interface FinishedReview {
  review: Review;
  files: ReadonlyMap<string, FileChange>;
  /** Any other source of a finding is an analyzer. */
  reviewers: readonly Pick<Reviewer, 'name' | 'version'>[];
}

export interface TrackedFindings {
  /** The earlier findings, brought up to date. */
  known: TrackedFinding[];
  added: TrackedFinding[];
}

/** Carries a pull request's findings over to its latest review. */
export function trackFindings(tracked: readonly TrackedFinding[], finished: FinishedReview): TrackedFindings {
  const { review, files } = finished;
  const byBasePath = new Map([...files.values()].map((file) => [file.basePath, file]));
  const findFile = (finding: TrackedFinding): FileChange | undefined =>
    files.get(finding.file_path) ?? byBasePath.get(finding.marks.basePath) ?? findRenamedFile(finding, files);
  const found = review.findings.flatMap((finding) => startTracking(finding, finished));

  // Findings whose file is gone are paired last, with whatever is left in any file.
  const known = new Map<TrackedFinding, TrackedFinding>();
  const unpaired = new Set(found);
  const byFile = [...groupBy(tracked, findFile)].sort(([a], [b]) => Number(!a) - Number(!b));
  for (const [file, findings] of byFile) {
    const earlier = findings.map((finding): Earlier => ({
      finding,
      relocated: file && relocate(finding, file),
    }));
    const candidates = [...unpaired].filter((each) =>
      file ? each.file_path === file.path : findings.some(({ quote }) => quote === each.quote),
    );
    const pairs = matchFindings(earlier, candidates);
    for (const each of earlier) {
      const again = pairs.get(each);
      if (again) unpaired.delete(again);
      known.set(each.finding, again ? renew(each.finding, again) : settleUnrepeated(each, file, finished));
    }
  }

  for (const again of unpaired) {
    const before = tracked.find(({ id, fixed }) => !fixed && id === again.editing?.repeats);
    const now = before && known.get(before);
    if (!before || !now) continue;
    known.set(before, now.fixed ? renew(before, again) : addRepeat(now, again));
    unpaired.delete(again);
  }

  // An id counts the copies of its code above it, so a new finding can come by one that is taken.
  const taken = new Set(tracked.map(({ id }) => id));
  return {
    known: [...known].map(([before, now]) => carryWithdrawal(before, now, finished)).sort(worstFirst),
    added: [...unpaired].map((finding) => withFreeId(finding, taken)),
  };
}

function startTracking(
  finding: EditedFinding,
  { review, files, reviewers }: FinishedReview,
): TrackedFinding[] {
  const file = files.get(finding.file_path);
  if (!file) return [];
  const { file_path, line_start, line_end } = finding;
  return [
    {
      ...finding,
      commit: review[finding.side],
      firstSeen: {
        base: review.base,
        head: review.head,
        at: new Date().toISOString(),
        file_path,
        line_start,
        line_end,
      },
      promptVersion: reviewers.find(({ name }) => name === finding.sources[0])?.version ?? 'none',
      marks: {
        ...takeFingerprint(finding, file),
        tests: isMissingTest(finding) ? digestTests(files) : undefined,
      },
      votes: [],
    },
  ];
}

/** A model that is asked again may be milder about the same code, which must not open a gate. */
function renew(before: TrackedFinding, again: TrackedFinding): TrackedFinding {
  const { id, firstSeen, promptVersion, quote, marks } = before;
  // A thread that was resolved together with a fix says nothing of the fault when it comes back.
  const votes = before.votes.filter(({ via }) => !before.fixed || via !== 'resolution');
  const isUnchanged = quote === again.quote && marks.leadIn === again.marks.leadIn;
  const severity =
    isUnchanged && isAtLeast(before.severity, again.severity) ? before.severity : again.severity;
  return { ...again, id, firstSeen, promptVersion, votes, severity };
}

/** A finding whose code still stands keeps its place and words when the editor finds it said again elsewhere. */
function addRepeat(finding: TrackedFinding, again: TrackedFinding): TrackedFinding {
  const raised = new Map([finding, again].flatMap(tallyAsRaised).map((tally) => [tally.id, tally]));
  return {
    ...finding,
    description: speakFor(finding, isAtLeast(again.severity, 'major') ? [again] : []),
    also_at: gatherPlaces(finding, [again]),
    editing: { raised: [...raised.values()], separate: true },
  };
}

/** A file that this pull request added has no old name to be followed by, so it is known by its code. */
function findRenamedFile(finding: TrackedFinding, files: FinishedReview['files']): FileChange | undefined {
  return [...files.values()].find((file) => {
    const moved = file.status === 'added' && relocate(finding, file);
    return moved && takeFingerprint(moved, file).neighbours === finding.marks.neighbours;
  });
}

/** What becomes of a finding that the review did not repeat. Silence about unchanged code fixes nothing. */
function settleUnrepeated(
  { finding, relocated }: Earlier,
  file: FileChange | undefined,
  finished: FinishedReview,
): TrackedFinding {
  const { review } = finished;
  if (finding.fixed) return finding;
  if (hasChanged(finding, relocated, file, finished) && wasLookedFor(finding, file, finished))
    return { ...finding, fixed: { head: review.head, at: new Date().toISOString() } };
  return relocated ? { ...relocated, commit: review[finding.side] } : finding;
}

function hasChanged(
  { marks, sources }: TrackedFinding,
  relocated: TrackedFinding | undefined,
  file: FileChange | undefined,
  { reviewers, files }: FinishedReview,
): boolean {
  if (!relocated || !file) return true;
  if (marks.tests !== undefined && marks.tests !== digestTests(files)) return true;
  const now = takeFingerprint(relocated, file);
  // An analyzer always says the same of the same code, so any edit that silences it is a fix.
  const byModel = sources.some((source) => reviewers.some(({ name }) => name === source));
  return byModel ? now.leadIn !== marks.leadIn : now.change !== marks.change;
}

function wasLookedFor(
  { file_path, sources }: TrackedFinding,
  file: FileChange | undefined,
  { review, reviewers }: FinishedReview,
): boolean {
  const outcome = review.files.find(({ path }) => path === (file?.path ?? file_path));
  if (!outcome) return review.status === 'complete';
  // Nothing is left of its change, as when a file is now only renamed.
  if (file?.edits.length === 0) return true;
  // A reviewer may have raised it in a file that is not among those that it is sent.
  const isReadByAll = review.withModels && outcome.status === 'reviewed';
  return (
    file !== undefined &&
    sources.every((source) =>
      reviewers.some(({ name }) => name === source)
        ? outcome.reviewers.includes(source) || isReadByAll
        : !review.faultyAnalyzers.includes(source),
    )
  );
}

import { groupBy } from '../domain/collections.js';
import { type EditedFinding, gatherPlaces, speakFor, tallyAsRaised } from '../domain/editing.js';
import type { FileChange } from '../domain/file-change.js';
import { isAtLeast, withFreeId, worstFirst } from '../domain/finding.js';
import type { Review } from '../domain/report.js';
import type { TrackedFinding } from '../domain/tracking.js';
import { marksOf, relocate } from './marks.js';
import { type Earlier, recognise } from './recognise.js';

/** A finished review, with what is needed to hold earlier findings against it. */
export interface Reading {
  review: Review;
  files: ReadonlyMap<string, FileChange>;
  /** The version of each reviewer's prompt. Any other source is an analyzer. */
  promptVersions: ReadonlyMap<string, string>;
  at: string;
}

export interface Followed {
  /** The earlier findings, brought up to date. */
  known: TrackedFinding[];
  added: TrackedFinding[];
}

/** Carries a pull request's findings over to its latest review. */
export function follow(tracked: readonly TrackedFinding[], reading: Reading): Followed {
  const { review, files } = reading;
  const byBasePath = new Map([...files.values()].map((file) => [file.basePath, file]));
  const fileOf = (finding: TrackedFinding): FileChange | undefined =>
    files.get(finding.file_path) ?? byBasePath.get(finding.marks.basePath) ?? newHomeOf(finding, files);
  const found = review.findings.flatMap((finding) => track(finding, reading));

  // Findings whose file is gone are paired last, with whatever is left in any file.
  const known = new Map<TrackedFinding, TrackedFinding>();
  const unpaired = new Set(found);
  const byFile = [...groupBy(tracked, fileOf)].sort(([a], [b]) => Number(!a) - Number(!b));
  for (const [file, findings] of byFile) {
    const earlier = findings.map((finding): Earlier => ({
      finding,
      standing: file && relocate(finding, file),
    }));
    const candidates = [...unpaired].filter((each) =>
      file ? each.file_path === file.path : findings.some(({ quote }) => quote === each.quote),
    );
    const pairs = recognise(earlier, candidates);
    for (const each of earlier) {
      const again = pairs.get(each);
      if (again) unpaired.delete(again);
      known.set(each.finding, again ? renewed(each.finding, again) : unseen(each, file, reading));
    }
  }

  for (const again of unpaired) {
    const before = tracked.find(({ id, fixed }) => !fixed && id === again.editing?.repeats);
    const now = before && known.get(before);
    if (!before || !now) continue;
    known.set(before, now.fixed ? renewed(before, again) : restated(now, again));
    unpaired.delete(again);
  }

  // An id counts the copies of its code above it, so a new finding can come by one that is taken.
  const taken = new Set(tracked.map(({ id }) => id));
  return {
    known: [...known.values()].sort(worstFirst),
    added: [...unpaired].map((finding) => withFreeId(finding, taken)),
  };
}

function track(finding: EditedFinding, { review, files, promptVersions, at }: Reading): TrackedFinding[] {
  const file = files.get(finding.file_path);
  if (!file) return [];
  const { file_path, line_start, line_end } = finding;
  return [
    {
      ...finding,
      commit: review[finding.side],
      firstSeen: { base: review.base, head: review.head, at, file_path, line_start, line_end },
      promptVersion: promptVersions.get(finding.sources[0] ?? '') ?? 'none',
      marks: marksOf(finding, file),
      votes: [],
    },
  ];
}

/** A model that is asked again may be milder about the same code, which must not open a gate. */
function renewed(before: TrackedFinding, again: TrackedFinding): TrackedFinding {
  const { id, firstSeen, promptVersion, votes, quote, marks } = before;
  const isUnchanged = quote === again.quote && marks.leadIn === again.marks.leadIn;
  const severity =
    isUnchanged && isAtLeast(before.severity, again.severity) ? before.severity : again.severity;
  return { ...again, id, firstSeen, promptVersion, votes, severity };
}

/** A finding whose code still stands keeps its place and words when the editor finds it said again elsewhere. */
function restated(finding: TrackedFinding, again: TrackedFinding): TrackedFinding {
  const raised = new Map([finding, again].flatMap(tallyAsRaised).map((tally) => [tally.id, tally]));
  return {
    ...finding,
    description: speakFor(finding, isAtLeast(again.severity, 'major') ? [again] : []),
    also_at: gatherPlaces(finding, [again]),
    editing: { raised: [...raised.values()], separate: true },
  };
}

/** A file that this pull request added has no old name to be followed by, so it is known by its code. */
function newHomeOf(finding: TrackedFinding, files: Reading['files']): FileChange | undefined {
  return [...files.values()].find((file) => {
    const moved = file.status === 'added' && relocate(finding, file);
    return moved && marksOf(moved, file).neighbours === finding.marks.neighbours;
  });
}

/** What becomes of a finding that the review did not repeat. Silence about unchanged code fixes nothing. */
function unseen(
  { finding, standing }: Earlier,
  file: FileChange | undefined,
  reading: Reading,
): TrackedFinding {
  const { review, at } = reading;
  if (finding.fixed) return finding;
  if (hasChanged(finding, standing, file, reading) && wasLookedFor(finding, file, reading))
    return { ...finding, fixed: { head: review.head, at } };
  return standing ? { ...standing, commit: review[finding.side] } : finding;
}

function hasChanged(
  { marks, sources }: TrackedFinding,
  standing: TrackedFinding | undefined,
  file: FileChange | undefined,
  { promptVersions }: Reading,
): boolean {
  if (!standing || !file) return true;
  const now = marksOf(standing, file);
  // An analyzer always says the same of the same code, so any edit that silences it is a fix.
  const byModel = sources.some((source) => promptVersions.has(source));
  return byModel ? now.leadIn !== marks.leadIn : now.change !== marks.change;
}

function wasLookedFor(
  { file_path, sources }: TrackedFinding,
  file: FileChange | undefined,
  { review, promptVersions }: Reading,
): boolean {
  const outcome = review.files.find(({ path }) => path === (file?.path ?? file_path));
  if (!outcome) return review.status === 'complete';
  // A reviewer may have raised it in a file that is not among those that it is sent.
  const isReadByAll = review.withModels && outcome.status === 'reviewed';
  return (
    file !== undefined &&
    sources.every((source) =>
      promptVersions.has(source)
        ? outcome.reviewers.includes(source) || isReadByAll
        : !review.faultyAnalyzers.includes(source),
    )
  );
}

import { mapToHeadLine } from '../domain/change.js';
import type { FileChange } from '../domain/file-change.js';
import type { Finding, Place } from '../domain/finding.js';
import { collapse, groupFindings } from '../domain/groups.js';
import type { Reviewed } from '../review/in-process.js';
import type { Case, Label } from './cases.js';
import { isComment, type Score, type ScoredFinding, toScored } from './result.js';

const NEAR_LINES = 3;

/** Whether a label and a finding describe the same problem. */
export type Judge = (label: Label, finding: ScoredFinding) => Promise<boolean>;

/** The comments and the notes as a reader gets them, grouped. */
export function findingsToScore({ review, files }: Reviewed): ScoredFinding[] {
  const group = (findings: readonly Finding[]): ScoredFinding[] =>
    groupFindings(findings.map((finding) => moveToHead(finding, files)))
      .map(collapse)
      .map(toScored);
  return [
    ...group(review.findings),
    ...group(review.notes).map((each) => ({ ...each, note: true as const })),
  ];
}

/** A finding on removed code stands where that code was. */
export function moveToHead(finding: Finding, files: ReadonlyMap<string, FileChange>): Finding {
  if (finding.side === 'head') return finding;
  const edits = files.get(finding.file_path)?.edits ?? [];
  return {
    ...finding,
    line_start: mapToHeadLine(edits, finding.line_start),
    line_end: mapToHeadLine(edits, finding.line_end),
  };
}

export async function scoreFindings(
  { labels, silent = [] }: Pick<Case, 'labels' | 'silent'>,
  findings: readonly ScoredFinding[],
  judge?: Judge,
): Promise<Score> {
  const isScorable = (label: Label): boolean => judge !== undefined || label.line_start !== undefined;
  const scorable = labels.filter(isScorable);
  const candidates = new Map<Label, ScoredFinding[]>();
  for (const label of scorable) {
    const near = findingsNear(label, findings);
    const agreed = judge && (await Promise.all(near.map((finding) => judge(label, finding))));
    candidates.set(label, agreed ? near.filter((_, index) => agreed[index]) : near);
  }

  const labelsByFinding = pairUp(candidates);
  const matched = scorable.flatMap((label) =>
    findings
      .filter((finding) => labelsByFinding.get(finding) === label)
      .map((finding) => ({ label, finding })),
  );
  // A finding that rightly names a label is not held against a silent place beside that label.
  const strays = (finding: ScoredFinding): Place[] => {
    const label = labelsByFinding.get(finding);
    return listPlaces(finding).filter((place) => !label || !isNear(label, place));
  };
  return {
    matched,
    missed: scorable.filter((label) => !matched.some((pair) => pair.label === label)),
    unlabelled: findings.filter((finding) => !labelsByFinding.has(finding)),
    needs_judge: labels.filter((label) => !isScorable(label)),
    silent: silent.map((place) => ({
      place,
      findings: findings.filter(
        (finding) =>
          isComment(finding) &&
          (place.category ?? finding.category) === finding.category &&
          strays(finding).some((stray) => isNear(place, stray)),
      ),
    })),
  };
}

/** Those of the label's own category come first, and then the nearest. */
function findingsNear(label: Label, findings: readonly ScoredFinding[]): ScoredFinding[] {
  return findings
    .map((finding) => ({
      finding,
      differs: Number(finding.category !== label.category),
      lines: Math.min(...listPlaces(finding).map((place) => gap(label, place))),
    }))
    .filter(({ lines }) => lines <= NEAR_LINES)
    .sort((a, b) => a.differs - b.differs || a.lines - b.lines)
    .map(({ finding }) => finding);
}

export function isNear(label: Label, place: Place): boolean {
  return gap(label, place) <= NEAR_LINES;
}

export function listPlaces(finding: ScoredFinding): Place[] {
  return [finding, ...finding.also_at];
}

/** A label with no lines is all over its file, and one with no file is everywhere. */
function gap({ file_path, line_start, line_end }: Label, place: Place): number {
  if (file_path !== undefined && file_path !== place.file_path) return Infinity;
  if (line_start === undefined) return 0;
  return Math.max(0, line_start - place.line_end, place.line_start - (line_end ?? line_start));
}

/**
 * The most pairs that can be made, by augmenting paths. Taking the nearest first can strand a label.
 * Comments are paired before notes, so that they match as many labels as they would alone.
 */
function pairUp(candidates: ReadonlyMap<Label, ScoredFinding[]>): Map<ScoredFinding, Label> {
  const labelsByFinding = new Map<ScoredFinding, Label>();
  for (const withNotes of [false, true]) {
    const listOptions = (label: Label): ScoredFinding[] =>
      candidates.get(label)?.filter((finding) => withNotes || isComment(finding)) ?? [];
    const place = (label: Label, tried: Set<ScoredFinding>): boolean => {
      const options = listOptions(label);
      const taken =
        options.find((finding) => !labelsByFinding.has(finding)) ??
        options.find((finding) => {
          const holder = labelsByFinding.get(finding);
          return holder && !tried.has(finding) && place(holder, tried.add(finding));
        });
      if (taken) labelsByFinding.set(taken, label);
      return taken !== undefined;
    };
    // Labels choose in the order of how well their best candidate fits, so that a match is not lost to a neighbour.
    const misfit = (label: Label): number => Number(listOptions(label)[0]?.category !== label.category);
    const paired = new Set(labelsByFinding.values());
    const waiting = [...candidates.keys()].filter((label) => !paired.has(label));
    for (const label of waiting.sort((a, b) => misfit(a) - misfit(b))) place(label, new Set());
  }
  return labelsByFinding;
}

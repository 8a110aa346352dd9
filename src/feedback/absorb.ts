import { type EditedFinding, tallyAsRaised } from '../domain/editing.js';
import { worstFirst } from '../domain/finding.js';
import { isSameProblem, sayMuchTheSame } from '../domain/same-problem.js';
import { blocks, isBoundByGate, type Outcome, outcomeOf, type Tracking } from '../domain/tracking.js';
import { inheritDismissal, type Memory, mutedRules, ruleKey } from './learning.js';
import { follow, type Reading } from './lifecycle.js';

export interface Circumstances extends Pick<Outcome, 'awaitsMaintainer' | 'ms'> {
  pull: number;
  memory: Memory;
}

/** Makes a review the pull request's latest, and gives the findings that learning held back. */
export function absorbReview(
  tracking: Tracking,
  reading: Reading,
  { pull, memory, awaitsMaintainer, ms }: Circumstances,
): EditedFinding[] {
  const { known, added } = follow(tracking.findings, reading);
  // Authors cannot clear what blocks them, so their own dismissals do not mute it either.
  const ofOthers = memory.lessons.filter(({ by }) => !isBoundByGate(by, tracking));
  const [muted, mutedByOthers] = [mutedRules(memory), mutedRules({ ...memory, lessons: ofOthers })];
  const isMuted = (finding: EditedFinding): boolean =>
    finding.severity !== 'critical' &&
    tallyAsRaised(finding).every((tally) =>
      (blocks(finding, tracking.rules) ? mutedByOthers : muted).has(ruleKey(tally)),
    );
  const heldBack = added.filter(isMuted);
  tracking.findings = [...known, ...added.filter((finding) => !heldBack.includes(finding))]
    .map((finding) => inheritDismissal(finding, pull, memory))
    .sort(worstFirst);

  const mutedNotes = reading.review.notes.filter(isMuted);
  const notes = reading.review.notes.filter((note) => !isMuted(note) && !isTracked(note, tracking));
  tracking.outcome = outcomeOf(
    { ...reading.review, notes },
    { awaitsMaintainer, heldBack: heldBack.length + mutedNotes.length, ms },
  );
  return [...heldBack, ...mutedNotes];
}

/** What the summary lists as a finding, open or dismissed, it does not list again as a note. */
function isTracked(note: EditedFinding, { findings }: Tracking): boolean {
  return findings.some(
    (finding) =>
      !finding.fixed &&
      (finding.id === note.editing?.repeats ||
        (isSameProblem(finding, note) && sayMuchTheSame(finding, note))),
  );
}

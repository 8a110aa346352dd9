import { byPlace, type Finding, type Place, toPlace, type Severity } from './finding.js';
import { clip } from './text.js';

/** As much of a finding as the risk score and learning count by. */
export type Tally = Pick<Finding, 'id' | 'file_path' | 'side' | 'category' | 'rule' | 'severity'>;

/** What the editor did with a finding. Tracking keeps it, and no report shows it. */
export interface Editing {
  /** The findings that this one stands for, as they were before. */
  raised: Tally[];
  /** It was judged a problem of its own, so it is not grouped with others of its rule. */
  separate: boolean;
  /** The id of the pull request's earlier finding that it says again. */
  repeats?: string;
}

export interface EditedFinding extends Finding {
  editing?: Editing;
}

/** The editor's word on one finding. It is stored, so that it is paid for once and does not waver. */
export interface EditorDecision {
  placement: 'comment' | 'note';
  severity: Severity;
  reason: string;
  /** The editor gave no decision that could be carried out. */
  unedited?: boolean;
  /** Why it may be false, for the verifier to settle. */
  doubt?: string;
  /** The finding that speaks for it. */
  sameAs?: {
    id: string;
    /** A digest of the change to that one's file at the time. */
    change: string;
    /** That one had yet to be posted, so its comment names this one, and a dismissal is of both. */
    isNamed: boolean;
  };
}

/** What a pull request has been told so far. */
export interface EarlierReviews {
  overview?: string;
  findings: (Finding & { dismissed: boolean })[];
}

export const NO_EARLIER_REVIEWS: EarlierReviews = { findings: [] };

export function toTally({ id, file_path, side, category, rule, severity }: Finding): Tally {
  return { id, file_path, side, category, rule, severity };
}

/** What a finding counts as. The change can steer the editor, so its work never moves a score. */
export function tallyAsRaised(finding: EditedFinding): Tally[] {
  return finding.editing?.raised ?? [toTally(finding)];
}

export function withoutEditing({ editing: _editing, ...finding }: EditedFinding): Finding {
  return finding;
}

/** The other places of `lead`, once it also speaks for `others`. */
export function gatherPlaces(lead: Finding, others: readonly Finding[]): Place[] {
  const places = [...lead.also_at, ...others.flatMap((other) => [toPlace(other), ...other.also_at])];
  return places.sort(byPlace).filter((place, index) => {
    const previous = places[index - 1];
    return byPlace(place, lead) !== 0 && (!previous || byPlace(place, previous) !== 0);
  });
}

/** The description of `lead`, naming each serious finding behind it, which a wrong join would otherwise hide. */
export function speakFor(lead: Finding, serious: readonly Finding[]): string {
  const mentions = serious.map(
    ({ file_path, line_start, title, description }) =>
      `Also raised at \`${file_path}:${line_start}\`: ${(title ?? clip(description, 300)).replace(/\.?$/, '.')}`,
  );
  return [lead.description, ...mentions.filter((text) => !lead.description.includes(text))].join(' ');
}

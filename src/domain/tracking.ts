import type { EarlierReviews, EditedFinding } from './editing.js';
import { compareText, type Finding, isAtLeast, type Severity } from './finding.js';
import type { Review } from './report.js';
import { type Actor, isAmong, type Reservation } from './roles.js';

export type VoteState = 'false_positive' | 'ignored' | 'accepted';
export type FindingState = 'open' | 'fixed' | 'withdrawn' | VoteState;

/** Who did something, and when. */
export interface Authored extends Actor {
  at: string;
}

/** What someone with write access said of a finding. */
export interface Vote extends Authored {
  state: VoteState;
  via: 'reaction' | 'command' | 'resolution' | 'earlier pull request';
  reason?: string;
}

/** We took a finding back, having found the code that refutes it. It is nobody's vote, and teaches nothing. */
export interface Withdrawal {
  /** The time of the comment that led to it. */
  at: string;
  reason: string;
  /** `isChanged` when the pull request changed that file. */
  evidence: { path: string; quote: string; isChanged: boolean };
  /** That comment was by the pull request's author, whose word opens no gate. */
  isAuthorsWord: boolean;
}

/** A finding's surroundings when it was last found, by which it is known again and seen to have changed. */
export interface Fingerprint {
  basePath: string;
  /** How many times its code stood in the file. */
  copies: number;
  /** A digest of the line before it and the line after. */
  neighbours: string;
  /** A digest of the earlier lines of its block that use the same names. */
  leadIn: string;
  /** A digest of the file's whole change. */
  change: string;
  /** For a finding that a test is missing, a digest of the change's tests. */
  tests?: string;
}

/** A finding through the pushes of a pull request. It keeps the id under which it was first reported. */
export interface TrackedFinding extends EditedFinding {
  /** The commit that its lines are lines of. */
  commit: string;
  firstSeen: {
    base: string;
    head: string;
    at: string;
    line_start: number;
    line_end: number;
    file_path: string;
  };
  promptVersion: string;
  marks: Fingerprint;
  votes: Vote[];
  fixed?: { head: string; at: string };
  withdrawn?: Withdrawal;
}

/** One of our inline comments. */
export interface PostedComment {
  id: string;
  /** What the host's other API calls it. */
  nodeId: string;
  findingIds: string[];
  /** As it is on the host. */
  body: string;
  resolved?: boolean;
  /** Who had resolved its thread by hand when it was last read. */
  resolvedBy?: string;
  /** The kinds of act that left its findings open, and have been explained in its thread. */
  explained?: string[];
  deleted?: boolean;
  /** A digest of the reactions that have been counted. */
  reactions?: string;
}

/** The repository's settings that still matter once a review is over. */
export interface Rules {
  fail_on: Severity | 'never';
  fail_on_risk?: number;
  max_inline_comments: number;
  authors_can_dismiss: boolean;
  /** The repository's file may set a gate that cannot be read, so the gate stays shut. */
  isGateUnknown?: boolean;
  /** The operator's gate. Nothing keeps a finding this severe back, or a commit from its review. */
  floor?: Severity;
  /** Default: anyone with write access. */
  who_may_clear_critical?: Reservation;
}

export interface Outcome extends Omit<
  Review,
  'findings' | 'notes' | 'withheld' | 'trace' | 'faultyAnalyzers' | 'risk'
> {
  /** Missing from what an earlier release stored. */
  notes?: EditedFinding[];
  /** How many findings the review withheld. */
  withheldCount?: number;
  /** An outsider's change, which the models read only when a maintainer asks. */
  awaitsMaintainer: boolean;
  /** How many findings were not posted because the team keeps rejecting their rule. */
  heldBack: number;
  ms: number;
}

/** What is known of one pull request, on any host. Comments are made to match it. */
export interface Tracking {
  author: string;
  rules: Rules;
  outcome?: Outcome;
  findings: TrackedFinding[];
  comments: PostedComment[];
  summary?: { id: string; digest: string };
  /** The findings and commit for which inline comments were last tried, so that they are not tried again. */
  inlineAttempt?: string;
  /** What the host turned down when this was last published, and its words. */
  refusals?: { part: string; cause: string }[];
  paused?: Authored;
  override?: Authored & { reason: string; head: string };
}

export type AuthorAndRules = Pick<Tracking, 'author' | 'rules'>;

const PRECEDENCE: readonly VoteState[] = ['false_positive', 'ignored', 'accepted'];

export function blocks(
  { severity }: Pick<Finding, 'severity'>,
  { fail_on }: Pick<Rules, 'fail_on'>,
): boolean {
  return fail_on !== 'never' && isAtLeast(severity, fail_on);
}

export function isGated({ fail_on, fail_on_risk, isGateUnknown = false }: Rules): boolean {
  return isGateUnknown || fail_on !== 'never' || fail_on_risk !== undefined;
}

/** Whether this is an author who may not open their own pull request's gate. */
export function isBoundByGate(login: string, { author, rules }: AuthorAndRules): boolean {
  return !rules.authors_can_dismiss && login.toLowerCase() === author.toLowerCase();
}

export function mayOverride(actor: Actor, pull: AuthorAndRules): boolean {
  return !isBoundByGate(actor.by, pull) && isAmong(actor, pull.rules.who_may_clear_critical);
}

function mayDismiss(actor: Actor, finding: Pick<Finding, 'severity'>, pull: AuthorAndRules): boolean {
  if (finding.severity === 'critical' && !isAmong(actor, pull.rules.who_may_clear_critical)) return false;
  return !blocks(finding, pull.rules) || !isBoundByGate(actor.by, pull);
}

/** An author's own pause does not hold where there is a gate, and nobody's does under the policy's. */
export function isPaused(tracking: Tracking): boolean {
  const { paused, rules } = tracking;
  return paused !== undefined && !rules.floor && !(isGated(rules) && isBoundByGate(paused.by, tracking));
}

/** The vote that counts: of reactions the most dismissive, unless a command came after it. */
export function findDecidingVote(finding: TrackedFinding, pull: AuthorAndRules): Vote | undefined {
  const cast = (via: Vote['via']): Vote[] => finding.votes.filter((vote) => vote.via === via);
  const counts = (vote: Vote): boolean => vote.state === 'accepted' || mayDismiss(vote, finding, pull);
  const reaction = cast('reaction')
    .filter(counts)
    .sort((a, b) => PRECEDENCE.indexOf(a.state) - PRECEDENCE.indexOf(b.state) || compareText(a.at, b.at))[0];
  const candidates = [...(reaction ? [reaction] : []), ...cast('command').filter(counts)];
  return (
    candidates.sort((a, b) => compareText(a.at, b.at)).at(-1) ??
    cast('earlier pull request').find(counts) ??
    cast('resolution').find((vote) => !blocks(finding, pull.rules) && counts(vote))
  );
}

export function getFindingState(finding: TrackedFinding, pull: AuthorAndRules): FindingState {
  const decided = findDecidingVote(finding, pull)?.state;
  if (decided === 'false_positive') return decided;
  // What was never a fault is not fixed when its code goes.
  if (isWithdrawn(finding, pull)) return 'withdrawn';
  return finding.fixed ? 'fixed' : (decided ?? 'open');
}

/** Accepting a finding after it was withdrawn brings it back. */
function isWithdrawn(finding: TrackedFinding, { rules }: AuthorAndRules): boolean {
  const { withdrawn, votes } = finding;
  return (
    withdrawn !== undefined &&
    !(withdrawn.isAuthorsWord && !rules.authors_can_dismiss && blocks(finding, rules)) &&
    !votes.some(({ state, at }) => state === 'accepted' && Date.parse(at) > Date.parse(withdrawn.at))
  );
}

/** Findings that still want a fix. Accepting one says that it is real, so it stays until it is fixed. */
export function listOpenFindings(tracking: AuthorAndRules & Pick<Tracking, 'findings'>): TrackedFinding[] {
  return tracking.findings.filter((finding) =>
    ['open', 'accepted'].includes(getFindingState(finding, tracking)),
  );
}

/** What the next review must not say again. */
export function recallEarlierReviews(tracking: Tracking): EarlierReviews {
  const open = listOpenFindings(tracking);
  return {
    overview: tracking.outcome?.overview,
    findings: tracking.findings
      .filter(({ fixed }) => !fixed)
      .map((finding) => ({ ...finding, dismissed: !open.includes(finding) })),
  };
}

export function pickRules({
  fail_on,
  fail_on_risk,
  max_inline_comments,
  authors_can_dismiss,
  isGateUnknown,
  floor,
  who_may_clear_critical,
}: Rules): Rules {
  return {
    fail_on,
    fail_on_risk,
    max_inline_comments,
    authors_can_dismiss,
    isGateUnknown,
    floor,
    who_may_clear_critical,
  };
}

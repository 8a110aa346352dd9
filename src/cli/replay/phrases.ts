import type { Spend } from '../../domain/budget.js';
import { groupBy } from '../../domain/collections.js';
import { clip, plural, some } from '../../domain/text.js';
import type { Estimate } from '../../replay/estimate.js';
import { type Commit, shorten } from '../../replay/history.js';
import {
  type ChangeReview,
  type Replay,
  type ReplayedChange,
  type ReplaySummary,
  wasFound,
  wasReviewed,
} from '../../replay/result.js';
import { amount } from '../eval/phrases.js';
import { safe } from '../layout.js';

const LONGEST_TITLE = 60;
const MOST_NOTICES = 10;

function money(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
}

export function describeCost(likely: Estimate | undefined, cap: Spend): string {
  if (!likely) return 'The analyzers run alone, which costs nothing.';
  const most = plural(cap.tokens, 'token');
  const rounded = plural(Number(likely.tokens.toPrecision(2)), 'token');
  if (likely.usd === null)
    return `That is likely to take about ${rounded}, at a price that is not known. The cap is ${most}: one in dollars holds only for a model whose price is known, or is in the operator file.`;
  return `That is likely to cost about ${money(likely.usd)} (${rounded}). The cap is ${money(cap.usd)} or ${most}.`;
}

/** A review that the cap cut short is thrown away, so a run that finished none would only pay again. */
export function adviseAtCap(reviews: readonly ChangeReview[]): string {
  return reviews.some((review) => wasReviewed(review) && review.usage.calls > 0)
    ? 'Run it again to go on from here, or raise --max-usd or --max-tokens.'
    : 'It paid for no whole review. Raise --max-usd or --max-tokens, or lower --jobs.';
}

export function describeReview({ sha, title }: Commit, { status, findings }: ChangeReview): string {
  const outcome = `${status === 'complete' ? '' : `${status}, `}${plural(findings.length, 'comment')}`;
  return safe(`${shorten(sha)} ${clip(title, LONGEST_TITLE)}: ${outcome}`);
}

/** The answer, and then what is needed to weigh it. */
export function describeSummary(summary: ReplaySummary): [answer: string, ...rest: string[]] {
  const { models, branch, changes, reviewed, partial, later_fixed, found, found_by_chance } = summary;
  const count =
    reviewed === changes ? plural(changes, 'change') : `${reviewed} of ${plural(changes, 'change')}`;
  const inPart = partial > 0 ? `, ${partial} of them only in part` : '';
  const scope = `Reviewed ${count} of ${branch} with ${models?.join(' and ') ?? 'the analyzers alone'}${inPart}.`;
  if (reviewed === 0) return ['No change was reviewed.', scope];

  const usd = summary.cost_usd_per_change;
  const comments = plural(Number(summary.comments_per_change?.toFixed(2)), 'comment');
  const rate =
    usd === null ? `${comments} a change, at an unknown price` : `${comments} and ${money(usd)} a change`;
  if (later_fixed === 0) return [`No later fix was traced to a reviewed change; ${rate}.`, scope];
  return [
    `Of ${plural(later_fixed, 'change')} that later needed a fix, ${found} had a finding on those lines; ${rate}.`,
    `As many findings at random lines of the same changes would have hit ${amount(found_by_chance)}.`,
    scope,
  ];
}

export function describeOutcome(change: ReplayedChange): 'found' | 'missed' | 'not reviewed' {
  if (!wasReviewed(change)) return 'not reviewed';
  return wasFound(change) ? 'found' : 'missed';
}

/** What a complete review left unread, which may be why it missed a fix. `listGaps` has that of the others. */
export function listCaveats({ status, notices }: ReplayedChange): string[] {
  return status === 'complete' ? notices : [];
}

/** Whatever was not fully looked at, with the reason. */
export function listGaps({ summary, changes }: Replay): string[] {
  const unfinished = groupNotices(changes, ({ status, notices }) =>
    status === 'complete' ? [] : [[`${status}.`, ...notices].join(' ')],
  );
  const caveats = groupNotices(
    changes.filter(({ later_fixes }) => later_fixes.length === 0),
    listCaveats,
  );
  const unlisted = caveats.length - MOST_NOTICES;
  return [
    ...unfinished,
    ...caveats.slice(0, MOST_NOTICES),
    ...(unlisted > 0 ? [`--format json has ${plural(unlisted, 'more notice')}.`] : []),
    ...summary.notices,
  ];
}

/** Each notice once, after the commits that it is about. */
function groupNotices(
  changes: readonly ReplayedChange[],
  listNotices: (change: ReplayedChange) => string[],
): string[] {
  const all = changes.flatMap((change) => listNotices(change).map((notice) => ({ change, notice })));
  return [...groupBy(all, ({ notice }) => notice)].map(([notice, group]) => {
    const commits = group.map(({ change }) => shorten(change.commit));
    return `${some(commits, 5)}: ${notice}`;
  });
}

import { groupFindings } from '../../domain/groups.js';
import {
  type Authored,
  listOpenFindings,
  type TrackedFinding,
  type Tracking,
} from '../../domain/tracking.js';
import { REFUSALS } from '../../render/replies.js';
import { refuseDismissal } from '../permissions.js';
import type { Command } from './parse.js';

export type VoteCommand = Extract<Command, { name: 'judge' }>;

/** Records a decision on a finding, and on those that are shown together with it, or says why not. */
export function castVote(
  tracking: Tracking,
  { state, id, reason }: VoteCommand,
  act: Authored,
  threadIds: readonly string[],
): string | undefined {
  if (!id && threadIds.length === 0) return REFUSALS['no finding named'];
  const findings = id
    ? findShownWith(id, tracking)
    : tracking.findings.filter((each) => threadIds.includes(each.id));
  if (findings.length === 0) return REFUSALS['unknown finding'];
  const refusal = state === 'accepted' ? undefined : refuseDismissal(act, findings, tracking);
  if (refusal) return refusal;

  for (const finding of findings) {
    const earlier = finding.votes.find(({ via, by }) => via === 'command' && by === act.by);
    // Webhooks can arrive out of order.
    if (earlier && earlier.at > act.at) continue;
    finding.votes = [
      ...finding.votes.filter((vote) => vote !== earlier),
      { ...act, state, reason, via: 'command' },
    ];
  }
  return undefined;
}

function findShownWith(id: string, tracking: Tracking): TrackedFinding[] {
  const inSummary = groupFindings(listOpenFindings(tracking)).find((group) =>
    group.some((each) => each.id === id),
  );
  const inComment = tracking.comments.find(({ findingIds }) => findingIds.includes(id))?.findingIds ?? [id];
  return inSummary ?? tracking.findings.filter((each) => inComment.includes(each.id));
}

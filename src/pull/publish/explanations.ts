import {
  blocks,
  listOpenFindings,
  type PostedComment,
  type TrackedFinding,
  type Vote,
} from '../../domain/tracking.js';
import { explainReaction, explainResolution } from '../../render/concession.js';
import type { PullContext } from '../context.js';
import { refuseDismissal } from '../permissions.js';
import { isRunning, type PullRecord } from '../record.js';
import { ensureReply } from './replies.js';

/** Says once in a finding's thread why resolving it, or a 👎 on it, has left the finding open. */
export async function ensureExplanations(context: PullContext): Promise<void> {
  const { store } = context;
  const record = await store.load();
  // People resolve a thread as they push its fix, which the review under way may be about to find.
  if (!record || record.closed || isRunning(record)) return;
  const open = listOpenFindings(record);
  for (const comment of record.comments.filter(({ deleted }) => !deleted)) {
    const findings = open.filter(({ id }) => comment.findingIds.includes(id));
    for (const [kind, text] of Object.entries(explain(comment, findings, record))) {
      if (!text || comment.explained?.includes(kind)) continue;
      await ensureReply(context, { id: `${kind}_${comment.id}`, thread: { id: Number(comment.id) } }, text);
      await store.note(({ comments }) => {
        const same = comments.find(({ id }) => id === comment.id);
        if (same) same.explained = [...(same.explained ?? []), kind];
      });
    }
  }
}

/** `findings` are the comment's open ones, so a vote against them is one that did not count. */
function explain(
  { resolved, resolvedBy }: PostedComment,
  findings: readonly TrackedFinding[],
  record: PullRecord,
): Record<string, string | undefined> {
  const findRefused = (via: Vote['via']): { by: string; refusal: string } | undefined =>
    findings
      .flatMap(({ votes }) => votes)
      .filter((vote) => vote.via === via && vote.state !== 'accepted')
      .flatMap((vote) => {
        const refusal = refuseDismissal(vote, findings, record);
        return refusal ? { by: vote.by, refusal } : [];
      })[0];
  const [reaction, resolution] = [findRefused('reaction'), findRefused('resolution')];
  const isBlocking = findings.some((finding) => blocks(finding, record.rules));
  // A thread that we have resolved ourselves is about to be opened again.
  const isResolvedInVain = resolvedBy && !resolved && (isBlocking || resolution);
  return {
    reaction: reaction && explainReaction(reaction.by, reaction.refusal),
    resolution: isResolvedInVain ? explainResolution(isBlocking, resolution?.refusal) : undefined,
  };
}

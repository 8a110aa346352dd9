import { unique } from '../domain/collections.js';
import { digest } from '../domain/digest.js';
import { UsageError } from '../domain/errors.js';
import type { PostedComment, Tracking } from '../domain/tracking.js';
import type { PullContext } from './context.js';
import type { Reaction } from './ports/conversation.js';

/** A comment whose reactions are not those that were last counted. */
interface ReactionChange {
  commentId: string;
  /** Undefined when the comment has been deleted. */
  counted?: { digest: string; reactions: Reaction[] };
}

/** Turns the reactions to our comments into votes on their findings, and says whether any had changed. */
export async function syncReactions(
  context: PullContext,
  known?: Pick<Tracking, 'comments'>,
): Promise<boolean> {
  const { comments = [] } = known ?? (await context.store.load()) ?? {};
  const { changes, problem } = await readReactions(comments, context);
  if (changes.length > 0) await context.store.change((record) => applyReactions(record, changes));
  if (problem) throw problem;
  return changes.length > 0;
}

/** Only reactions by people with write access count, and the host is asked who they are only on a change. */
async function readReactions(
  comments: readonly PostedComment[],
  { repository, conversation }: PullContext,
): Promise<{ changes: ReactionChange[]; problem?: UsageError }> {
  const existing = comments.filter(({ deleted }) => !deleted);
  const current = existing.length > 0 ? await conversation.listReactions(existing) : [];
  const changed = existing
    .map((comment, index) => ({ comment, reactions: current[index] }))
    .filter(
      ({ comment, reactions }) =>
        !reactions || digestReactions(reactions) !== (comment.reactions ?? digestReactions([])),
    );

  const writers = new Set<string>();
  // One person whose access the host will not tell must not keep the others' votes from counting.
  const unknown = new Map<string, UsageError>();
  for (const login of unique(changed.flatMap(({ reactions = [] }) => reactions.map(({ by }) => by)))) {
    try {
      if (await repository.hasWriteAccess(login)) writers.add(login);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      unknown.set(login, error);
    }
  }
  const changes = changed.map(({ comment, reactions }) => ({
    commentId: comment.id,
    counted: reactions && {
      digest: reactions.some(({ by }) => unknown.has(by)) ? '' : digestReactions(reactions),
      reactions: reactions.filter(({ by }) => writers.has(by)),
    },
  }));
  return { changes, problem: [...unknown.values()][0] };
}

/** A reaction that was taken back loses its vote. Deleting the comment keeps the votes that it had. */
function applyReactions(tracking: Tracking, changes: readonly ReactionChange[]): void {
  for (const { commentId, counted } of changes) {
    const comment = tracking.comments.find(({ id }) => id === commentId);
    if (!comment) continue;
    if (!counted) {
      comment.deleted = true;
      continue;
    }
    comment.reactions = counted.digest;
    for (const finding of tracking.findings.filter(({ id }) => comment.findingIds.includes(id))) {
      finding.votes = [
        ...finding.votes.filter(({ via }) => via !== 'reaction'),
        ...counted.reactions.map((reaction) => ({ ...reaction, via: 'reaction' as const })),
      ];
    }
  }
}

function digestReactions(reactions: readonly Reaction[]): string {
  return digest(reactions, 12);
}

import { unique } from '../domain/collections.js';
import { digest } from '../domain/digest.js';
import { RetryLater } from '../domain/errors.js';
import type { PostedComment, Tracking } from '../domain/tracking.js';
import type { PullContext } from './context.js';
import type { Reaction } from './ports/conversation.js';

/** A comment whose reactions are not those that were last counted. */
interface ReactionChange {
  commentId: string;
  /** Undefined when the comment has been deleted. */
  reactions: Reaction[] | undefined;
}

interface Permissions {
  writers: Set<string>;
  /** Why the host did not say, by login. */
  unknown: Map<string, unknown>;
}

/**
 * Turns the reactions to our comments into votes on their findings, and says whether any had changed. If
 * someone's permission cannot be read, it counts everyone else's reactions and then rejects.
 */
export async function syncReactions(
  context: PullContext,
  known?: Pick<Tracking, 'comments'>,
): Promise<boolean> {
  const { comments = [] } = known ?? (await context.store.load()) ?? {};
  const changes = await readChanges(comments, context);
  if (changes.length === 0) return false;
  const permissions = await readPermissions(changes, context);
  await context.store.change((record) => applyReactions(record, changes, permissions));
  if (permissions.unknown.size > 0) throw [...permissions.unknown.values()][0];
  return true;
}

async function readChanges(
  comments: readonly PostedComment[],
  { conversation }: PullContext,
): Promise<ReactionChange[]> {
  const existing = comments.filter(({ deleted }) => !deleted);
  const current = existing.length > 0 ? await conversation.listReactions(existing) : [];
  return existing.flatMap((comment, index) => {
    const reactions = current[index];
    const isCounted = reactions && digestReactions(reactions) === (comment.reactions ?? digestReactions([]));
    return isCounted ? [] : { commentId: comment.id, reactions };
  });
}

/** Only reactions by people with write access count, and the host is asked who they are only on a change. */
async function readPermissions(
  changes: readonly ReactionChange[],
  { repository }: PullContext,
): Promise<Permissions> {
  const permissions: Permissions = { writers: new Set(), unknown: new Map() };
  for (const login of unique(changes.flatMap(({ reactions = [] }) => reactions.map(({ by }) => by)))) {
    try {
      if (await repository.hasWriteAccess(login)) permissions.writers.add(login);
    } catch (error) {
      if (error instanceof RetryLater) throw error;
      permissions.unknown.set(login, error);
    }
  }
  return permissions;
}

/** A reaction that was taken back loses its vote. Deleting the comment keeps the votes that it had. */
function applyReactions(
  tracking: Tracking,
  changes: readonly ReactionChange[],
  { writers, unknown }: Permissions,
): void {
  for (const { commentId, reactions } of changes) {
    const comment = tracking.comments.find(({ id }) => id === commentId);
    if (!comment) continue;
    if (!reactions) {
      comment.deleted = true;
      continue;
    }
    const undecided = new Set(reactions.map(({ by }) => by).filter((by) => unknown.has(by)));
    // The empty text matches no digest, so the next reading counts this comment's reactions again.
    comment.reactions = undecided.size > 0 ? '' : digestReactions(reactions);
    const counted = reactions.filter(({ by }) => writers.has(by));
    for (const finding of tracking.findings.filter(({ id }) => comment.findingIds.includes(id))) {
      finding.votes = [
        ...finding.votes.filter(({ via, by }) => via !== 'reaction' || undecided.has(by)),
        ...counted.map((reaction) => ({ ...reaction, via: 'reaction' as const })),
      ];
    }
  }
}

function digestReactions(reactions: readonly Reaction[]): string {
  return digest(reactions, 12);
}

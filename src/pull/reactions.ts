import { unique } from '../domain/collections.js';
import { digest } from '../domain/digest.js';
import { RetryLater } from '../domain/errors.js';
import { isCritical } from '../domain/finding.js';
import { type Actor, needsRole } from '../domain/roles.js';
import type { Tracking } from '../domain/tracking.js';
import type { PullContext } from './context.js';
import { followPolicy, identify } from './permissions.js';
import type { Reaction } from './ports/conversation.js';

/** A comment whose reactions are not those that were last counted. */
interface ReactionChange {
  commentId: string;
  /** Undefined when the comment has been deleted. */
  reactions: Reaction[] | undefined;
  /** It holds a critical finding, which the policy lets only some roles clear. */
  isReserved: boolean;
}

interface Permissions {
  writers: Map<string, Actor>;
  /** Why the host did not say, by login. */
  unknown: Map<string, unknown>;
}

/**
 * Turns the reactions to our comments into votes on their findings, and says whether any had changed. If
 * someone's permission cannot be read, it counts everyone else's reactions and then rejects.
 */
export async function syncReactions(
  context: PullContext,
  known?: Pick<Tracking, 'comments' | 'findings'>,
): Promise<boolean> {
  const tracking = known ?? (await context.store.load());
  const changes = tracking ? await readChanges(tracking, context) : [];
  if (changes.length === 0) return false;
  const permissions = await readPermissions(changes, context);
  await context.store.change((record) => {
    followPolicy(record, context);
    applyReactions(record, changes, permissions);
  });
  if (permissions.unknown.size > 0) throw [...permissions.unknown.values()][0];
  return true;
}

async function readChanges(
  { comments, findings }: Pick<Tracking, 'comments' | 'findings'>,
  { conversation, policy }: PullContext,
): Promise<ReactionChange[]> {
  const existing = comments.filter(({ deleted }) => !deleted);
  const current = existing.length > 0 ? await conversation.listReactions(existing) : [];
  const reserved = needsRole(policy.who_may_clear_critical) ? findings.filter(isCritical) : [];
  return existing.flatMap((comment, index) => {
    const reactions = current[index];
    const isReserved = reserved.some(({ id }) => comment.findingIds.includes(id));
    const isCounted =
      reactions && digestReactions(reactions, isReserved) === (comment.reactions ?? digestReactions([]));
    return isCounted ? [] : { commentId: comment.id, reactions, isReserved };
  });
}

/** Only reactions by people with write access count, and the host is asked who they are only on a change. */
async function readPermissions(
  changes: readonly ReactionChange[],
  context: PullContext,
): Promise<Permissions> {
  const permissions: Permissions = { writers: new Map(), unknown: new Map() };
  const onReserved = changes.flatMap(({ reactions = [], isReserved }) => (isReserved ? reactions : []));
  for (const login of unique(changes.flatMap(({ reactions = [] }) => reactions.map(({ by }) => by)))) {
    try {
      if (!(await context.repository.hasWriteAccess(login))) continue;
      const clears = onReserved.some(({ by, state }) => by === login && state !== 'accepted');
      permissions.writers.set(login, clears ? await identify(context, login) : { by: login });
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
  for (const { commentId, reactions, isReserved } of changes) {
    const comment = tracking.comments.find(({ id }) => id === commentId);
    if (!comment) continue;
    if (!reactions) {
      comment.deleted = true;
      continue;
    }
    const undecided = new Set(reactions.map(({ by }) => by).filter((by) => unknown.has(by)));
    // The empty text matches no digest, so the next reading counts this comment's reactions again.
    comment.reactions = undecided.size > 0 ? '' : digestReactions(reactions, isReserved);
    const counted = reactions.filter(({ by }) => writers.has(by));
    for (const finding of tracking.findings.filter(({ id }) => comment.findingIds.includes(id))) {
      finding.votes = [
        ...finding.votes.filter(({ via, by }) => via !== 'reaction' || undecided.has(by)),
        ...counted.map((reaction) => ({
          ...reaction,
          ...writers.get(reaction.by),
          via: 'reaction' as const,
        })),
      ];
    }
  }
}

/** Reactions that were counted with no regard to roles are counted again once roles matter. */
function digestReactions(reactions: readonly Reaction[], isReserved = false): string {
  return digest(isReserved && reactions.length > 0 ? { reactions } : reactions, 12);
}

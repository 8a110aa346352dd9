import { unique } from '../domain/collections.js';
import type { Actor } from '../domain/roles.js';
import { type Authored, listOpenFindings, type PostedComment, type Tracking } from '../domain/tracking.js';
import type { PullContext } from './context.js';
import { followPolicy, identify } from './permissions.js';

/**
 * Turns the threads that people have resolved by hand into votes to ignore their findings, and says whether any
 * had changed. Opening a thread again takes its vote back.
 */
export async function syncResolutions(context: PullContext): Promise<boolean> {
  const { repository, conversation, store } = context;
  const { comments = [] } = (await store.load()) ?? {};
  const existing = comments.filter(({ deleted }) => !deleted);
  const resolvers = existing.length > 0 ? await conversation.listResolvers(existing) : [];
  const changes = existing.flatMap(({ id, resolvedBy }, index) =>
    resolvers[index] === resolvedBy ? [] : { id, by: resolvers[index] },
  );
  if (changes.length === 0) return false;

  // A host lets the author of a pull request resolve its threads, with or without write access.
  const writers = new Map<string, Actor>();
  for (const login of unique(changes.flatMap(({ by }) => by ?? [])))
    if (await repository.hasWriteAccess(login)) writers.set(login, await identify(context, login));
  const at = new Date().toISOString();
  await store.change((record) => {
    followPolicy(record, context);
    for (const { id, by } of changes) {
      const comment = record.comments.find((each) => each.id === id);
      if (!comment || comment.resolvedBy === by) continue;
      comment.resolvedBy = by;
      const writer = by ? writers.get(by) : undefined;
      recast(record, comment, writer && { ...writer, at });
    }
  });
  return true;
}

/** People also resolve a thread to tidy up after a fix or a dismissal, which says nothing new. */
function recast(tracking: Tracking, comment: PostedComment, act: Authored | undefined): void {
  const findings = tracking.findings.filter(({ id }) => comment.findingIds.includes(id));
  for (const finding of findings) finding.votes = finding.votes.filter(({ via }) => via !== 'resolution');
  if (!act) return;
  for (const finding of listOpenFindings({ ...tracking, findings }))
    finding.votes.push({ ...act, state: 'ignored', via: 'resolution' });
}

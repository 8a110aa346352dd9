import { unique } from '../../domain/collections.js';
import { digest } from '../../domain/digest.js';
import { Refused } from '../../domain/errors.js';
import { type PostedComment, getFindingState } from '../../domain/tracking.js';
import { withStatus } from '../../render/finding.js';
import { markerIn } from '../../render/markers.js';
import type { PullContext } from '../context.js';
import type { Conversation } from '../ports/conversation.js';
import type { PullRecord } from '../record.js';
import { createOnce } from './doubtful-writes.js';
import { listUncommented, placeComments } from './placement.js';
import { describeRefusal } from './refusals.js';

/** Posts the latest review's new findings on their lines, once. It rejects with `Refused` if any was left out. */
export async function ensureInlineComments(context: PullContext, isRewrite: boolean): Promise<void> {
  const { conversation, store } = context;
  // A comment that showed up late may be about a finding that has been fixed since.
  const before = await (isRewrite ? adoptInlineComments(context) : store.load());
  if (!before?.outcome || before.run?.state !== 'done' || before.closed) return;
  const { outcome, findings, inlineAttempt } = before;
  const attempt = digest([outcome.head, outcome.ms, findings.map(({ id }) => id)]);
  if (inlineAttempt === attempt && before.inlineRefusal) throw new Refused(before.inlineRefusal);
  if (inlineAttempt === attempt || listUncommented(before).length === 0) return;

  const lookedAt = Date.now();
  const record = await adoptInlineComments(context);
  if (record?.outcome?.head !== outcome.head) return;
  const fresh = listUncommented(record).filter(
    (finding) => getFindingState(finding, record) === 'open' && finding.commit === outcome[finding.side],
  );
  const paths = fresh.map(({ file_path }) => file_path);
  const lines = fresh.length > 0 && (await conversation.getCommentableLines(outcome.head, paths));
  const comments = lines ? placeComments(fresh, record, lines, conversation.dialect) : [];
  let inlineRefusal: string | undefined;
  if (comments.length > 0) {
    const names = comments.flatMap(({ body }) => markerIn(body, 'findings')?.split(',') ?? []);
    const errors = await createOnce(store, names, lookedAt, () =>
      conversation.addInlineComments(outcome.head, comments),
    );
    inlineRefusal = unique(errors.map(describeRefusal)).join('; ') || undefined;
    await adoptInlineComments(context);
  }
  await store.note((latest) => void Object.assign(latest, { inlineAttempt: attempt, inlineRefusal }));
  if (inlineRefusal) throw new Refused(inlineRefusal);
}

/** Our comments on findings, as the host has them. */
export async function listFindingComments(conversation: Conversation): Promise<PostedComment[]> {
  return (await conversation.listThreadComments()).flatMap(({ id, threadId, nodeId, isOurs, body }) => {
    const ids = isOurs && id === threadId && markerIn(body, 'findings');
    return ids ? [{ id: String(id), nodeId, body, findingIds: ids.split(',') }] : [];
  });
}

/** Starts to track those of our comments that are not tracked yet. */
async function adoptInlineComments({ conversation, store }: PullContext): Promise<PullRecord | undefined> {
  const posted = await listFindingComments(conversation);
  return store.note(({ comments }) => {
    comments.push(...posted.filter(({ id }) => !comments.some((comment) => comment.id === id)));
  });
}

/** Says on each comment what has become of its findings, and resolves the threads of fixed and withdrawn ones. */
export async function ensureThreadStates(
  { conversation, store }: PullContext,
  isRewrite: boolean,
): Promise<void> {
  const record = await store.load();
  if (!record) return;
  const note = (comments: readonly PostedComment[], fields: Partial<PostedComment>): Promise<unknown> =>
    store.note((latest) => {
      for (const each of latest.comments) {
        if (comments.some(({ id }) => id === each.id)) Object.assign(each, fields);
      }
    });
  const threads = record.comments
    .map((comment) => ({
      comment,
      findings: record.findings.filter(({ id }) => comment.findingIds.includes(id)),
    }))
    .filter(({ comment, findings }) => !comment.deleted && findings.length > 0);

  for (const { comment, findings } of threads) {
    const body = withStatus(comment.body, findings, record);
    if (body === comment.body && !isRewrite) continue;
    await note(
      [comment],
      (await conversation.editInlineComment(comment, body)) ? { body } : { deleted: true },
    );
  }
  for (const resolved of [true, false]) {
    const due = threads
      .filter(
        ({ findings }) =>
          findings.every((finding) => ['fixed', 'withdrawn'].includes(getFindingState(finding, record))) ===
          resolved,
      )
      .map(({ comment }) => comment)
      .filter((comment) => (comment.resolved ?? false) !== resolved);
    if (due.length === 0 || !conversation.setResolved) continue;
    await conversation.setResolved(due, resolved);
    await note(due, { resolved });
  }
}

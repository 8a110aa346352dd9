import { markerIn, markerText } from '../../render/markers.js';
import type { PullContext } from '../context.js';
import type { Conversation, ThreadComment, UserComment } from '../ports/conversation.js';
import { createOnce } from './doubtful-writes.js';

/** What a reply is to: a person's comment, or an act in a thread under a name of our own. */
interface Prompting {
  id: UserComment['id'] | string;
  thread?: { id: number };
}

/** The thread that a comment stands in, oldest first. It is empty for a comment on no line. */
export async function readThread(
  conversation: Conversation,
  { thread }: Pick<Prompting, 'thread'>,
): Promise<ThreadComment[]> {
  return thread
    ? (await conversation.listThreadComments()).filter(({ threadId }) => threadId === thread.id)
    : [];
}

/** The ids of the findings that a thread is about. */
export function listFindingIds([first]: readonly ThreadComment[]): string[] {
  return (first?.isOurs && markerIn(first.body, 'findings')?.split(',')) || [];
}

export async function wasAnswered(conversation: Conversation, comment: Prompting): Promise<boolean> {
  const ours = comment.thread
    ? (await readThread(conversation, comment)).filter(({ isOurs }) => isOurs)
    : await conversation.listGeneralComments();
  return ours.some(({ body }) => markerIn(body, 'reply') === String(comment.id));
}

/** Answers a comment once, in the place where it was made. */
export async function ensureReply(
  { conversation, store }: Pick<PullContext, 'conversation' | 'store'>,
  comment: Prompting,
  markdown: string,
): Promise<void> {
  const lookedAt = Date.now();
  if (await wasAnswered(conversation, comment)) return;
  const body = `${markdown}\n\n${markerText({ kind: 'reply', value: String(comment.id) })}`;
  await createOnce<unknown>(store, [`reply ${comment.id}`], lookedAt, () =>
    comment.thread
      ? conversation.replyInThread(comment.thread.id, body)
      : conversation.addGeneralComment(body),
  );
}

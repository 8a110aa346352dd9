import type { UserComment } from '../pull/ports/conversation.js';

/** Whether a comment could be a command, a mention or a reply. `pull/` decides if it is one, and for us. */
export function couldConcernUs({ id, body, thread }: Pick<UserComment, 'id' | 'body' | 'thread'>): boolean {
  return (thread !== undefined && thread.id !== id) || /\/diffjury|(?<!\w)@\w/i.test(body);
}

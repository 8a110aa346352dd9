import { z } from 'zod';
import { maskSecrets } from '../../analysis/secrets/mask.js';
import type { UserComment } from '../../pull/ports/conversation.js';
import { couldConcernUs } from '../comment-filter.js';
import { readTimes } from '../comment-times.js';
import type { Accounts } from './accounts.js';
import { identified, userSchema } from './payloads.js';

const noteSchema = identified.extend({
  body: z.string(),
  author: userSchema.nullable(),
  created_at: z.string(),
  updated_at: z.string(),
  system: z.boolean(),
  internal: z.boolean().nullish(),
  type: z.string().nullable(),
  resolved: z.boolean().nullish(),
  resolved_by: userSchema.nullish(),
  position: z.object({ new_path: z.string().nullish(), new_line: z.number().nullish() }).nullish(),
});
const discussionsSchema = z.array(z.object({ id: z.string(), notes: z.array(noteSchema) }));

export interface Note extends z.output<typeof noteSchema> {
  discussionId: string;
  /** Undefined for a note that stands on no line. */
  thread: UserComment['thread'];
}

/** The notes that someone wrote, oldest first. GitLab writes notes of its own too, even inside threads. */
export function readNotes(discussions: unknown): Note[] {
  return discussionsSchema
    .parse(discussions)
    .flatMap(({ id: discussionId, notes }) => {
      const written = notes.filter(({ system }) => !system);
      const [first] = written;
      const thread =
        first?.type === 'DiffNote'
          ? {
              id: first.id,
              path: first.position?.new_path ?? '',
              line: first.position?.new_line ?? undefined,
            }
          : undefined;
      return written.map((note) => ({ ...note, discussionId, thread }));
    })
    .sort((a, b) => a.id - b.id);
}

/** People's notes that could concern us. An internal one is left out: what follows is public. */
export async function pickUserComments(notes: readonly Note[], accounts: Accounts): Promise<UserComment[]> {
  const comments: UserComment[] = [];
  for (const { id, author, body, internal, thread, ...times } of notes) {
    if (couldConcernUs({ id, body, thread }) && author && !internal && !(await accounts.isBot(author)))
      comments.push({ id, by: author.username, body: maskSecrets(body), thread, ...readTimes(times) });
  }
  return comments;
}

import type { UserComment } from '../pull/ports/conversation.js';

/** A host may save a new comment twice, and Gitea counts in whole seconds. */
const SAVING_MS = 1000;

/** Gitea and GitLab do not say who edited a comment, or that what changed was its text. */
export function readTimes(times: {
  created_at: string;
  updated_at: string;
}): Pick<UserComment, 'at' | 'isEdited'> {
  const isEdited = Date.parse(times.updated_at) - Date.parse(times.created_at) > SAVING_MS;
  return { at: times.created_at, ...(isEdited && { isEdited }) };
}

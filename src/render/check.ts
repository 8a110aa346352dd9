import { plural } from '../domain/text.js';
import { prose } from './markdown.js';

export interface CheckState {
  /** Undefined while it is in progress. */
  conclusion?: 'success' | 'failure' | 'neutral' | 'skipped' | 'cancelled';
  title: string;
  summary: string;
  /** It is neutral because not all was reviewed. A host with no neutral state must not show it as a pass. */
  isIncomplete?: boolean;
}

export const IN_PROGRESS: CheckState = { title: 'Reviewing', summary: 'The review is under way.' };

export const NOT_A_PULL_REQUEST: CheckState = {
  conclusion: 'neutral',
  title: 'Not reviewed',
  summary: 'The merge queue did not say which pull request this commit is for.',
};

export function sharedCommitCheck(pull: number): CheckState {
  const summary = `Pull request ${pull} has the same head. A check belongs to a commit, so this one cannot pass while that one fails.`;
  return { conclusion: 'failure', title: `This commit fails in pull request ${pull}`, summary };
}

export function cancelledCheck(reason: string): CheckState {
  return { conclusion: 'cancelled', title: 'Cancelled', summary: `The review was cancelled: ${reason}.` };
}

/** `after` is the number of reviews after which the pull request paused itself, if it did. */
export function pausedCheck(after: number | undefined): CheckState {
  const title = `Not reviewed: reviews are paused${after ? ` after ${plural(after, 'review')}` : ''}`;
  return { conclusion: 'skipped', title, summary: describePause(after) };
}

export function describePause(after: number | undefined): string {
  const cause = after
    ? `This pull request paused itself after ${plural(after, 'review')}`
    : 'Reviews are paused';
  return `${cause}, so its latest commit was not reviewed. Comment \`/diffjury resume\` to go on, or \`/diffjury review\` for this commit alone.`;
}

export function skippedCheck(reason: string): CheckState {
  const summary = `This commit was not reviewed: ${prose(reason)}. Comment \`/diffjury review\` to have it reviewed.`;
  return { conclusion: 'skipped', title: `Not reviewed: ${reason}`, summary };
}

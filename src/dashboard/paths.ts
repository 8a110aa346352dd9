import type { ReviewKey, Scope } from '../store/keys.js';

const ROOT = '/dashboard';

export const PATHS = {
  overview: ROOT,
  repositories: `${ROOT}/repositories`,
  feedback: `${ROOT}/feedback`,
  learning: `${ROOT}/learning`,
  forget: `${ROOT}/learning/forget`,
  audit: `${ROOT}/audit`,
  queues: `${ROOT}/queues`,
  retry: `${ROOT}/queues/retry`,
  board: `${ROOT}/board`,
  signIn: `${ROOT}/sign-in`,
  signOut: `${ROOT}/sign-out`,
  style: `${ROOT}/style.css`,
} as const;

export function repositoryPath(scope: Scope): string {
  return `${PATHS.repositories}/${scope}`;
}

export function reviewPath({ scope, pull, generation }: ReviewKey): string {
  return `${repositoryPath(scope)}/pulls/${pull}/reviews/${generation}`;
}

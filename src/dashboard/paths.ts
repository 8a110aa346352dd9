import type { ReviewKey, Scope } from '../store/keys.js';

const ROOT = '/dashboard';

export const PATHS = {
  overview: ROOT,
  reviews: `${ROOT}/reviews`,
  repositories: `${ROOT}/repositories`,
  feedback: `${ROOT}/feedback`,
  learning: `${ROOT}/learning`,
  forget: `${ROOT}/learning/forget`,
  forgotten: `${ROOT}/learning/forgotten`,
  audit: `${ROOT}/audit`,
  queues: `${ROOT}/queues`,
  retry: `${ROOT}/queues/retry`,
  board: `${ROOT}/board`,
  signIn: `${ROOT}/sign-in`,
  signOut: `${ROOT}/sign-out`,
  style: `${ROOT}/style.css`,
} as const;

export type Query = Readonly<Record<string, string | number | undefined>>;

/** What is undefined or empty is left out. */
export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]): [string, string][] =>
    value ? [[name, String(value)]] : [],
  );
  return given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path;
}

export function repositoryPath(scope: Scope): string {
  return `${PATHS.repositories}/${scope}`;
}

export function reviewPath({ scope, pull, generation }: ReviewKey): string {
  return `${repositoryPath(scope)}/pulls/${pull}/reviews/${generation}`;
}

import { compareText } from '../domain/finding.js';
import type { Lesson } from '../domain/lesson.js';
import { linkToPull, type RepositoryFacts } from '../domain/repository.js';
import type { Reservation } from '../domain/roles.js';
import { clip, some } from '../domain/text.js';
import { bounded, code, paragraphs, prose } from './markdown.js';

const ROOM = 30_000;

/** Why a command changed nothing, and what to do instead. */
export const REFUSALS = {
  mistyped: 'That is none of these forms, so nothing was done. Say it again in a new comment.',
  edited: 'That comment was edited, so nothing was done. Say it again in a new comment.',
  'no finding named': "Give the ID that stands beside the finding, or reply in the finding's thread.",
  'unknown finding': 'This pull request has no finding with that ID.',
  'unknown lesson': 'Nothing with that ID has been learned. `/diffjury forget` lists what has.',
  'own gate':
    "That would let you pass the check on your own pull request. Ask another maintainer, or add `authors_can_dismiss: true` to the repository's diffjury settings on the default branch.",
  'own gate under policy':
    'That would let you pass the check on your own pull request. Ask another maintainer.',
  'no access': 'Only someone with write access can dismiss a finding.',
  'no pause': "The operator's policy has every commit reviewed, so reviews cannot be paused.",
  'no gate': 'There is nothing to override: the check is advisory until `fail_on` or `fail_on_risk` is set.',
  'newer commit': 'A commit was pushed at about the time of this comment. Look at it, and then ask again.',
  closed: 'This pull request is closed. Reopen it to have it reviewed.',
} as const;

const HOLDERS = { write: 'writers', maintain: 'maintainers and admins', admin: 'admins' };

/** `deed` is such as `override the check`. */
export function describeReservation(deed: string, reservation: Reservation): string {
  const holders =
    typeof reservation === 'string'
      ? `the repository's ${HOLDERS[reservation]}`
      : some(reservation.map(code), 20);
  return `The operator's policy lets only ${holders} ${deed}.`;
}

/** Why no model was asked about a comment. */
export const UNANSWERED = {
  gone: 'This code is no longer part of the pull request.',
  hidden:
    '`never_send` keeps this from the models, so it gets no answer. Commands such as `/diffjury dismiss` still work.',
  outsider:
    'No model has been allowed to read this commit, because it comes from a fork by someone with no write access. Comment `/diffjury review` to allow it, and then ask again.',
} as const;

/** Heads an answer that stands in no thread, where other comments may come between it and its question. */
export function quoteQuestion({ by, body }: { by: string; body: string }): string {
  return `> ${code(by)}: ${prose(clip(body, 200))}`;
}

export function helpText(usage: Readonly<Record<string, string>>): string {
  const rows = Object.entries(usage).map(([form, effect]) => `| \`/diffjury ${form}\` | ${effect} |`);
  return paragraphs([
    ['| Command | Effect |', '| :-- | :-- |', ...rows].join('\n'),
    "An ID stands beside each finding, and can be left out in a finding's thread. Commands need write access.",
  ]);
}

export function lessonList(
  lessons: readonly Lesson[],
  muted: ReadonlySet<string>,
  repository: RepositoryFacts,
): string {
  if (lessons.length === 0) return 'Nothing has been learned in this repository.';
  const rows = lessons
    .toSorted((a, b) => compareText(b.at, a.at))
    .map(({ id, kind, text, path, pull, by }) => {
      const origin = `${code(by)} in [pull request ${pull}](${linkToPull(repository, pull)})`;
      return `- ${code(id)} ${kind}${path ? ` in ${code(path)}` : ''}: ${prose(clip(text, 200))} (${origin})`;
    });
  return paragraphs([
    'Learned in this repository, newest first. Forget one with `/diffjury forget ID`, or everything with `/diffjury forget all`.',
    bounded(rows, ROOM),
    muted.size > 0 && `These dismissals hold back: ${[...muted].map(code).join(', ')}.`,
  ]);
}

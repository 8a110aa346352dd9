import { posix } from 'node:path';
import { pathText, quoted } from '../../domain/diff-text.js';
import { compareText } from '../../domain/finding.js';
import type { Lesson } from '../../domain/lesson.js';
import { clip, oneLine } from '../../domain/text.js';
import type { Reviewer } from '../reviewers.js';
import { joinSections, section } from './shared-context.js';

const MOST_OF_A_KIND = 8;
const MOST_OF_A_RULE = 2;
const LONGEST = 400;

/** The few lessons that bear most on this reviewer and these files: the nearest first, then the newest. */
export function lessonsText(
  lessons: readonly Lesson[],
  reviewer: Reviewer,
  paths: readonly string[],
): string {
  const isGeneral = reviewer.name === 'general';
  const own = lessons.filter(
    ({ category }) => isGeneral || category === undefined || category === reviewer.name,
  );
  return joinSections([
    dismissalsText(own, paths),
    section(
      'What the maintainers want looked for (data): report it if it is in your scope',
      list(rank(own, paths).filter(({ kind }) => kind !== 'dismissed')),
    ),
  ]);
}

export function dismissalsText(lessons: readonly Lesson[], paths: readonly string[]): string {
  const dismissed: Lesson[] = [];
  for (const lesson of rank(lessons, paths).filter(({ kind }) => kind === 'dismissed')) {
    if (dismissed.filter(({ rule }) => rule === lesson.rule).length < MOST_OF_A_RULE) dismissed.push(lesson);
  }
  return section('Findings that the maintainers rejected (data): do not report their like', list(dismissed));
}

function rank(lessons: readonly Lesson[], paths: readonly string[]): Lesson[] {
  return lessons
    .map((lesson) => ({ lesson, nearness: nearness(lesson.path, paths) }))
    .sort((a, b) => b.nearness - a.nearness || compareText(b.lesson.at, a.lesson.at))
    .map(({ lesson }) => lesson);
}

function list(lessons: readonly Lesson[]): string {
  const line = ({ path, rule, text }: Lesson): string =>
    quoted(
      [path && `${pathText(path)}:`, rule && `(${rule})`, clip(oneLine(text), LONGEST)]
        .filter(Boolean)
        .join(' '),
    );
  return lessons.slice(0, MOST_OF_A_KIND).map(line).join('\n');
}

/** A lesson with no path holds everywhere, so it ranks with those about the very file. */
function nearness(path: string | undefined, paths: readonly string[]): number {
  if (path === undefined || paths.includes(path)) return 3;
  if (paths.some((other) => posix.dirname(other) === posix.dirname(path))) return 2;
  return Number(paths.some((other) => posix.extname(other) === posix.extname(path)));
}

import { unique } from '../../domain/collections.js';
import { pathText } from '../../domain/diff-text.js';
import type { FileChange } from '../../domain/file-change.js';
import { clip, some } from '../../domain/text.js';
import { hunksIn } from '../slices.js';
import type { Plan, ReviewerTask } from '../tasks.js';
import { section } from './shared-context.js';

const MOST_NAMES = 8;
const DECLARATION =
  /\b(?:class|def|enum|fn|func(?: \([^)]{0,80}\))?|function|interface|struct|trait|type|export const) (\w+)/;

/** What this reviewer's other jobs read of a change that was split, with the names that each file declares. */
export function describeOtherParts(
  task: ReviewerTask,
  { tasks }: Plan,
  files: ReadonlyMap<string, FileChange>,
  room: number,
): string {
  const rows: string[] = [];
  let length = 0;
  const slices = tasks.flatMap((other) =>
    other.kind === 'reviewer' && other.name === task.name && other.id !== task.id ? other.slices : [],
  );
  for (const slice of slices) {
    const file = files.get(slice.path);
    if (!file || length > room) continue;
    const changed = hunksIn(file, slice)
      .flat()
      .filter(({ kind }) => kind !== 'context');
    const names = unique(changed.flatMap(({ text }) => DECLARATION.exec(text)?.[1] ?? []));
    const lines = slice.part.count > 1 ? `, lines ${changed[0]?.number} to ${changed.at(-1)?.number}` : '';
    const row = `- ${pathText(file.path)}${lines}${names.length > 0 ? `: ${some(names, MOST_NAMES)}` : ''}`;
    rows.push(row);
    length += row.length;
  }
  return section(
    'The change is split. Its other parts, which are reviewed too, hold (data)',
    clip(rows.join('\n'), room),
  );
}

import type { Lesson } from '../../domain/lesson.js';
import type { Authored, Outcome } from '../../domain/tracking.js';
import type { MissEntry } from '../learning/feedback-entries.js';
import { lessonId } from '../learning/lessons.js';

/** The comment that holds a command, with its place if it stands on a line. */
export interface CommandSource extends Authored {
  id: number;
  path?: string;
  line?: number;
}

/** What `missed` or `remember` teaches. A miss also counts against the review, if there was one. */
export function buildLesson(
  { name, text }: { name: string; text: string },
  source: CommandSource,
  pull: number,
  outcome: Outcome | undefined,
): { lesson: Lesson; miss?: MissEntry } {
  const { by, at } = source;
  const id = lessonId(pull, [source.id, name, text]);
  if (name === 'remember') return { lesson: { id, kind: 'rule', text, pull, by, at } };

  const { path, line } = findPlace(text, outcome?.files ?? []) ?? source;
  const lesson: Lesson = { id, kind: 'missed', text, pull, by, at, path };
  if (!outcome) return { lesson };
  const { base, head } = outcome;
  return {
    lesson,
    miss: { kind: 'missed', id, pull, base, head, at, by, description: text, file_path: path, line },
  };
}

/** A changed file that the text names, as `path` or `path:line`. */
function findPlace(text: string, files: Outcome['files']): Pick<CommandSource, 'path' | 'line'> | undefined {
  const [path] = files
    .map((file) => file.path)
    .filter((each) => text.includes(each))
    .sort((a, b) => b.length - a.length);
  if (path === undefined) return undefined;
  const line = /^`?:([1-9]\d*)/.exec(text.slice(text.indexOf(path) + path.length))?.[1];
  return { path, line: line ? Number(line) : undefined };
}

import { findLanguageName } from '../../analysis/language-names.js';
import { unique } from '../../domain/collections.js';
import type { FileChange } from '../../domain/file-change.js';
import { plural, some } from '../../domain/text.js';
import type { Plan, TaskResult } from '../tasks.js';
import type { Workspace } from '../workspace.js';

const MOST_NAMED = 5;

/** Notices about code that got less of a review than the reader would take it to have had. */
export function describeUnread(workspace: Workspace, plan: Plan, results: readonly TaskResult[]): string[] {
  const { whole, screen, analyses } = workspace;
  const hidden = plan.withModels ? whole.change.files.filter(({ path }) => screen.hides(path)) : [];

  const answered = new Set(results.filter((result) => result.answered).map(({ taskId }) => taskId));
  const slices = plan.tasks.flatMap((task) =>
    task.kind === 'reviewer' && answered.has(task.id) ? task.slices : [],
  );
  const read = new Set([...plan.reused, ...slices].map(({ path }) => path));
  // One that is handed every file looks for credentials or relays results, whatever the language.
  const analyzers = analyses.analyzers.filter(({ readsEverything }) => !readsEverything);
  const unread = whole.change.files.filter(
    (file) =>
      file.status !== 'deleted' &&
      findLanguageName(file.path) &&
      !read.has(file.path) &&
      !analyzers.some((analyzer) => analyzer.accepts(file)),
  );
  const languages = unique(unread.flatMap(({ path }) => findLanguageName(path) ?? [])).sort();

  return [
    hidden.length > 0 &&
      `\`never_send\` kept ${listFiles(hidden)} from the models, but not from the analyzers.`,
    unread.length > 0 &&
      `There is no analyzer for ${some(languages, MOST_NAMED)}, and no model read ${listFiles(unread)}, so diffjury searched that code only for credentials.`,
  ].filter((notice) => typeof notice === 'string');
}

function listFiles(files: readonly FileChange[]): string {
  const paths = files.map(({ path }) => path).sort();
  return `${plural(files.length, 'file')} (${some(paths, MOST_NAMED)})`;
}

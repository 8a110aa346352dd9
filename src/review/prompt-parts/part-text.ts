import { unique } from '../../domain/collections.js';
import { diffText } from '../../domain/diff-text.js';
import type { FileChange } from '../../domain/file-change.js';
import { hunksIn, type Slice } from '../slices.js';
import type { Plan, ReviewerTask } from '../tasks.js';
import type { Workspace } from '../workspace.js';
import { describeOtherParts } from './other-parts.js';
import { joinSections, roomFor, section, sharedContext } from './shared-context.js';
import { describeSurroundings, SURROUNDINGS_SHARE } from './surroundings.js';

interface Part {
  slices: readonly (Slice & { file: FileChange })[];
  /** The model's window, in tokens. */
  window: number;
}

/** The text that all reviewers of a part are given. The first of them writes it. */
export function ensurePartText(
  workspace: Workspace,
  task: ReviewerTask,
  plan: Plan,
  part: Part,
): Promise<string> {
  const { partTexts, files } = workspace;
  const otherParts = describeOtherParts(task, plan, files, roomFor(SURROUNDINGS_SHARE / 2, part.window));
  const key = JSON.stringify([
    part.window,
    otherParts,
    part.slices.map(({ path, from, to, part }) => [path, from, to, part]),
  ]);
  const text = partTexts.get(key) ?? writePartText(workspace, plan, part, otherParts);
  partTexts.set(key, text);
  // After a failure, the next reviewer tries again.
  text.catch(() => partTexts.delete(key));
  return text;
}

async function writePartText(
  workspace: Workspace,
  plan: Plan,
  { slices, window }: Part,
  otherParts: string,
): Promise<string> {
  const files = unique(slices.map(({ file }) => file));
  const diffs = slices.map((slice) => {
    const { index, count } = slice.part;
    return diffText(
      slice.file,
      hunksIn(slice.file, slice),
      count > 1 ? `, part ${index + 1} of ${count}` : '',
    );
  });
  return joinSections([
    sharedContext(workspace, files, window),
    section('The diff to review (data)', diffs.join('\n\n')),
    await describeSurroundings(workspace, plan, { files, window, otherParts }),
  ]);
}

import type { Prompt } from '../../domain/agent.js';
import { diffText, pathText, quoted } from '../../domain/diff-text.js';
import { ReviewFailure } from '../../domain/errors.js';
import { type FileChange, buildHunks } from '../../domain/file-change.js';
import type { Finding } from '../../domain/finding.js';
import { clip } from '../../domain/text.js';
import { KEPT_FROM_MODELS } from '../screen.js';
import type { Workspace } from '../workspace.js';
import { joinSections, roomFor, section, sharedContext } from './shared-context.js';

const LINES_AROUND = 60;

/** A prompt about one finding. It holds what the finding claims, and nothing of how its reviewer got there. */
export function findingPrompt(
  role: string,
  workspace: Workspace,
  file: FileChange,
  finding: Finding,
  window: number,
  more = '',
): Prompt {
  if (!workspace.screen.shows(finding)) throw new ReviewFailure(KEPT_FROM_MODELS);
  return {
    rules: workspace.engine.prompts.text(role),
    shared: joinSections([
      sharedContext(workspace, [file], window),
      section('The code (data)', clip(showAround(file, finding, LINES_AROUND), roomFor(0.2, window))),
    ]),
    task: joinSections([
      section(
        'The finding (data)',
        `${describePlace(finding)} (${finding.category}):\n${quoted([finding.title, finding.description].filter(Boolean).join('\n'))}`,
      ),
      more,
    ]),
    sharedWithOthers: false,
  };
}

/** A file's diff for `count` lines on either side of a line, changed or not. */
export function showAround(
  file: FileChange,
  { line_start, side }: Pick<Finding, 'line_start' | 'side'>,
  count: number,
): string {
  const lines = buildHunks(file, Infinity).flat();
  const at = lines.findIndex(
    ({ kind, number }) => number >= line_start && (kind === 'removed') === (side === 'base'),
  );
  return diffText(file, [lines.slice(Math.max(0, at - count), at + count)]);
}

export function describePlace({
  file_path,
  side,
  line_start,
  line_end,
}: Pick<Finding, 'file_path' | 'side' | 'line_start' | 'line_end'>): string {
  return `${pathText(file_path)}, ${side === 'base' ? 'removed ' : ''}lines ${line_start} to ${line_end}`;
}

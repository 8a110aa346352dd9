import type { Prompt } from '../../domain/agent.js';
import type { FileChange } from '../../domain/file-change.js';
import { plural } from '../../domain/text.js';
import type { Reviewer } from '../reviewers.js';
import type { Workspace } from '../workspace.js';
import { fitDocuments } from './documents.js';
import { lessonsText } from './lessons.js';
import { GUIDANCE_SHARE, instructionsFor, joinSections, roomFor, section } from './shared-context.js';

interface Reading {
  /** The model's window, in tokens. */
  window: number;
  files: readonly FileChange[];
  /** What every reviewer of these files is given. */
  shared: string;
  toolRounds?: number;
}

/** Everything before the role is the same for each reviewer of a part, so that a provider can cache it. */
export function reviewerPrompt(
  workspace: Workspace,
  reviewer: Reviewer,
  { window, files, shared, toolRounds = 0 }: Reading,
): Omit<Prompt, 'sharedWithOthers'> {
  const styleGuides = reviewer.usesStyleGuides ? workspace.guidance.styleGuides : [];
  return {
    rules: workspace.engine.prompts.text('common'),
    shared,
    task: joinSections([
      reviewer.prompt,
      section(
        "The repository's style guides",
        fitDocuments(styleGuides, roomFor(GUIDANCE_SHARE, window)).text,
      ),
      lessonsText(
        workspace.assignment.lessons,
        reviewer,
        files.map(({ path }) => path),
      ),
      toolRounds > 0 ? `You have at most ${plural(toolRounds, 'round')} of tool calls.` : '',
    ]),
  };
}

/** The paths of the instruction files and style guides that this prompt has no room for in full. */
export function guidanceCutFrom(
  { guidance }: Workspace,
  reviewer: Reviewer,
  { window, files }: Pick<Reading, 'window' | 'files'>,
): string[] {
  return [instructionsFor(guidance, files), reviewer.usesStyleGuides ? guidance.styleGuides : []].flatMap(
    (each) => fitDocuments(each, roomFor(GUIDANCE_SHARE, window)).cut,
  );
}

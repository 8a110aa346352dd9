import { z } from 'zod';
import { ToolError } from '../../domain/agent.js';
import { diffText } from '../../domain/diff-text.js';
import { type FileChange, buildHunks } from '../../domain/file-change.js';
import { oneLine, some } from '../../domain/text.js';
import { defineTool, type ToolDefinition, type ToolSubject } from './define.js';
import { normalizePath } from './files.js';

const CONTEXT_LINES = 5;

/** Tools about the other files of the change. */
export const CHANGE_TOOLS: readonly ToolDefinition[] = [
  defineTool(
    'get_diff',
    "Shows another changed file's diff. Use it to see whether a caller or a test was changed to match. Not for files whose whole diff you have.",
    { path: z.string() },
    ({ path }, { files }) => {
      const file = findChanged(path, files);
      return diffText(file, buildHunks(file, CONTEXT_LINES));
    },
  ),
  defineTool(
    'run_analyzers',
    'Lists what the linters and security rules find in another changed file. Not for the files in your diff: whatever was found in those is listed after it.',
    { path: z.string() },
    async ({ path }, { files, analyze }) => {
      const claims = await analyze(findChanged(path, files));
      return (
        claims
          .map((claim) => `line ${claim.line_start} (${claim.rule}): ${oneLine(claim.description)}`)
          .join('\n') || 'The analyzers found nothing new.'
      );
    },
  ),
];

export const LOAD_SKILL: ToolDefinition = defineTool(
  'load_skill',
  "Loads one of the repository's listed skills. Use it when a skill's description fits this change, and not otherwise. Its scripts cannot be run.",
  { name: z.string() },
  ({ name }, { skills }) => {
    const skill = skills.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
    if (!skill)
      throw new ToolError(
        `There is no skill "${name}". Use one of: ${some(
          skills.map((each) => each.name),
          20,
        )}.`,
      );
    return skill.text;
  },
);

function findChanged(path: string, files: ToolSubject['files']): FileChange {
  const file = files.get(normalizePath(path));
  if (!file)
    throw new ToolError(`${path} is not among the changed files under review. To see it, use read_file.`);
  return file;
}

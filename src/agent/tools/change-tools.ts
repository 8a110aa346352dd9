import { z } from 'zod';
import type { Skill } from '../../config/default-branch-files.js';
import { type Tool, ToolError } from '../../domain/agent.js';
import { diffText } from '../../domain/diff-text.js';
import { type FileChange, buildHunks } from '../../domain/file-change.js';
import type { Claim } from '../../domain/finding.js';
import { oneLine, some } from '../../domain/text.js';
import { defineTool } from './define.js';
import { normalizePath } from './files.js';

const CONTEXT_LINES = 5;

/** Tools about the other files of the change. */
export function changeTools(
  files: ReadonlyMap<string, FileChange>,
  analyze: (file: FileChange) => Promise<Claim[]>,
): Tool[] {
  const changed = (path: string): FileChange => {
    const file = files.get(normalizePath(path));
    if (!file)
      throw new ToolError(`${path} is not among the changed files under review. To see it, use read_file.`);
    return file;
  };
  return [
    defineTool(
      'get_diff',
      "Shows another changed file's diff. Use it to see whether a caller or a test was changed to match. Not for files whose whole diff you have.",
      { path: z.string() },
      ({ path }) => diffText(changed(path), buildHunks(changed(path), CONTEXT_LINES)),
    ),
    defineTool(
      'run_analyzers',
      'Lists what the linters and security rules find in another changed file. Not for the files in your diff: whatever was found in those is listed after it.',
      { path: z.string() },
      async ({ path }) => {
        const claims = await analyze(changed(path));
        return (
          claims
            .map((claim) => `line ${claim.line_start} (${claim.rule}): ${oneLine(claim.description)}`)
            .join('\n') || 'The analyzers found nothing new.'
        );
      },
    ),
  ];
}

export function skillTools(skills: readonly Skill[]): Tool[] {
  if (skills.length === 0) return [];
  const description =
    "Loads one of the repository's listed skills. Use it when a skill's description fits this change, and not otherwise. Its scripts cannot be run.";
  return [
    defineTool('load_skill', description, { name: z.string() }, ({ name }) => {
      const skill = skills.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
      if (!skill)
        throw new ToolError(
          `There is no skill "${name}". Use one of: ${some(
            skills.map((each) => each.name),
            20,
          )}.`,
        );
      return skill.text;
    }),
  ];
}

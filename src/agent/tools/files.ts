import { z } from 'zod';
import { ToolError } from '../../domain/agent.js';
import { globMatcher } from '../../domain/globs.js';
import type { Snapshot } from '../../domain/snapshot.js';
import { some } from '../../domain/text.js';

const MOST_WILDCARDS = 4;

// Matching takes time that grows with the length of a path to the power of the stars.
export const globParameter = z
  .string()
  .max(200)
  .refine(
    (text) => (text.match(/\*+/g) ?? []).length <= MOST_WILDCARDS,
    `Use at most ${MOST_WILDCARDS} wildcards`,
  )
  .optional()
  .describe(`Such as src/**/*.ts, or a folder. At most ${MOST_WILDCARDS} wildcards.`);

export function normalizePath(path: string): string {
  if (/^(?:[/~]|[a-z]:[\\/])|(?:^|[\\/])\.\.(?:[\\/]|$)/i.test(path)) {
    throw new ToolError(
      'Only files inside the repository can be read. Give a path from its top, such as src/app.ts.',
    );
  }
  return path.replace(/^\.\//, '');
}

export async function listPaths(snapshot: Snapshot, glob: string | undefined): Promise<string[]> {
  const paths = [...(await snapshot.entries()).keys()];
  return glob && glob !== '.' ? paths.filter(globMatcher([normalizePath(glob)])) : paths;
}

export async function readLines(snapshot: Snapshot, path: string): Promise<readonly string[]> {
  const file = await snapshot.read(normalizePath(path));
  if (file.kind === 'text') return file.lines;
  if (file.kind === 'unreadable')
    throw new ToolError(`${path} cannot be read (${file.reason}). Go on without it.`);
  const name = `/${path.replace(/.*\//, '')}`;
  const namesakes = [...(await snapshot.entries()).keys()].filter((other) => `/${other}`.endsWith(name));
  throw new ToolError(
    `There is no file ${path} in that version. ${namesakes.length > 0 ? `Try ${some(namesakes)}.` : 'Find its path with list_files.'}`,
  );
}

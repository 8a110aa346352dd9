import { posix } from 'node:path';
import { globMatcher } from '../domain/globs.js';
import { LIMITS } from '../domain/limits.js';
import type { Snapshot } from '../domain/snapshot.js';

export interface TextFile {
  path: string;
  text: string;
}

export interface Instruction extends TextFile {
  appliesTo(path: string): boolean;
}

export interface Skill extends TextFile {
  name: string;
  description: string;
}

type ReadFile = (path: string) => Promise<TextFile | undefined>;

export const MOST_LINKS = 20;
/** A host gives a symbolic link as git keeps it: a file that holds only a path, which no settings file does. */
const RELATIVE_LINK = /^[^/#:\n][^#:\n]*$/;

/** The first of these settings files that exists on a host. */
export async function readFirstFile(paths: readonly string[], read: ReadFile): Promise<TextFile | undefined> {
  for (const path of paths) {
    const file = await readThroughLinks(path, read, MOST_LINKS);
    if (file) return file;
  }
  return undefined;
}

/** A link that leads nowhere is given as it is, and so counts as a broken file and not as a missing one. */
async function readThroughLinks(path: string, read: ReadFile, links: number): Promise<TextFile | undefined> {
  const file = await read(path);
  if (!file || links === 0 || !RELATIVE_LINK.test(file.text)) return file;
  const target = posix.join(posix.dirname(path), file.text);
  if (target.split('/').includes('..')) return file;
  return (await readThroughLinks(target, read, links - 1)) ?? file;
}

/** Reads the files that govern a review, and keeps a notice for each that cannot be used. */
export class DefaultBranchFiles {
  readonly notices: string[] = [];

  constructor(private readonly snapshot: Snapshot) {}

  /** The paths that match, in any letter case, from the top of the repository. */
  async find(patterns: readonly string[], among?: readonly string[]): Promise<string[]> {
    if (patterns.length === 0) return [];
    const matches = globMatcher(patterns.map((pattern) => pattern.replace(/^(?!\.?\/|!)/, '/')));
    return (among ?? [...(await this.snapshot.entries()).keys()]).filter(matches);
  }

  async read(paths: readonly string[]): Promise<TextFile[]> {
    const entries = await this.snapshot.entries();
    const files = await Promise.all(
      paths.map(async (path) => {
        const tooLarge = (entries.get(path)?.bytes ?? 0) > LIMITS.policyFileBytes;
        return {
          path,
          read: tooLarge
            ? ({ kind: 'unreadable', reason: 'larger than 256 KB' } as const)
            : await this.snapshot.read(path),
        };
      }),
    );
    return files.flatMap(({ path, read }) => {
      if (read.kind === 'unreadable') this.notices.push(`${path} was not used: ${read.reason}.`);
      return read.kind === 'text' ? [{ path, text: read.lines.join('\n') }] : [];
    });
  }
}

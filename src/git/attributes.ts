import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { PathAttributes } from '../domain/snapshot.js';
import { type Git, GitError } from './git.js';

/** Asks a commit's `.gitattributes`. Before git 2.40 that takes an index which holds the commit. */
export async function readAttributes(
  git: Git,
  commit: string,
  paths: readonly string[],
): Promise<Map<string, PathAttributes>> {
  const env = { GIT_INDEX_FILE: join(git.directory, `index-${randomUUID()}`) };
  try {
    await git.bytes(['read-tree', commit], { env });
    const fields = await git.fields(
      ['check-attr', '--cached', '--stdin', '-z', 'linguist-generated', 'linguist-vendored'],
      {
        env,
        input: paths.map((path) => `${path}\0`).join(''),
      },
    );
    // Each path has two rows of three fields: path, attribute and value.
    if (fields.length !== paths.length * 6) throw new GitError('git check-attr left out some paths');
    return new Map(
      paths.map((path, row) => [
        path,
        { generated: flag(fields[row * 6 + 2]), vendored: flag(fields[row * 6 + 5]) },
      ]),
    );
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}

function flag(value: string | undefined): boolean | undefined {
  return value === 'unspecified' ? undefined : value !== 'unset' && value !== 'false';
}

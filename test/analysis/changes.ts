import { afterAll } from '@jest/globals';
import type { Change } from '../../src/domain/file-change.js';
import type { Comparison } from '../../src/domain/snapshot.js';
import { GitComparison } from '../../src/git/comparison.js';
import { Git } from '../../src/git/git.js';
import { commit } from '../../src/git/local.js';
import { readChange } from '../../src/review/change/read-change.js';
import { type Files, isolatedGitEnv, TestRepository } from '../stand-ins/repository.js';

export type MakeChange = (base: Files, head: Files) => Promise<{ change: Change; comparison: Comparison }>;

/** Makes changes in one repository, which lasts as long as the test file. Each starts from `base` alone. */
export function useChanges(): MakeChange {
  const created = TestRepository.create();
  let written: string[] = [];
  afterAll(async () => (await created).remove());
  return async (baseFiles, headFiles) => {
    const repository = await created;
    await repository.write(Object.fromEntries(written.map((path) => [path, null])));
    written = Object.keys({ ...baseFiles, ...headFiles });
    const base = commit(await repository.commit(baseFiles));
    const head = commit(await repository.commit(headFiles));
    const git = Git.isolated(`${repository.dir}/.git`, isolatedGitEnv());
    const comparison = new GitComparison(git, { base, head, policy: base });
    return { change: await readChange(comparison, []), comparison };
  };
}

export function lines(...rows: string[]): string {
  return `${rows.join('\n')}\n`;
}

import { existsSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { readTextFile } from '../config/variables.js';
import { oneOrMore, parseYaml, section, text } from '../config/yaml-file.js';
import { UsageError } from '../domain/errors.js';
import { type Environment, Git } from '../git/git.js';
import { FIXED_AUTHOR } from './case-change.js';
import { type Case, labelSchema, silentPlaceSchema } from './cases.js';

const DESCRIPTION = 'case.yml';

const descriptionSchema = section({
  title: text.default(''),
  labels: z.array(labelSchema, 'expected a list, which is [] for a clean change'),
  silent: oneOrMore(silentPlaceSchema).optional(),
});

/**
 * Makes a case of each folder in `directory`, with its repository under `repos`. A folder holds `case.yml`,
 * the files before the change in `base/`, and those that the change adds or rewrites in `head/`.
 */
export async function buildCases(directory: string, repos: string, env: Environment): Promise<Case[]> {
  const names = (await readdir(directory)).filter((name) =>
    [DESCRIPTION, 'head'].some((part) => existsSync(join(directory, name, part))),
  );
  if (names.length === 0) throw new UsageError(`${directory} holds no folder with a ${DESCRIPTION}.`);

  const cases: Case[] = [];
  for (const id of names.sort()) {
    const folder = resolve(directory, id);
    const lacking = [DESCRIPTION, 'head'].find((part) => !existsSync(join(folder, part)));
    if (lacking) throw new UsageError(`${join(directory, id, lacking)} is missing.`);
    const described = parseYaml(readTextFile(join(folder, DESCRIPTION)), descriptionSchema);
    if (described.problems)
      throw new UsageError(
        [`Fix ${join(directory, id, DESCRIPTION)}:`, ...described.problems].join('\n  - '),
      );
    // One repository holds every case's commits, and its name gives none of them away.
    const repo = 'diffjury/cases';
    cases.push({ id, repo, ...(await commitFolder(folder, join(repos, repo), env)), ...described.value });
  }
  return cases;
}

async function commitFolder(
  folder: string,
  repository: string,
  env: Environment,
): Promise<Pick<Case, 'base' | 'head'>> {
  const git = Git.isolated(repository, env);
  if (await mkdir(repository, { recursive: true }))
    await git.bytes(['init', '--quiet', '--bare', '--template=']);
  await git.bytes(['read-tree', '--empty']);
  const commit = async (side: string, ...parent: string[]): Promise<string> => {
    const files = join(folder, side);
    if (existsSync(files)) {
      const inFolder = ['-C', files, `--work-tree=${files}`, '-c', 'core.fileMode=false'];
      await git.bytes([...inFolder, 'add', '--force', '--ignore-removal', '.']);
    }
    const tree = await git.text(['write-tree']);
    // Reading the tree back drops the recorded sizes and times, by which git could take a file for unchanged.
    await git.bytes(['read-tree', tree]);
    return git.text(['commit-tree', '-m', side, ...parent, tree], { env: FIXED_AUTHOR });
  };
  const base = await commit('base');
  return { base, head: await commit('head', '-p', base) };
}

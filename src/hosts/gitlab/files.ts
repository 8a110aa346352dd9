import { z } from 'zod';
import { readFirstFile, type TextFile } from '../../config/default-branch-files.js';
import { CONFIG_PATHS } from '../../config/repository.js';
import type { RepositoryFacts } from '../../domain/repository.js';
import { noneOn } from '../http-status.js';
import type { GitLabClient } from './client.js';
import { noneIfMissing } from './errors.js';

/** The project that speaks for a group. */
const PROFILE = 'gitlab-profile';

const profileSchema = z.object({ id: z.number(), default_branch: z.string().nullish() });

export async function readProjectFile(
  gitlab: GitLabClient,
  { id, defaultBranch }: Pick<RepositoryFacts, 'id' | 'defaultBranch'>,
  path: string,
): Promise<TextFile | undefined> {
  const file = await gitlab.RepositoryFiles.show(id, path, defaultBranch).catch(noneIfMissing);
  return (
    file && { path, text: new TextDecoder().decode(Buffer.from(z.string().parse(file.content), 'base64')) }
  );
}

/** The settings of the nearest group above a project that has any. */
export async function readGroupsFile(gitlab: GitLabClient, fullName: string): Promise<TextFile | undefined> {
  for (const groups = fullName.split('/').slice(0, -1); groups.length > 0; groups.pop()) {
    const name = [...groups, PROFILE].join('/');
    const profile = profileSchema.optional().parse(await gitlab.Projects.show(name).catch(noneOn(403, 404)));
    if (!profile?.default_branch) continue;
    const project = { id: profile.id, defaultBranch: profile.default_branch };
    const file = await readFirstFile(CONFIG_PATHS, (path) => readProjectFile(gitlab, project, path));
    if (file) return { ...file, path: `${name}/${file.path}` };
  }
  return undefined;
}

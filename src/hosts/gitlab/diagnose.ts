import { z } from 'zod';
import { describeCause } from '../../analysis/secrets/masked-errors.js';
import { type Diagnosis, fail, ok, warn } from '../../domain/diagnosis.js';
import { hasStatus } from '../../domain/errors.js';
import { clip, plural } from '../../domain/text.js';
import type { Server } from '../definition.js';
import { noneOn } from '../http-status.js';
import { createClient, FULL_PAGES, type GitLabClient } from './client.js';
import { DEVELOPER, projectSchema, userSchema } from './payloads.js';

const NOTICE_MS = 30 * 24 * 3600_000;
const MOST_PAGES = 5;

const accountSchema = userSchema.extend({ is_admin: z.boolean().optional() });
const tokenSchema = z.object({ scopes: z.array(z.string()), expires_at: z.string().nullish() });

export async function diagnoseServer(server: Server): Promise<Diagnosis[]> {
  const gitlab = createClient(server, { namesFixes: true });
  let account: z.output<typeof accountSchema>;
  try {
    account = accountSchema.parse(await gitlab.Users.showCurrentUser());
  } catch (error) {
    const isSomethingElse = error instanceof z.ZodError || hasStatus(error, 404);
    const noGitLab = `There is no GitLab at ${server.webUrl}. Set GITLAB_URL to the address of its front page.`;
    return [fail(isSomethingElse ? noGitLab : describeCause(error))];
  }

  const { username, is_admin } = account;
  const explain = (error: unknown): Diagnosis[] => [fail(describeCause(error))];
  return [
    ok(`The token is that of ${username} at ${server.webUrl}.`),
    ...(is_admin
      ? [warn(`${username} is an administrator. Give diffjury an account of its own, as a Developer.`)]
      : []),
    ...(await checkToken(gitlab).catch(explain)),
    ...(await checkProjects(gitlab, username).catch(explain)),
  ];
}

async function checkToken(gitlab: GitLabClient): Promise<Diagnosis[]> {
  // GitLab describes only access tokens, and not those of OAuth.
  const found = await gitlab.PersonalAccessTokens.show().catch(noneOn(400, 404));
  if (!found)
    return [warn("GitLab does not tell this token's scopes or expiry. Check that it has the scope api.")];
  const { scopes, expires_at } = tokenSchema.parse(found);
  const expiry = expires_at ? `It expires on ${expires_at}.` : 'It does not expire.';
  return [
    scopes.includes('api')
      ? ok('It has the scope api.')
      : fail(`It has only ${scopes.join(', ')}. Set GITLAB_TOKEN to a token with the scope api.`),
    expires_at && Date.parse(expires_at) - Date.now() < NOTICE_MS
      ? warn(`${expiry} Rotate it, which keeps its account, and set GITLAB_TOKEN to the new one.`)
      : ok(expiry),
  ];
}

async function checkProjects(gitlab: GitLabClient, username: string): Promise<Diagnosis[]> {
  const list = async (filter: { minAccessLevel?: typeof DEVELOPER }): Promise<string[]> => {
    const query = { membership: true, simple: true, archived: false, orderBy: 'id', sort: 'asc' } as const;
    const projects = await gitlab.Projects.all({ ...query, ...filter, ...FULL_PAGES, maxPages: MOST_PAGES });
    return z
      .array(projectSchema)
      .parse(projects)
      .map(({ path_with_namespace }) => path_with_namespace);
  };
  const [joined, developed] = await Promise.all([list({}), list({ minAccessLevel: DEVELOPER })]);
  if (joined.length === 0)
    return [warn(`${username} is in no project. Add it to a project or group as a Developer.`)];
  const lesser = joined.filter((path) => !developed.includes(path));
  const atLeast = joined.length >= MOST_PAGES * FULL_PAGES.perPage ? 'at least ' : '';
  return [
    lesser.length === 0
      ? ok(`It is a Developer or above in ${atLeast}${plural(joined.length, 'project')}.`)
      : warn(
          `It can set no commit status and resolve no thread in ${clip(lesser.join(', '), 200)}. Give ${username} the Developer role there.`,
        ),
  ];
}

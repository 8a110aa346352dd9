import { z } from 'zod';
import { describeCause } from '../../analysis/secrets/masked-errors.js';
import { type Diagnosis, fail, ok, warn } from '../../domain/diagnosis.js';
import { describeError, hasStatus } from '../../domain/errors.js';
import { plural, some } from '../../domain/text.js';
import { noneOn } from '../http-status.js';
import { describeAccessFix, isInAny, listTeams } from './access.js';
import type { GiteaClient } from './client.js';
import { userSchema } from './payloads.js';

const WEBHOOK_PATH = '/api/gitea/webhooks';
const NEEDED_EVENTS = ['pull_request', 'pull_request_sync', 'pull_request_comment', 'pull_request_review'];
/** Each takes a few requests. */
const MOST_EXAMINED = 20;
/** No account can have this name, so a write to it changes nothing. Gitea checks the scope before the name. */
const NO_REPOSITORY = '/repos/-/-';

const repositorySchema = z.object({
  full_name: z.string(),
  archived: z.boolean(),
  permissions: z.object({ admin: z.boolean(), push: z.boolean() }),
});
type Repository = z.output<typeof repositorySchema>;

const hookSchema = z.object({
  active: z.boolean(),
  events: z.array(z.string()),
  config: z.object({ url: z.string().default('') }),
});

export async function diagnoseGitea(client: GiteaClient): Promise<Diagnosis[]> {
  const { webUrl } = client.server;
  const found: Diagnosis[] = [];
  try {
    const answer = await client.get('/version', z.object({ version: z.string() })).catch(noneOn(404));
    if (!answer)
      return [fail(`There is no Gitea at ${webUrl}. Set GITEA_URL to the address of its home page.`)];
    found.push(ok(`${webUrl} runs version ${answer.version}.`));
    const { login, is_admin } = await client.get('/user', userSchema.extend({ is_admin: z.boolean() }));
    found.push(
      is_admin
        ? warn(`The token is that of ${login}, who administers the whole site. Give the bot its own account.`)
        : ok(`The token is that of ${login}.`),
    );
    found.push(await checkScopes(client));
    found.push(...(await checkRepositories(client)));
  } catch (error) {
    found.push(fail(describeCause(error)));
  }
  return found;
}

/** A token cannot list its own scopes. */
async function checkScopes(client: GiteaClient): Promise<Diagnosis> {
  const probes = { 'write:repository': '/statuses/0', 'write:issue': '/issues/0/comments' };
  const missing: string[] = [];
  for (const [scope, path] of Object.entries(probes)) {
    await client.write('POST', NO_REPOSITORY + path, {}).catch((error: unknown) => {
      if (describeError(error).includes(scope)) missing.push(scope);
      else if (!hasStatus(error, 404)) throw error;
    });
  }
  return missing.length > 0
    ? fail(`GITEA_TOKEN lacks ${missing.join(' and ')}. Generate one with ${client.server.toWrite}.`)
    : ok('It has the scopes that it needs.');
}

async function checkRepositories(client: GiteaClient): Promise<Diagnosis[]> {
  const repositories = (await client.getPages('/user/repos', repositorySchema)).filter(
    ({ archived }) => !archived,
  );
  const writable = repositories.filter(({ permissions }) => permissions.push);
  const readOnly = repositories
    .filter(({ permissions }) => !permissions.push)
    .map(({ full_name }) => full_name);
  const examined =
    writable.length > MOST_EXAMINED ? `, of which the first ${MOST_EXAMINED} are examined` : '';
  const found = [
    writable.length > 0
      ? ok(`It may write to ${plural(writable.length, 'repository', 'repositories')}${examined}.`)
      : warn('It may write to no repository. Add its account to one as a collaborator with write access.'),
  ];
  if (readOnly.length > 0)
    found.push(warn(`It may only read ${some(readOnly)}. Give it write access, which a status needs.`));
  for (const repository of writable.slice(0, MOST_EXAMINED))
    found.push(...(await checkTeams(client, repository)), ...(await checkWebhook(client, repository)));
  if (writable.some(({ permissions }) => !permissions.admin))
    found.push(
      ok(
        'Webhooks were not checked where it is not an administrator. Try each with Test Delivery on its settings page.',
      ),
    );
  return found;
}

async function checkTeams(client: GiteaClient, { full_name, permissions }: Repository): Promise<Diagnosis[]> {
  const teams = await listTeams(client, full_name);
  if (teams.every(({ writes }) => writes)) return [];
  const writers = teams.filter(({ writes, administers }) => writes && !administers);
  if (permissions.admin && (await isInAny(client, writers, '')) === false) return [];
  const problem = `${full_name} has a team that may not push, and the bot cannot tell its members from those who may.`;
  return [warn(`${problem} ${describeAccessFix(teams)}`)];
}

async function checkWebhook(
  client: GiteaClient,
  { full_name, permissions }: Repository,
): Promise<Diagnosis[]> {
  if (!permissions.admin) return [];
  const hooks = await client.getPages(`/repos/${full_name}/hooks`, hookSchema);
  const hook = hooks.find(({ active, config }) => active && config.url.includes(WEBHOOK_PATH));
  if (!hook)
    return [
      warn(`${full_name} has no active webhook to ${WEBHOOK_PATH}. Add one, unless its owner has one.`),
    ];
  const missing = NEEDED_EVENTS.filter((name) => !hook.events.includes(name));
  return missing.length > 0
    ? [warn(`The webhook of ${full_name} misses ${missing.join(', ')}. Set it to trigger on all events.`)]
    : [];
}

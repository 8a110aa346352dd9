import { z } from 'zod';
import { hasStatus, UsageError } from '../../domain/errors.js';
import type { Role } from '../../domain/roles.js';
import { some } from '../../domain/text.js';
import { noneOn } from '../http-status.js';
import type { GiteaClient } from './client.js';
import { userSchema } from './payloads.js';

const ADMINISTERS = ['admin', 'owner'];
const WRITES = ['write', ...ADMINISTERS];

const permissionSchema = z.object({ permission: z.string() });
const teamSchema = z
  .object({
    id: z.number(),
    name: z.string(),
    permission: z.string(),
    units_map: z.record(z.string(), z.string()).nullish(),
  })
  .transform(({ id, name, permission, units_map }) => ({
    id,
    name,
    administers: ADMINISTERS.includes(permission),
    writes: ADMINISTERS.includes(permission) || WRITES.includes(units_map?.['repo.code'] ?? ''),
  }));
export type Team = z.output<typeof teamSchema>;

/**
 * Whether someone may push. No one request says so:
 * - a permission is shown only to an administrator, and is `read` for a team that writes to the code alone;
 * - the assignees are everyone who may push, but also the teams that only read pull requests or write issues;
 * - a team's members are shown only to its members and to the organisation's owners.
 */
export async function checkWriteAccess(
  client: GiteaClient,
  fullName: string,
  login: string,
): Promise<boolean> {
  const at = `/repos/${fullName}`;
  const assignees = await client.getAll(`${at}/assignees`, userSchema);
  const permission = await readPermission(client, at, login);
  if (WRITES.includes(permission ?? '')) return true;
  if (!assignees.some((user) => isSameLogin(user.login, login))) return false;

  const teams = await listTeams(client, fullName);
  const readers = teams.filter(({ writes }) => !writes);
  if ((await isInAny(client, readers, login)) === false) return true;
  // An administrator's permission would have said so.
  const writers = teams.filter(({ writes, administers }) => writes && !(administers && permission));
  const isInWriters = await isInAny(client, writers, login);
  if (isInWriters) return true;
  if (isInWriters === false && permission) return false;
  throw new UsageError(
    `Gitea does not show the bot whether ${login} may write to ${fullName}, or only read it. ${describeAccessFix(teams)}`,
  );
}

/** Gitea has no role between a writer and an administrator. */
export async function readRole(client: GiteaClient, fullName: string, login: string): Promise<Role> {
  const permission = await readPermission(client, `/repos/${fullName}`, login);
  if (permission) return ADMINISTERS.includes(permission) ? 'admin' : 'write';
  throw new UsageError(
    `Gitea does not show the bot whether ${login} administers ${fullName}. Make the bot an administrator of the repository, or list logins in who_may_clear_critical.`,
  );
}

/** None for a repository that a person owns. */
export async function listTeams(client: GiteaClient, fullName: string): Promise<Team[]> {
  return (await client.getAll(`/repos/${fullName}/teams`, teamSchema).catch(noneOn(405))) ?? [];
}

export function describeAccessFix(teams: readonly Team[]): string {
  const names = teams.filter(({ writes, administers }) => writes && !administers).map(({ name }) => name);
  const join = `, add it to the teams that write (${some(names, 10)}), and give GITEA_TOKEN the scope read:organization`;
  return `Make the bot an administrator of the repository${names.length > 0 ? join : ''}.`;
}

/** Undefined when a team that may hold them is closed to us. */
export async function isInAny(
  client: GiteaClient,
  teams: readonly Team[],
  login: string,
): Promise<boolean | undefined> {
  let answer: false | undefined = false;
  for (const { id } of teams) {
    const members = await client.getPages(`/teams/${id}/members`, userSchema).catch(noneOn(403, 404));
    if (members?.some((user) => isSameLogin(user.login, login))) return true;
    if (!members) answer = undefined;
  }
  return answer;
}

/** Undefined when we may not ask. */
async function readPermission(client: GiteaClient, at: string, login: string): Promise<string | undefined> {
  const path = `${at}/collaborators/${encodeURIComponent(login)}/permission`;
  try {
    return (await client.get(path, permissionSchema)).permission;
  } catch (error) {
    if (!hasStatus(error, 403, 404)) throw error;
    return hasStatus(error, 404) ? 'none' : undefined;
  }
}

function isSameLogin(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

import { z } from 'zod';
import type { RepositoryFacts } from '../../domain/repository.js';

/** `owner/name`. It becomes part of an address, so neither half may be `.` or `..`. */
export const FULL_NAME = /^(?!\.+\/)[\w.-]+\/(?!\.+$)[\w.-]+$/;

export const userSchema = z.object({ id: z.number(), login: z.string() });
export type User = z.output<typeof userSchema>;

/** The writer of something, whose account may have been deleted. */
export const authorSchema = userSchema.nullish().transform((user) => user ?? { id: -1, login: 'Ghost' });

/** Gitea writes times in the server's zone, and votes are ordered by comparing them as text. */
export const timeSchema = z.string().transform((time) => new Date(time).toISOString());

export const repositorySchema = z
  .object({ id: z.number(), full_name: z.string().regex(FULL_NAME), default_branch: z.string() })
  .transform(({ id, full_name, default_branch }) => ({
    id,
    fullName: full_name,
    defaultBranch: default_branch,
  }));

/** Addresses are made from GITEA_URL and never read from a payload, because git sends the token to them. */
export function locateRepository(
  serverUrl: string,
  { id, fullName, defaultBranch }: z.output<typeof repositorySchema>,
): Required<RepositoryFacts> {
  const webUrl = `${serverUrl}/${fullName}`;
  return { id, fullName, defaultBranch, webUrl, cloneUrl: `${webUrl}.git`, pullsUrl: `${webUrl}/pulls/` };
}

/** Deleted accounts and Gitea Actions have ids below zero. */
export function isPerson({ id }: User): boolean {
  return id > 0;
}

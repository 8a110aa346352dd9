import { randomBytes } from 'node:crypto';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { StandInProject } from './project.js';

export type Scope = 'api' | 'read_api' | 'read_repository';

export interface Bearer {
  username: string;
  scopes: Scope[];
  /** A day, at whose start in UTC the token stops working. */
  expiresAt?: string;
}

/** The service's account, which is a Developer in every new project. */
export const BOT = 'diffjury-bot';

/** The state that every part of the stand-in shares: accounts, tokens and projects. */
export class Site {
  readonly projects: StandInProject[] = [];
  /** Positions that the diff does not have, and requests that are not served here. */
  readonly violations: string[] = [];
  /** An account's id is its place here, from 1. */
  readonly usernames: string[] = [];
  /** Service accounts and those of access tokens. */
  readonly bots = new Set([BOT]);
  /** By token. */
  readonly bearers = new Map<string, Bearer>();
  private lastId = 1000;

  constructor(readonly webUrl: string) {}

  get apiUrl(): string {
    return `${this.webUrl}/api/v4`;
  }

  newId(): number {
    return ++this.lastId;
  }

  /** Every name has an account. */
  user(username: string): { id: number; username: string } {
    if (!this.usernames.includes(username)) this.usernames.push(username);
    return { id: this.usernames.indexOf(username) + 1, username };
  }

  /** A project access token, whose bot user is a member of that project. */
  createToken(project: StandInProject, scopes: Scope[] = ['api']): string {
    const username = `project_${project.id}_bot`;
    project.members.set(username, 'developer');
    this.bots.add(username);
    return this.createAccountToken({ username, scopes });
  }

  /** A personal access token. */
  createAccountToken({ username = BOT, scopes = ['api'], expiresAt }: Partial<Bearer> = {}): string {
    const token = `glpat-${randomBytes(10).toString('hex')}`;
    this.bearers.set(token, { username, scopes, expiresAt });
    return token;
  }

  /** Undefined for no token. One that is wrong, or that has none of these scopes, is turned down. */
  authenticate(token: string | undefined, scopes: Scope[]): Bearer | undefined {
    if (token === undefined) return undefined;
    const bearer = this.bearers.get(token);
    if (!bearer) throw refusal(401, { message: '401 Unauthorized' });
    if (bearer.expiresAt && Date.parse(bearer.expiresAt) <= Date.now())
      throw refusal(401, { error: 'invalid_token', error_description: 'Token is expired.' });
    if (!scopes.some((scope) => bearer.scopes.includes(scope)))
      throw refusal(403, { error: 'insufficient_scope', scope: scopes.join(' ') });
    return bearer;
  }

  /** By its id, or its path in any letter case. */
  findProject(key: string, bearer: Bearer | undefined): StandInProject | undefined {
    const project = this.projects.find(({ id, path }) => [String(id), path].includes(key.toLowerCase()));
    return project?.isPublic || project?.members.has(bearer?.username ?? '') ? project : undefined;
  }
}

export function refusal(status: ContentfulStatusCode, body: object): HTTPException {
  return new HTTPException(status, { res: Response.json(body, { status }) });
}

export function found<Value>(value: Value | undefined, what?: string): Value {
  if (value === undefined) throw refusal(404, { message: what ? `404 ${what} Not Found` : '404 Not found' });
  return value;
}

import { generateKeyPair, randomBytes, verify, type KeyPairKeyObjectResult } from 'node:crypto';
import { promisify } from 'node:util';
import { z } from 'zod';
import { ApiError } from './api-error.js';
import { timestamp, type User } from './records.js';
import type { StandInRepository } from './repository.js';
import type { Access, Permissions, Site } from './site.js';

const TOKEN_LIFETIME_MS = 3_600_000;
const MAX_JWT_SECONDS = 600;

const jwtHeader = z.object({ alg: z.literal('RS256') });
const jwtClaims = z.object({ iss: z.coerce.string(), iat: z.int(), exp: z.int() });

/** Whoever holds a token. */
export interface Actor {
  user: User;
  /** Missing for a workflow's token. */
  installationId?: number;
  sees(repository: StandInRepository): boolean;
  may(permission: string, access: Access): boolean;
}

export function allows(permissions: Permissions, permission: string, access: Access): boolean {
  return permissions[permission] === 'write' || permissions[permission] === access;
}

export function createAppKeys(): Promise<KeyPairKeyObjectResult> {
  return promisify(generateKeyPair)('rsa', { modulusLength: 2048 });
}

/** Issues tokens, and checks them and the App's JWTs. */
export class Credentials {
  readonly privateKey: string;
  private readonly tokens = new Map<string, { actor: Actor; expires: number }>();

  constructor(
    private readonly site: Site,
    private readonly keys: KeyPairKeyObjectResult,
  ) {
    this.privateKey = keys.privateKey.export({ type: 'pkcs1', format: 'pem' }).toString();
  }

  /** Every token issued so far, for tests that look for leaks. */
  get issued(): string[] {
    return [...this.tokens.keys()];
  }

  requireApp(request: Request): void {
    const authorization = request.headers.get('authorization');
    const [, header = '', claims = '', signature = ''] =
      /^bearer (.+)\.(.+)\.(.+)$/i.exec(authorization ?? '') ?? [];
    const signed = verify(
      'sha256',
      Buffer.from(`${header}.${claims}`),
      this.keys.publicKey,
      Buffer.from(signature, 'base64url'),
    );
    const { data } =
      signed && jwtHeader.safeParse(decode(header)).success ? jwtClaims.safeParse(decode(claims)) : {};
    if (!data) throw new ApiError(401, 'A JSON web token could not be decoded');
    if (data.iss !== String(this.site.appId))
      throw new ApiError(401, "'Issuer' claim ('iss') is not this App");
    const now = Date.now() / 1000;
    if (data.exp <= now || data.exp > now + MAX_JWT_SECONDS) {
      throw new ApiError(401, "'Expiration time' claim ('exp') must be within the next ten minutes");
    }
  }

  findActor(request: Request): Actor | undefined {
    return this.actorOf(
      /^(?:bearer|token) (.+)$/i.exec(request.headers.get('authorization') ?? '')?.[1] ?? '',
    );
  }

  actorOf(token: string): Actor | undefined {
    const entry = this.tokens.get(token);
    return entry && entry.expires > Date.now() ? entry.actor : undefined;
  }

  issueForInstallation(
    installationId: number,
    only: { repositories?: StandInRepository[]; permissions?: Permissions },
  ): { token: string; expires_at: string } {
    const { site } = this;
    const expires = Date.now() + TOKEN_LIFETIME_MS;
    const claims = { aud: 'authnd', installation_id: installationId, exp: Math.floor(expires / 1000) };
    const jwt = [encode({ alg: 'ES256', typ: 'JWT' }), encode(claims), randomBytes(64).toString('base64url')];
    const token = `ghs_${site.appId}_${jwt.join('.')}`;
    const narrowed = only.permissions && { metadata: 'read' as const, ...only.permissions };
    const actor: Actor = {
      user: site.user(site.botLogin),
      installationId,
      sees: (repository) =>
        repository.installed &&
        repository.installationId === installationId &&
        (only.repositories?.includes(repository) ?? true),
      may: (permission, access) =>
        allows(site.permissions, permission, access) && (!narrowed || allows(narrowed, permission, access)),
    };
    this.tokens.set(token, { actor, expires });
    return { token, expires_at: timestamp(expires) };
  }

  issueForWorkflow(repositories: StandInRepository[], readOnly: boolean): string {
    const token = `ghs_${randomBytes(18).toString('hex')}`;
    const actor: Actor = {
      user: this.site.user('github-actions[bot]'),
      sees: (other) => repositories.includes(other),
      may: (_permission, access) => access === 'read' || !readOnly,
    };
    this.tokens.set(token, { actor, expires: Infinity });
    return token;
  }
}

function encode(value: object): string {
  return Buffer.from(JSON.stringify(value)).toString('base64url');
}

function decode(part: string): unknown {
  return JSON.parse(Buffer.from(part, 'base64url').toString());
}

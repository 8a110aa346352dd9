import { createHmac } from 'node:crypto';
import { z } from 'zod';
import { isSameSecret } from '../../domain/digest.js';
import type { Installation } from '../../domain/repository.js';
import type { HostEvent } from '../../pull/ports/events.js';
import { locateRepository, repositorySchema, userSchema } from './payloads.js';

/** A push and a label come as `pull_request`, and a review as one of the last three. */
const PULL_EVENTS = [
  'pull_request',
  'issue_comment',
  'pull_request_comment',
  'pull_request_approved',
  'pull_request_rejected',
];

const numbered = z.object({ number: z.number(), pull_request: z.unknown().optional() });
const payloadSchema = z.object({
  action: z.string(),
  repository: repositorySchema,
  sender: userSchema,
  pull_request: numbered.nullish(),
  issue: numbered.nullish(),
});

export interface Recipient {
  installation: Installation;
  serverUrl: string;
  /** Undefined while it is not known. */
  botLogin: string | undefined;
}

export function isSigned(headers: Headers, body: Buffer, secret: string): boolean {
  const signature = headers.get('x-gitea-signature') ?? '';
  return isSameSecret(signature, createHmac('sha256', secret).update(body).digest('hex'));
}

/** Undefined for a webhook that needs nothing done. A review's does not hold its comments, so none is read here. */
export function readEvent(name: string, payload: unknown, recipient: Recipient): HostEvent | undefined {
  if (name !== 'repository' && !PULL_EVENTS.includes(name)) return undefined;
  const { installation, serverUrl, botLogin } = recipient;
  const { action, repository, sender, pull_request, issue } = payloadSchema.parse(payload);
  if (name === 'repository')
    return action === 'deleted'
      ? { kind: 'removed', installation, repositories: [repository.id] }
      : undefined;

  const pull = pull_request?.number ?? (issue?.pull_request ? issue.number : undefined);
  // diffjury only comments. A pull request that its account opens or pushes to is someone else's doing.
  const isOwn = name !== 'pull_request' && sender.login === botLogin;
  if (!pull || isOwn) return undefined;
  return {
    kind: 'pull request',
    repository: { ...locateRepository(serverUrl, repository), installation },
    pull,
  };
}

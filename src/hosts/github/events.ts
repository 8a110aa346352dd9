import { z } from 'zod';
import { maskSecrets } from '../../analysis/secrets/mask.js';
import type { InstalledRepository } from '../../domain/repository.js';
import type { UserComment } from '../../pull/ports/conversation.js';
import type { HostEvent } from '../../pull/ports/events.js';
import { couldConcernUs } from '../comment-filter.js';
import { repositorySchema } from './payloads.js';

/** The actions that are heard, by event. */
export const ACTIONS: Readonly<Record<string, readonly string[]>> = {
  pull_request: [
    'opened',
    'synchronize',
    'reopened',
    'ready_for_review',
    'edited',
    'labeled',
    'unlocked',
    'closed',
  ],
  issue_comment: ['created'],
  pull_request_review_comment: ['created'],
  pull_request_review: ['submitted'],
  pull_request_review_thread: ['resolved', 'unresolved'],
  check_run: ['rerequested'],
  check_suite: ['rerequested'],
  merge_group: ['checks_requested'],
  repository: ['renamed', 'transferred', 'deleted'],
  installation: ['deleted'],
  installation_repositories: ['removed'],
};

const identified = z.object({ id: z.number() });
const person = z.object({ login: z.string(), type: z.string().optional() });
const numbered = z.object({ number: z.number(), pull_request: z.unknown().optional() });

const envelopeSchema = z.object({ action: z.string(), installation: identified });
const payloadSchema = z.object({
  repository: repositorySchema.optional(),
  sender: person.optional(),
  pull_request: numbered.optional(),
  issue: numbered.optional(),
  before: z.string().optional(),
  after: z.string().optional(),
  changes: z.object({ base: z.unknown().optional() }).nullish(),
  comment: z
    .object({
      id: z.number(),
      body: z.string(),
      user: person,
      created_at: z.string().default(() => new Date().toISOString()),
      path: z.string().optional(),
      line: z.number().nullish(),
      in_reply_to_id: z.number().nullish(),
    })
    .optional(),
  review: z
    .object({
      id: z.number(),
      body: z.string().nullish(),
      user: person.nullable(),
      submitted_at: z.string().nullish(),
    })
    .optional(),
  check_run: z.object({ head_sha: z.string(), external_id: z.string().nullish() }).optional(),
  check_suite: z.object({ head_sha: z.string() }).optional(),
  merge_group: z.object({ head_sha: z.string(), head_ref: z.string() }).optional(),
  repositories_removed: z.array(identified).default([]),
});
type Payload = z.output<typeof payloadSchema>;

/** Undefined for a webhook that needs nothing done. */
export function readEvent(name: string, payload: unknown): HostEvent | undefined {
  const envelope = envelopeSchema.safeParse(payload).data;
  if (!envelope || !ACTIONS[name]?.includes(envelope.action)) return undefined;
  const installation = envelope.installation.id;
  if (name === 'installation') return { kind: 'removed', installation };

  const fields = payloadSchema.parse(payload);
  if (name === 'installation_repositories')
    return { kind: 'removed', installation, repositories: fields.repositories_removed.map(({ id }) => id) };
  return (
    fields.repository &&
    readRepositoryEvent({ ...fields.repository, installation }, name, envelope.action, fields)
  );
}

function readRepositoryEvent(
  repository: InstalledRepository,
  name: string,
  action: string,
  fields: Payload,
): HostEvent | undefined {
  const { pull_request, issue, merge_group, check_run, check_suite, sender, before, after } = fields;
  const pull = pull_request?.number ?? (issue?.pull_request ? issue.number : undefined);
  switch (name) {
    case 'pull_request':
      // Of edits, only a new base changes what there is to review.
      return pull && (action !== 'edited' || fields.changes?.base)
        ? { kind: 'pull request', repository, pull, ...(after && { push: { before, after } }) }
        : undefined;
    case 'pull_request_review_thread':
      return pull && !(sender && isBot(sender)) ? { kind: 'pull request', repository, pull } : undefined;
    case 'check_run':
    case 'check_suite': {
      const head = (check_run ?? check_suite)?.head_sha;
      const externalId = check_run?.external_id ?? undefined;
      return head && sender ? { kind: 'rerun', repository, head, externalId, by: sender.login } : undefined;
    }
    case 'merge_group': {
      const queued = Number(/\/pr-(\d+)-[^/]*$/.exec(merge_group?.head_ref ?? '')?.[1] ?? 0);
      return merge_group && { kind: 'merge queue', repository, pull: queued, head: merge_group.head_sha };
    }
    case 'repository':
      return action === 'deleted'
        ? { kind: 'removed', installation: repository.installation, repositories: [repository.id] }
        : { kind: 'moved', repository };
    default: {
      const comment = name === 'pull_request_review' ? readReview(fields) : readComment(fields);
      return pull && comment ? { kind: 'comment', repository, pull, comment } : undefined;
    }
  }
}

function isBot({ login, type }: z.output<typeof person>): boolean {
  return type === 'Bot' || login.endsWith('[bot]');
}

/** A review's text is heard only for a mention. A command there could be neither acknowledged nor put in order. */
function readReview({ review }: Payload): UserComment | undefined {
  if (!review?.body || !review.user || isBot(review.user)) return undefined;
  const { id, user, submitted_at, body } = review;
  if (!couldConcernUs({ id, body }) || /^\s*\/diffjury/im.test(body)) return undefined;
  const at = submitted_at ?? new Date().toISOString();
  return { id, by: user.login, at, body: maskSecrets(body), isReview: true };
}

function readComment({ comment }: Payload): UserComment | undefined {
  if (!comment || isBot(comment.user)) return undefined;
  const { id, user, created_at, body, path, line, in_reply_to_id } = comment;
  const thread = path === undefined ? undefined : { id: in_reply_to_id ?? id, path, line: line ?? undefined };
  if (!couldConcernUs({ id, body, thread })) return undefined;
  return { id, by: user.login, at: created_at, body: maskSecrets(body), thread };
}

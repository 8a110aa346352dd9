import { z } from 'zod';
import type { Installation } from '../../domain/repository.js';
import type { HostEvent } from '../../pull/ports/events.js';
import { identified, projectSchema, toFacts } from './payloads.js';

const numbered = z.object({ iid: z.number().int().positive() });

/** The header is no guide to the kind: a system hook sends every kind under one name. */
const kindSchema = z.object({
  object_kind: z.enum(['merge_request', 'note']),
  user: identified.nullish(),
  object_attributes: z.object({
    action: z.string().nullish(),
    oldrev: z.string().nullish(),
    last_commit: z.object({ id: z.string() }).nullish().catch(undefined),
    noteable_type: z.string().optional(),
  }),
});
const requestSchema = z.object({ project: projectSchema, object_attributes: numbered });
const noteSchema = z.object({ project: projectSchema, merge_request: numbered });

export interface Receiver {
  serverUrl: string;
  installation: Installation;
  /** Undefined while it is not known. */
  botId: number | undefined;
}

/** A webhook only says which merge request to look at. Undefined for one that needs nothing done. */
export function readEvent(
  payload: unknown,
  { serverUrl, installation, botId }: Receiver,
): HostEvent | undefined {
  const kind = kindSchema.safeParse(payload).data;
  if (!kind) return undefined;
  const { action, oldrev, last_commit, noteable_type } = kind.object_attributes;
  const isNote = kind.object_kind === 'note';
  if (isNote && noteable_type !== 'MergeRequest') return undefined;
  // We never open or push, so that is another tool with the same account.
  const bringsCode = !isNote && (action === 'open' || Boolean(oldrev));
  if (botId !== undefined && kind.user?.id === botId && !bringsCode) return undefined;

  const fields = isNote ? noteSchema.parse(payload) : requestSchema.parse(payload);
  const { iid } = 'merge_request' in fields ? fields.merge_request : fields.object_attributes;
  return {
    kind: 'pull request',
    repository: { ...toFacts(serverUrl, fields.project), installation },
    pull: iid,
    ...(oldrev && last_commit && { push: { before: oldrev, after: last_commit.id } }),
  };
}

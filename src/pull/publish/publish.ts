import { Refused } from '../../domain/errors.js';
import type { PullContext } from '../context.js';
import { ensureChecks } from './checks.js';
import { ensureInlineComments, ensureThreadStates } from './inline-comments.js';
import { ensureSummary } from './summary.js';

export interface PublishOptions {
  /** Whether asking again will not help. Default: only for a refusal. */
  isFinal?: (error: unknown) => boolean;
  /** Has another pull request published, because its check no longer holds. */
  republish?: (number: number) => Promise<void>;
}

/**
 * Makes the host show what is stored, and gives the writes that it turned down for good. One part that fails
 * does not hold up the others. Each looks before it creates, since a write that seemed to fail may have gone
 * through, and so this can be run again at any point.
 */
export async function publish(
  context: PullContext,
  { isFinal = (error) => error instanceof Refused, republish }: PublishOptions = {},
): Promise<{ part: string; error: unknown }[]> {
  const { store } = context;
  const record = await store.load();
  if (!record || record.published === record.changes) return [];

  const parts: Record<string, () => Promise<void>> = {
    summary: () => ensureSummary(context),
    'inline comments': () => ensureInlineComments(context),
    check: () => ensureChecks(context, republish),
    'thread states': () => ensureThreadStates(context),
  };
  const failures: { part: string; error: unknown }[] = [];
  for (const [part, ensure] of Object.entries(parts))
    await ensure().catch((error: unknown) => void failures.push({ part, error }));
  const passing = failures.find(({ error }) => !isFinal(error));
  if (passing) throw passing.error;
  // Recording the new comments keeps one that someone deletes from coming back.
  if (store.inSummary && failures.length === 0) await ensureSummary(context);

  await store.note((latest) => {
    latest.published = Math.max(latest.published, record.changes);
    latest.refused = failures.length > 0 || undefined;
  });
  return failures;
}

import { Refused } from '../../domain/errors.js';
import type { PullContext } from '../context.js';
import { ensureChecks } from './checks.js';
import { listDueRewrites, planRewrite, settleRewrites } from './doubtful-writes.js';
import { ensureExplanations } from './explanations.js';
import { ensureInlineComments, ensureThreadStates } from './inline-comments.js';
import { describeRefusal } from './refusals.js';
import { ensureSummary } from './summary.js';
import { withholdInShadow } from './withhold.js';

export interface PublishOptions {
  /** Whether asking again will not help. Default: only for a refusal. */
  isFinal?: (error: unknown) => boolean;
  /** Has another pull request published, because its check no longer holds. */
  republish?: (number: number) => Promise<void>;
  /** An earlier try was cut off, so the host may show an edit that the record knows nothing of. */
  isTakeover?: boolean;
}

/**
 * Makes the host show what is stored, and gives the writes that it turned down for good. One part that fails
 * does not hold up the others. Each looks before it creates, since a write that seemed to fail may have gone
 * through, and so this can be run again at any point.
 */
export async function publish(
  context: PullContext,
  { isFinal = (error) => error instanceof Refused, republish, isTakeover = false }: PublishOptions = {},
): Promise<{ part: string; error: unknown }[]> {
  const { store } = context;
  const record = await store.load();
  const startedAt = Date.now();
  const rewrites = record ? listDueRewrites(record, startedAt) : [];
  if (!record || (record.published === record.changes && !record.unposted && rewrites.length === 0))
    return [];
  if (await withholdInShadow(context, record)) return [];

  const parts: Record<string, (isRewrite: boolean) => Promise<void>> = {
    summary: (isRewrite) => ensureSummary(context, isRewrite),
    'inline comments': (isRewrite) => ensureInlineComments(context, isRewrite),
    check: (isRewrite) => ensureChecks(context, republish, isRewrite),
    explanations: () => ensureExplanations(context),
    'thread states': (isRewrite) => ensureThreadStates(context, isRewrite),
  };
  const failures: { part: string; error: unknown }[] = [];
  const write = async (names: readonly string[]): Promise<void> => {
    for (const part of names.filter((name) => !failures.some((failure) => failure.part === name)))
      await parts[part]?.(isTakeover || rewrites.includes(part)).catch(async (error: unknown) => {
        failures.push({ part, error });
        await planRewrite(store, part, error);
      });
    const passing = failures.find(({ error }) => !isFinal(error));
    if (passing) throw passing.error;
    const refusals = failures.map(({ part, error }) => ({ part, cause: describeRefusal(error) }));
    await store.note((latest) => void (latest.refusals = refusals.length > 0 ? refusals : undefined));
  };
  await write(Object.keys(parts));
  // The summary and the check name what was refused. A summary that is the store also records the new
  // comments, which keeps one that someone deletes from coming back.
  if (failures.length > 0 || record.refusals || store.inSummary) await write(['summary', 'check']);

  await store.note((latest) => {
    latest.published = Math.max(latest.published, record.changes);
    settleRewrites(latest, startedAt);
    latest.unposted = undefined;
    latest.refused = failures.length > 0 || undefined;
  });
  return failures;
}

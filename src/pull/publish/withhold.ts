import { decideCheck } from '../check-state.js';
import type { PullContext } from '../context.js';
import type { PullRecord } from '../record.js';

/**
 * In shadow mode, keeps what the host would have been shown, and says that publishing is done. A pull request
 * that was closed before shadow mode ended is left alone for good.
 */
export async function withholdInShadow(context: PullContext, record: PullRecord): Promise<boolean> {
  const { number, repository, conversation, store } = context;
  const isWithheld =
    (await repository.isShadowed?.()) ||
    (record.unposted !== undefined && (record.closed || !(await repository.getPull(number)).isOpen));
  if (!isWithheld) return false;

  const onHead = await store.listRecordsAt(record.run?.head ?? '');
  const unposted = decideCheck(number, record, onHead, conversation.dialect);
  await store.note((latest) => {
    latest.unposted = unposted;
    latest.rewrites = undefined;
    latest.published = Math.max(latest.published, record.changes);
    // Checks that were never shown need no cancelling later, and a merge queue will have moved on.
    latest.checks = latest.checks.filter(
      ({ digest, generation }) => digest !== undefined || generation === latest.run?.generation,
    );
  });
  return true;
}

import { unique } from '../../domain/collections.js';
import { digest } from '../../domain/digest.js';
import { isGated } from '../../domain/tracking.js';
import { cancelledCheck } from '../../render/check.js';
import { decideCheck } from '../check-state.js';
import type { PullContext } from '../context.js';
import type { CheckRecord } from '../record.js';
import { noteIfDoubtful, rejectWhileInDoubt } from './doubtful-writes.js';

/** Concludes the checks of overtaken runs, and makes the others say where the latest run stands. */
export async function ensureChecks(
  context: PullContext,
  republish: ((number: number) => Promise<void>) | undefined,
  isRewrite: boolean,
): Promise<void> {
  const { number, repository, conversation, store } = context;
  const record = await store.load();
  if (!record || !repository.checks) return;
  const host = repository.checks;
  const { run, checks, rules } = record;
  const state = decideCheck(number, record, await store.listRecordsAt(run?.head ?? ''), conversation.dialect);
  const written = { digest: digest(state), concluded: state.conclusion !== undefined };
  for (const head of unique(checks.map((check) => check.head)))
    for (const other of await findStaleChecks(context, head)) await republish?.(other);

  const replace = ({ head, externalId }: CheckRecord, by?: CheckRecord): Promise<unknown> =>
    store.note((latest) => {
      latest.checks = latest.checks.flatMap((each) =>
        each.head === head && each.externalId === externalId ? (by ?? []) : each,
      );
    });
  for (const check of checks) {
    // A second check of the same name would leave the first in progress for good.
    const names = [`check ${check.head} ${check.externalId}`];
    const mayYetShow = check.id === undefined && names.some((name) => record.doubtfulWrites?.[name]);
    if (mayYetShow && (await host.list?.(check.head))?.includes(check.externalId) === false)
      await rejectWhileInDoubt(store, names, Date.now());

    // It is kept while a write to it may yet land, so that it can be put right.
    const isInDoubt = names.some((name) => Date.now() < (record.doubtfulWrites?.[name] ?? 0));
    const isQueued = check.generation === undefined;
    if (!isQueued && check.generation !== run?.generation) {
      // Its successor may have to wait for a rate limit, and an old pass must not open a gate meanwhile.
      const mayMislead = check.head === run?.head && isGated(rules);
      const isOverwritten = check.head === run?.head && host.isOnePerCommit;
      if (!isOverwritten && (!check.concluded || mayMislead))
        await host.update(check, cancelledCheck('a newer one took its place'));
      await replace(check, isInDoubt ? { ...check, concluded: false } : undefined);
    } else if (check.digest !== written.digest || isRewrite) {
      const id = await noteIfDoubtful(store, names, () => host.ensure(check, state));
      await replace(
        check,
        isQueued && written.concluded && !isInDoubt ? undefined : { ...check, ...written, id },
      );
    }
  }
}

/** The other pull requests on this commit whose checks no longer hold. */
async function findStaleChecks(
  { number, conversation, store }: PullContext,
  head: string,
): Promise<number[]> {
  const onHead = await store.listRecordsAt(head);
  return [...onHead]
    .filter(([other, record]) => {
      if (other === number || record.refusals?.some(({ part }) => part === 'check')) return false;
      const shown = record.checks.find(({ generation }) => generation === record.run?.generation)?.digest;
      return shown !== digest(decideCheck(other, record, onHead, conversation.dialect));
    })
    .map(([other]) => other);
}

import { unique } from '../../domain/collections.js';
import { digest } from '../../domain/digest.js';
import { isGated } from '../../domain/tracking.js';
import { cancelledCheck } from '../../render/check.js';
import { decideCheck } from '../check-state.js';
import type { PullContext } from '../context.js';
import type { CheckRecord } from '../record.js';

/** Concludes the checks of overtaken runs, and makes the others say where the latest run stands. */
export async function ensureChecks(
  context: PullContext,
  republish: ((number: number) => Promise<void>) | undefined,
): Promise<void> {
  const { number, repository, conversation, store } = context;
  const record = await store.load();
  if (!record || !repository.checks) return;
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
    const isQueued = check.generation === undefined;
    if (!isQueued && check.generation !== run?.generation) {
      // Its successor may have to wait for a rate limit, and an old pass must not open a gate meanwhile.
      const mayMislead = check.head === run?.head && isGated(rules);
      if (!check.concluded || mayMislead)
        await repository.checks.update(check, cancelledCheck('a newer one took its place'));
      await replace(check);
    } else if (check.digest !== written.digest) {
      const id = await repository.checks.ensure(check, state);
      await replace(check, isQueued && written.concluded ? undefined : { ...check, ...written, id });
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
      if (other === number || record.refused) return false;
      const shown = record.checks.find(({ generation }) => generation === record.run?.generation)?.digest;
      return shown !== digest(decideCheck(other, record, onHead, conversation.dialect));
    })
    .map(([other]) => other);
}

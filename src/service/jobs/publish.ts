import { describeCause } from '../../analysis/secrets/masked-errors.js';
import { Refused } from '../../domain/errors.js';
import { publish } from '../../pull/publish/publish.js';
import { isRefusal } from '../../pull/publish/refusals.js';
import type { JobContext } from '../context.js';
import { openPull } from '../hosts.js';
import { ATTEMPTS_AT_MISSING, type Jobs } from '../queues.js';

/** Makes the host show what is stored. */
export async function runPublishJob(context: JobContext, { key }: Jobs['publish']): Promise<void> {
  const { store, queues, origin, failures, stalls, log } = context;
  const known = await store.repositories.get(key.scope);
  if (!known) return;
  const refusals = await publish(
    openPull(context, known, key.pull, { beforeCreating: context.confirmLock }),
    {
      // A locked conversation, a missing permission, or a pull request that is gone.
      isFinal: (error) => error instanceof Refused || (failures >= ATTEMPTS_AT_MISSING && isRefusal(error)),
      isTakeover: stalls > 0,
      async republish(pull) {
        await store.pulls.note({ ...key, pull }, (record) => void (record.changes += 1));
        await queues.publish({ ...key, pull }, origin);
      },
    },
  );
  for (const { part, error } of refusals)
    log.warn({ part, cause: describeCause(error) }, 'the host will not take a write');
}

import { describeCause } from '../../analysis/secrets/masked-errors.js';
import type { Redelivery } from '../../pull/ports/host.js';
import { findWriteProblem } from '../../store/full.js';
import { toScope } from '../../store/keys.js';
import { findCatchUpStart } from '../../store/repositories.js';
import type { Service } from '../context.js';
import { findHost, openRepository } from '../hosts.js';

const MOST_ATTEMPTS = 5;

/** A host does not retry a webhook that it could not deliver, so one that can be asked to is asked. */
export async function requestRedeliveries(service: Service, mostAttempts = MOST_ATTEMPTS): Promise<void> {
  for (const { redelivery } of service.hosts)
    if (redelivery) await redeliverFailed(service, redelivery, mostAttempts);
}

async function redeliverFailed(
  { store, log }: Service,
  redelivery: Redelivery,
  mostAttempts: number,
): Promise<void> {
  for (const delivery of await redelivery.listFailed()) {
    // A redelivery that fails is listed as a new attempt, so each attempt is followed up once.
    const attempt = `attempt-${delivery.id}`;
    if (delivery.attempts >= mostAttempts) continue;
    if ((await store.wasHandled(delivery.guid)) || (await store.wasHandled(attempt))) continue;
    // It would be refused again, and be an attempt the poorer.
    if (await findWriteProblem(store.redis)) return;
    const fields = { delivery: delivery.guid, event: delivery.event };
    try {
      await redelivery.redeliver(delivery);
      await store.markHandled(attempt);
      log.info(fields, 'asked for a webhook that was missed');
    } catch (error) {
      log.warn(
        { ...fields, cause: describeCause(error) },
        'a webhook that was missed could not be asked for',
      );
    }
  }
}

/** On a host with no redelivery, looks for pull requests that have changed since they were last prepared. */
export async function pollUpdatedPulls(service: Service): Promise<void> {
  const { store, queues, hosts, log } = service;
  if (hosts.every(({ redelivery }) => redelivery)) return;
  for (const known of await store.repositories.all()) {
    const host = findHost(hosts, known.installation);
    if (!host || host.redelivery) continue;
    try {
      const repository = openRepository(service, known, { isPolling: true });
      for (const { number, isOpen, revision } of (await repository.listUpdatedPulls?.(
        findCatchUpStart(known),
      )) ?? []) {
        const key = { scope: toScope(known), pull: number };
        const record = await store.pulls.load(key);
        if (record ? record.revision !== revision : isOpen) await queues.prepare(key, { at: Date.now() });
      }
    } catch (error) {
      log.warn(
        { repository: known.fullName, cause: describeCause(error) },
        'pull requests could not be polled',
      );
    }
  }
}

import { describeCause } from '../analysis/secrets/masked-errors.js';
import type { HostEvent, Webhook } from '../pull/ports/events.js';
import { retryOnFailover } from '../store/connection.js';
import type { Service } from './context.js';

/** Queues a verified webhook. It rejects if it cannot, so that the host records the delivery as failed. */
export async function receiveWebhook(service: Service, webhook: Webhook): Promise<void> {
  const { store, queues, metrics, tracer, settings } = service;
  const at = Date.now();
  const fields = { delivery: webhook.id, event: webhook.name };
  try {
    const event = webhook.readEvent();
    if (!event || !isServed(event, settings.operator.accounts)) {
      if (event && 'repository' in event)
        service.log.warn(
          { ...fields, repository: event.repository.fullName },
          'its owner is not among the accounts',
        );
      return metrics.countWebhook('ignored');
    }
    await tracer.span('webhook', undefined, fields, (traceparent) =>
      retryOnFailover(store.redis, () => queues.event(event, { delivery: webhook.id, traceparent, at })),
    );
    metrics.countWebhook('queued');
  } catch (error) {
    metrics.countWebhook('failed');
    service.log.error({ ...fields, cause: describeCause(error) }, 'a webhook could not be queued');
    throw new Error('The webhook could not be queued.', { cause: error });
  }
}

/** Data is deleted for any account, served or not. */
function isServed(event: HostEvent, accounts: readonly string[] | undefined): boolean {
  if (!accounts || event.kind === 'removed' || event.kind === 'moved') return true;
  return accounts.includes(event.repository.fullName.split('/')[0]?.toLowerCase() ?? '');
}

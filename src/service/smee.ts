import { EventSource } from 'eventsource';
import { z } from 'zod';
import { describeCause } from '../analysis/secrets/masked-errors.js';
import type { Network } from '../config/network.js';
import { fetchThrough } from '../config/routes.js';
import type { Logger } from '../domain/logger.js';

/** Those with a host's event, delivery id and signature. The others describe the request to the channel. */
const HOST_HEADER = /^(?:x-|webhook-|idempotency-key$)/i;
/** A webhook's headers, beside its parsed body. */
const messageSchema = z.looseObject({ body: z.unknown() });

/**
 * Passes the webhooks of a smee channel on to this process at `target`, for a machine that its host cannot reach.
 * smee's own client reads a proxy from the process's environment alone, and fails to load with one that has no scheme.
 */
export function relayWebhooks(
  channel: string,
  target: string,
  network: Network | undefined,
  log: Logger,
): { close(): void } {
  const warn = (error: unknown): void =>
    log.warn({ cause: describeCause(error) }, 'the webhook proxy failed');
  const events = new EventSource(channel, { fetch: (url, init) => fetchThrough(network, url, init) });
  events.onerror = warn;
  events.onmessage = ({ data }) => void deliver(String(data), target).catch(warn);
  return events;
}

async function deliver(message: string, target: string): Promise<void> {
  const { body, ...rest } = messageSchema.parse(JSON.parse(message));
  const given = Object.entries(rest).flatMap(([name, value]) =>
    HOST_HEADER.test(name) ? [[name, String(value)]] : [],
  );
  const response = await fetch(target, {
    method: 'POST',
    headers: [...given, ['content-type', 'application/json']],
    body: JSON.stringify(body),
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`a webhook that it passed on was answered with ${response.status}`);
}

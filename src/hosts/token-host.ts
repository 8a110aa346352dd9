import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { Diagnosis } from '../domain/diagnosis.js';
import { digest } from '../domain/digest.js';
import type { Installation, RepositoryFacts } from '../domain/repository.js';
import type { HostEvent, Webhook } from '../pull/ports/events.js';
import type { Host, HostRepository, RequestListener, RequestOptions } from '../pull/ports/host.js';
import type { Server } from './definition.js';

const LARGEST_WEBHOOK_BYTES = 25 * 1024 * 1024;

/** What differs between the hosts that are served with one token and one webhook secret. */
export interface TokenAdapter {
  /** In lower case. It names the webhook's path, and the host's data in Redis. */
  id: string;
  /** The headers that name a delivery and its event. */
  headers: { delivery: string; event: string };
  isSigned(headers: Headers, body: Buffer): boolean;
  readEvent(name: string, payload: unknown, installation: Installation): HostEvent | undefined;
  openRepository(facts: RepositoryFacts, options: RequestOptions): HostRepository;
  checkToken(): Promise<unknown>;
  diagnose(): Promise<Diagnosis[]>;
}

/** The whole of a server is one installation. Its address is in the name, so two servers' data never mixes. */
export function createTokenHost(server: Server, adapter: TokenAdapter): Host {
  const { host, pathname } = new URL(server.webUrl);
  const own = `${adapter.id}.${digest(host + pathname, 8)}`;
  return {
    name: server.name,
    webhookPath: `/api/${adapter.id}/webhooks`,
    serves: (installation) => installation === own,
    openRepository: (repository, options = {}) => adapter.openRepository(repository, options),
    createWebhookListener: (receive) => Promise.resolve(createListener(server, adapter, own, receive)),
    checkToken: () => adapter.checkToken(),
    diagnose: () => adapter.diagnose(),
  };
}

/** The host shows each answer beside its delivery, so each says what to mend. */
function createListener(
  { secretVariable }: Server,
  adapter: TokenAdapter,
  installation: Installation,
  receive: (webhook: Webhook) => Promise<void>,
): RequestListener {
  const app = new Hono().post('*', bodyLimit({ maxSize: LARGEST_WEBHOOK_BYTES }), async (c) => {
    const { headers } = c.req.raw;
    const body = Buffer.from(await c.req.arrayBuffer());
    if (!adapter.isSigned(headers, body))
      return c.text(`The webhook's secret is not ${secretVariable}. Make the two the same.\n`, 400);
    const payload: unknown = await new Response(body).json().catch(() => undefined);
    if (payload === undefined) return c.text("Set the webhook's content type to application/json.\n", 400);

    const name = headers.get(adapter.headers.event) ?? '';
    const id = `${installation}.${headers.get(adapter.headers.delivery) ?? digest(payload)}`;
    return receive({ id, name, readEvent: () => adapter.readEvent(name, payload, installation) }).then(
      () => c.text('ok\n'),
      () => c.text("It could not be queued. The cause is in diffjury's log.\n", 500),
    );
  });
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}

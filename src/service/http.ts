import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { describeError, UsageError } from '../domain/errors.js';
import type { RequestListener } from '../pull/ports/host.js';
import { findWriteProblem } from '../store/full.js';
import type { Service } from './context.js';
import { receiveWebhook } from './webhooks.js';

/** GitHub waits this long for an answer. */
const CLOSING_MS = 10_000;

export interface Listening {
  url: string;
  /** Answers the requests in hand first. */
  close(): Promise<void>;
}

/** Serves health, readiness, metrics and any `extra` routes, and the webhooks unless this is a worker. */
export async function listen(service: Service, port: number, extra: Hono | undefined): Promise<Listening> {
  const { settings, hosts, intake } = service;
  const pages = getRequestListener(routesFor(service, extra).fetch, { overrideGlobalObjects: false });
  const webhooks = new Map<string, RequestListener>();
  for (const host of settings.role === 'worker' ? [] : hosts)
    webhooks.set(
      host.webhookPath,
      await host.createWebhookListener((webhook) => intake.take(() => receiveWebhook(service, webhook))),
    );
  const server = createServer((request, response) => {
    const path = request.url?.split('?')[0]?.replace(/\/$/, '') ?? '';
    void (webhooks.get(path) ?? pages)(request, response);
  });
  try {
    await once(server.listen(port, settings.host), 'listening');
  } catch (error) {
    const name = settings.role === 'worker' ? 'DIFFJURY_WORKER_PORT' : 'PORT';
    throw new UsageError(
      `Cannot listen (${describeError(error)}). Correct HOST, or set ${name} to a free port.`,
    );
  }
  const host = settings.host.includes(':') ? `[${settings.host}]` : settings.host;
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const timer = setTimeout(() => server.closeAllConnections(), CLOSING_MS);
      await once(server.close(), 'close');
      clearTimeout(timer);
    },
  };
}

function routesFor({ store, metrics }: Service, extra: Hono | undefined): Hono {
  const { registry } = metrics;
  const routes = new Hono({ strict: false })
    .get('/healthz', (c) => c.text('ok\n'))
    .get('/readyz', async (c) => {
      const problem = await findWriteProblem(store.redis);
      return problem ? c.text(`${problem}\n`, 503) : c.text('ready\n');
    })
    .get('/metrics', async (c) =>
      c.body(await registry.metrics(), 200, { 'content-type': registry.contentType }),
    );
  if (extra) routes.route('/', extra);
  return routes;
}

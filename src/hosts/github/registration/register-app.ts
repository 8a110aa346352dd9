import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { describeError, UsageError } from '../../../domain/errors.js';
import type { Registration } from './attempt.js';
import { checkWritable } from './dotenv-file.js';
import type { Api } from './exchange.js';
import { readAppDefinition } from './manifest.js';
import type { ModelState } from './pages.js';
import { createRoutes } from './routes.js';

const HOST = '127.0.0.1';

export interface RegistrationOptions extends Api {
  dotenvPath: string;
  port: number;
  /** Offered as the service's public address. */
  webhookUrl?: string;
  /** Asked each time that the form is shown, since the form says to add a model. */
  readModelState?: () => ModelState;
  /** Receives the link that the user must open, once it works. */
  announce: (url: string) => void;
  signal?: AbortSignal;
}

/**
 * Creates a GitHub App through the manifest flow, and resolves with what it saved to the dotenv file.
 * The port is free again by then. An abort rejects with the signal's reason, unless it finds an exchange
 * under way that then succeeds: dropping that would lose the App's key.
 */
export async function registerApp(options: RegistrationOptions): Promise<Record<string, string>> {
  const { signal } = options;
  await checkWritable(options.dotenvPath);

  const exchanges: Promise<Registration>[] = [];
  const succeeded = new AbortController();
  const onExchange = (outcome: Promise<Registration>, response: ServerResponse): void => {
    exchanges.push(outcome);
    // The browser gets its redirect before the server closes. A failure is shown by the route.
    void Promise.allSettled([outcome, once(response, 'close')]).then(([{ status }]) => {
      if (status === 'fulfilled') succeeded.abort();
    });
  };
  const { app, startPath } = createRoutes({ ...options, definition: await readAppDefinition(), onExchange });
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void listener(request, response));

  const port = await listen(server, options.port);
  try {
    const ended = AbortSignal.any(signal ? [succeeded.signal, signal] : [succeeded.signal]);
    if (!ended.aborted) options.announce(`http://${HOST}:${port}${startPath}`);
    if (!ended.aborted) await once(ended, 'abort');
  } finally {
    server.close().closeAllConnections();
    await once(server, 'close');
  }

  const done = (await Promise.allSettled(exchanges)).findLast((outcome) => outcome.status === 'fulfilled');
  if (!done) throw signal?.reason;
  return done.value.saved;
}

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, HOST), 'listening');
  } catch (error) {
    throw new UsageError(`Cannot open the set-up page (${describeError(error)}). Set PORT to a free port.`, {
      cause: error,
    });
  }
  return (server.address() as AddressInfo).port;
}

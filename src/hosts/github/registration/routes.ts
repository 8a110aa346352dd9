import { randomBytes } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { isSameSecret } from '../../../domain/digest.js';
import { describeError } from '../../../domain/errors.js';
import { formSchema, readAnswers } from './answers.js';
import { Attempt, type Registration } from './attempt.js';
import { CONTENT_POLICY } from './layout.js';
import type { Api } from './exchange.js';
import { manifestForm, webOrigin, type AppDefinition } from './manifest.js';
import { failurePage, formPage, handOverPage, type ModelState, problemPage, wrongLinkPage } from './pages.js';

// Any port, because `ssh -L` may forward another one to ours. Other names are DNS rebinding.
const OWN_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/;

export interface RouteOptions extends Api {
  dotenvPath: string;
  port: number;
  webhookUrl?: string;
  readModelState?: () => ModelState;
  definition: AppDefinition;
  /** Called as an exchange begins, with its outcome and the response that will report it. */
  onExchange(outcome: Promise<Registration>, response: HttpBindings['outgoing']): void;
}

export interface Routes {
  app: Hono<{ Bindings: HttpBindings }>;
  /** Holds a secret, because the proxy that will carry webhooks may already lead to this port. */
  startPath: string;
}

export function createRoutes(options: RouteOptions): Routes {
  const { apiUrl, dotenvPath, definition, port, readModelState } = options;
  const origin = webOrigin(apiUrl);
  const isOwnServer = new URL(apiUrl).pathname !== '/';
  const place = { host: new URL(origin).host, isOwnServer, port, dotenvPath };
  const key = unguessable();
  const startPath = `/?key=${key}`;
  const attempts = new Map<string, Attempt>();
  const app = new Hono<{ Bindings: HttpBindings }>();

  app.use(async (c, next) => {
    c.header('Content-Security-Policy', CONTENT_POLICY);
    c.header('Referrer-Policy', 'strict-origin');
    c.header('Cache-Control', 'no-store');
    return OWN_HOST.test(c.req.header('host') ?? '') ? next() : c.html(wrongLinkPage(), 403);
  });
  app.use('/', async (c, next) =>
    isSameSecret(c.req.query('key') ?? '', key) ? next() : c.html(wrongLinkPage(), 403),
  );

  app.get('/', (c) => {
    // App names are unique across GitHub, so the plain one would be refused.
    const name = `${definition.name}-${randomBytes(2).toString('hex')}`;
    return c.html(
      formPage(place, readModelState?.(), formSchema.parse({ name, address: options.webhookUrl }), {}),
    );
  });

  app.post('/', async (c) => {
    const form = formSchema.parse(await c.req.parseBody());
    const read = readAnswers(form, place);
    if ('problems' in read) return c.html(formPage(place, readModelState?.(), form, read.problems), 422);

    const callback = { url: new URL('/callback', c.req.url).href, state: unguessable() };
    attempts.set(callback.state, new Attempt(read.answers, options, dotenvPath));
    return c.html(handOverPage(manifestForm(definition, read.answers, origin, callback), read.answers));
  });

  app.get('/callback', async (c) => {
    const { code, state = '' } = c.req.query();
    const attempt = attempts.get(state);
    if (!attempt || !code) return c.html(wrongLinkPage(), 403);

    const outcome = attempt.finish(code);
    options.onExchange(outcome, c.env.outgoing);
    try {
      return c.redirect((await outcome).installUrl, 303);
    } catch (error) {
      return c.html(failurePage(describeError(error), { retry: c.req.url, restart: startPath }), 502);
    }
  });

  app.onError((error, c) => c.html(problemPage(describeError(error)), 500));

  return { app, startPath };
}

function unguessable(): string {
  return randomBytes(16).toString('hex');
}

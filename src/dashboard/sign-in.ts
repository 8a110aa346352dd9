import { randomBytes } from 'node:crypto';
import { getConnInfo } from '@hono/node-server/conninfo';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { html } from 'hono/html';
import { HTTPException } from 'hono/http-exception';
import { digest, isSameSecret } from '../domain/digest.js';
import type { Service } from '../service/context.js';
import { SESSION_SECONDS, Sessions, SIGN_IN } from '../store/sessions.js';
import { barePage, type Html } from './layout.js';
import { PATHS, withQuery } from './paths.js';
import { readField } from './request.js';

const COOKIE = 'diffjury_session';

/** Signing in and out. It also guards every route that is added after it. */
export function signInRoutes({ store }: Service, token: string): Hono {
  const sessions = new Sessions(store.redis);
  // The token is part of each session's name, so that changing it signs everybody out.
  const toSessionName = (cookie = ''): string => digest([token, cookie]);
  const guard: MiddlewareHandler = async (c, next) => {
    const isReading = c.req.method === 'GET' || c.req.method === 'HEAD';
    if (!(await sessions.isOpen(toSessionName(getCookie(c, COOKIE)))))
      return isReading
        ? c.redirect(withQuery(PATHS.signIn, { next: readDestination(c.req.url) }))
        : c.html(
            form(readDestination(c.req.header('referer')), 'You are not signed in, so nothing was done.'),
            401,
          );
    if (!isReading && identifyClient(c) !== 'here') throw forged();
    await next();
    if (!c.req.path.startsWith(`${PATHS.board}/static/`)) c.header('cache-control', 'no-store');
    return undefined;
  };

  return new Hono()
    .get(PATHS.signIn, (c) => c.html(form(readDestination(c.req.query('next')))))
    .post(PATHS.signIn, async (c) => {
      if (identifyClient(c) === 'elsewhere') throw forged();
      const next = readDestination(await readField(c, 'next'));
      const address = getConnInfo(c).remote.address ?? '';
      if (!(await sessions.admit(address))) {
        const wait = `Too many attempts. Try again in ${SIGN_IN.seconds / 60} minutes.`;
        return c.html(form(next, wait), 429, { 'retry-after': String(SIGN_IN.seconds) });
      }
      if (!isSameSecret(await readField(c, 'token'), token))
        return c.html(form(next, 'That is not the token.'), 401);

      const cookie = randomBytes(32).toString('base64url');
      await Promise.all([sessions.open(toSessionName(cookie)), sessions.forgive(address)]);
      // TLS ends at a proxy, so only the browser knows of it.
      const secure = c.req.header('origin')?.startsWith('https:');
      setCookie(c, COOKIE, cookie, {
        path: PATHS.overview,
        httpOnly: true,
        sameSite: 'Strict',
        maxAge: SESSION_SECONDS,
        secure,
      });
      return c.redirect(next ?? PATHS.overview, 303);
    })
    .use(`${PATHS.overview}/*`, guard)
    .post(PATHS.signOut, async (c) => {
      await sessions.close(toSessionName(deleteCookie(c, COOKIE, { path: PATHS.overview })));
      return c.redirect(PATHS.signIn, 303);
    });
}

/** Where a browser says that a request was made. A page cannot forge these headers. */
function identifyClient({ req }: Context): 'here' | 'elsewhere' | 'unknown' {
  const [site, origin] = [req.header('sec-fetch-site'), req.header('origin')];
  if (site) return site === 'same-origin' ? 'here' : 'elsewhere';
  if (!origin) return 'unknown';
  return origin.replace(/^https?:\/\//, '') === req.header('host') ? 'here' : 'elsewhere';
}

function forged(): HTTPException {
  return new HTTPException(403, { message: "Changes can be made only from the dashboard's own pages." });
}

/** Where to go after signing in, if not to the overview. Only the path is kept, so it cannot lead to another site. */
function readDestination(address = ''): string | undefined {
  const { pathname = '', search = '' } = URL.parse(address, 'http://here') ?? {};
  const isBelow = pathname.startsWith(`${PATHS.overview}/`) && pathname !== `${PATHS.overview}/`;
  const isWanted = isBelow ? pathname !== PATHS.signIn : pathname === PATHS.overview && search !== '';
  return isWanted ? pathname + search : undefined;
}

function form(next: string | undefined, problem?: string): Html {
  return barePage(
    'Sign in',
    html`<form method="post" action="${PATHS.signIn}">
      ${problem && html`<p class="failed" role="alert">${problem}</p>`}
      ${next && html`<input type="hidden" name="next" value="${next}" />`}
      <label for="token">The value of <code>DIFFJURY_DASHBOARD_TOKEN</code></label>
      <input id="token" name="token" type="password" autocomplete="current-password" required autofocus />
      <button>Sign in</button>
    </form>`,
  );
}

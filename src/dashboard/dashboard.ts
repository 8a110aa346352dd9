import { readFileSync } from 'node:fs';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import { describeCause } from '../analysis/secrets/masked-errors.js';
import type { Service } from '../service/context.js';
import { describeFull } from '../store/full.js';
import { boardRoutes } from './board.js';
import { messagePage } from './layout.js';
import { auditRoutes } from './pages/audit.js';
import { feedbackRoutes } from './pages/feedback.js';
import { learningRoutes } from './pages/learning.js';
import { overviewRoutes } from './pages/overview.js';
import { queueRoutes } from './pages/queues.js';
import { repositoryRoutes } from './pages/repositories.js';
import { reviewRoutes } from './pages/review.js';
import { reviewListRoutes } from './pages/reviews.js';
import { PATHS } from './paths.js';
import { signInRoutes } from './sign-in.js';

const SELF = ["'self'"];
const NONE = ["'none'"];
const OUR_POLICY = {
  defaultSrc: NONE,
  styleSrc: SELF,
  formAction: SELF,
  frameAncestors: NONE,
  baseUri: NONE,
};
/** bull-board is a script, and styles its elements inline. */
const BOARD_POLICY = {
  ...OUR_POLICY,
  defaultSrc: SELF,
  styleSrc: [...SELF, "'unsafe-inline'"],
  imgSrc: [...SELF, 'data:'],
  baseUri: SELF,
};

/** Every route below `/dashboard`. */
export function createDashboard(service: Service, token: string): Hono {
  const style = readFileSync(new URL('../../assets/dashboard.css', import.meta.url), 'utf8');
  const headers = (contentSecurityPolicy: object): ReturnType<typeof secureHeaders> =>
    secureHeaders({ contentSecurityPolicy, referrerPolicy: 'same-origin', strictTransportSecurity: false });
  const [ours, boards] = [headers(OUR_POLICY), headers(BOARD_POLICY)];
  const everything = `${PATHS.overview}/*`;
  return new Hono({ strict: false })
    .use(everything, (c: Context<object, string, object>, next) =>
      (c.req.path.startsWith(PATHS.board) ? boards : ours)(c, next),
    )
    .use(everything, bodyLimit({ maxSize: 64 * 1024 }))
    .get(PATHS.style, (c) => c.body(style, 200, { 'content-type': 'text/css; charset=utf-8' }))
    .route('/', signInRoutes(service, token))
    .route('/', overviewRoutes(service))
    .route('/', repositoryRoutes(service))
    .route('/', reviewListRoutes(service))
    .route('/', reviewRoutes(service))
    .route('/', feedbackRoutes(service))
    .route('/', learningRoutes(service))
    .route('/', auditRoutes(service))
    .route('/', queueRoutes(service))
    .route(PATHS.board, boardRoutes(service))
    .all(everything, (c) => c.html(messagePage('Not found', 'There is no such page.'), 404))
    .onError((error, c) => {
      if (error instanceof HTTPException)
        return c.html(messagePage('Not possible', error.message), error.status);
      const full = describeFull(error);
      if (full) return c.html(messagePage('Not possible now', full), 503);
      service.log.error({ cause: describeCause(error) }, 'a dashboard page failed');
      return c.html(messagePage('Something failed', 'The log has the cause. Is Redis running?'), 500);
    });
}

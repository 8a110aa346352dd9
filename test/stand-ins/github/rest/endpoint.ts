import { ApiError, found } from '../api-error.js';
import type { Backend } from '../backend.js';
import type { Actor } from '../credentials.js';
import type { StandInRepository } from '../repository.js';
import { describeRequest, readBody, type LoggedRequest } from '../traffic.js';
import { appRoutes } from './app.js';
import { checkRoutes } from './checks.js';
import { codeRoutes } from './code.js';
import { commentRoutes } from './comments.js';
import { ApiDescription, type Match } from './openapi.js';
import { pullRoutes } from './pulls.js';
import { reviewRoutes } from './reviews.js';
import type { Call, Route, Routes } from './route.js';

const ROUTES: Routes = {
  ...appRoutes,
  ...checkRoutes,
  ...codeRoutes,
  ...commentRoutes,
  ...pullRoutes,
  ...reviewRoutes,
};

const description = new ApiDescription();

/** Takes a REST request through validation, authentication, quota and permissions to its route. */
export class RestEndpoint {
  constructor(private readonly backend: Backend) {}

  async serve(request: Request): Promise<Response> {
    const { credentials, quota, traffic } = this.backend;
    const logged = describeRequest(request, 'unknown');
    const match = description.match(request.method, this.withRepositoryName(logged.path));
    const actor = credentials.findActor(request);
    logged.operationId = match?.operation.id ?? 'unknown';
    logged.body = await readBody(request);
    logged.installationId = actor?.installationId ?? (Number(match?.params.installation_id) || undefined);
    return traffic.pass(
      logged,
      async () => {
        const route = this.validRoute(logged, match);
        const { query, body } = logged;
        return this.dispatch(
          route,
          { ...this.backend, request, params: found(match).params, query, body },
          actor,
        );
      },
      () => actor && quota.headers(actor, 'core'),
    );
  }

  /** Redirects lead to `/repositories/{id}`, which the description leaves out. */
  private withRepositoryName(path: string): string {
    return path.replace(/^\/repositories\/(\d+)/, (_prefix, id: string) => {
      const repository = this.backend.site.repositories.find((each) => each.id === Number(id));
      return `/repos/${repository?.fullName ?? '-/-'}`;
    });
  }

  private validRoute(logged: LoggedRequest, match: Match | undefined): Route {
    const route = match && ROUTES[match.operation.id];
    const problems = route ? description.problems(match, logged.query, logged.body) : ['no such route'];
    for (const problem of problems) this.backend.traffic.violation(logged, problem);
    if (route && problems.length > 0) throw new ApiError(422, `Invalid request.\n\n${problems.join('\n')}`);
    return found(route);
  }

  private dispatch(route: Route, call: Call, actor: Actor | undefined): Response | Promise<Response> {
    if (route.caller === 'app') call.credentials.requireApp(call.request);
    if (route.caller !== 'token' && route.caller !== 'repository') return route.handle(call);

    if (!actor) throw new ApiError(401, 'Bad credentials');
    if (!call.quota.spend(actor, 'core', 1)) {
      throw new ApiError(403, `API rate limit exceeded for installation ID ${actor.installationId}.`);
    }
    if (route.caller === 'token') return route.handle({ ...call, actor });

    const fullName = `${call.params.owner}/${call.params.repo}`;
    const repository = call.site.findRepository(fullName);
    if (!repository || !actor.sees(repository)) throw new ApiError(404, 'Not Found');
    if (repository.fullName.toLowerCase() !== fullName.toLowerCase())
      return redirect(call.request, repository);
    if (!route.permissions.some((permission) => actor.may(permission, route.access))) {
      const accepted = route.permissions.map((permission) => `${permission}=${route.access}`).join('; ');
      throw new ApiError(403, 'Resource not accessible by integration', {
        headers: { 'x-accepted-github-permissions': accepted },
      });
    }
    return route.handle({ ...call, actor, repository });
  }
}

function redirect(request: Request, repository: StandInRepository): Response {
  const url = request.url.replace(/\/repos\/[^/]+\/[^/?]+/, `/repositories/${repository.id}`);
  const status = request.method === 'GET' ? 301 : 307;
  return Response.json({ message: 'Moved Permanently', url }, { status, headers: { location: url } });
}

import { answerFetch } from '../git-backend.js';
import { ApiError, found } from './api-error.js';
import type { Backend } from './backend.js';
import { describeRequest } from './traffic.js';

const FETCH_PATH = /^\/([^/]+\/[^/]+?)(?:\.git)?(\/info\/refs|\/git-upload-pack)$/;

/** How a fetch begins in version 2 of the protocol. It names no ref, and so is the same for every repository. */
let capabilities: Promise<Blob> | undefined;

/** git's smart HTTP protocol, for fetching only. */
export function serveGit({ site, credentials, traffic }: Backend, request: Request): Promise<Response> {
  const url = new URL(request.url);
  const [, fullName, service] = FETCH_PATH.exec(url.pathname) ?? [];
  const basic = /^basic (.+)$/i.exec(request.headers.get('authorization') ?? '')?.[1] ?? '';
  const token = /^x-access-token:(.+)$/.exec(Buffer.from(basic, 'base64').toString())?.[1] ?? '';
  const actor = credentials.actorOf(token);
  const logged = {
    ...describeRequest(request, fullName ? 'git' : 'unknown'),
    installationId: actor?.installationId,
  };

  return traffic.pass(logged, async () => {
    if (!fullName) traffic.violation(logged, 'no such route');
    const repository = site.findRepository(found(fullName));
    if (!actor) {
      throw new ApiError(401, 'Invalid username or token.', {
        headers: { 'www-authenticate': 'Basic realm="GitHub"' },
      });
    }
    if (!repository || !actor.sees(repository)) throw new ApiError(404, 'Repository not found.');
    if (!actor.may('contents', 'read')) throw new ApiError(403, 'Access to the repository is not granted.');
    const answer = (): Promise<Response> => answerFetch(repository.history.gitDir, service, request);
    const isOpening =
      url.search === '?service=git-upload-pack' && request.headers.get('git-protocol') === 'version=2';
    return isOpening
      ? new Response(await (capabilities ??= answer().then((first) => first.blob())))
      : answer();
  });
}

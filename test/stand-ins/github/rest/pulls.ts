import { ApiError } from '../api-error.js';
import { issueJson, pullJson } from '../payloads.js';
import { paged } from './paging.js';
import { issueOf, pullOf, reads, type Routes } from './route.js';

const MAX_FILES = 3000;

export const pullRoutes: Routes = {
  'issues/get': reads(['issues', 'pull_requests'], (call) => Response.json(issueJson(issueOf(call)))),

  'pulls/get': reads('pull_requests', async (call) => {
    const pull = pullOf(call);
    const lags = Date.now() < pull.lagsUntil;
    if (lags && pull.previousHead === pull.head) throw new ApiError(404, 'Not Found');
    const json = pullJson(pull, lags ? pull.previousHead : pull.head);
    const files = await pull.changedFiles();
    return Response.json({
      ...json,
      changed_files: files.length,
      additions: files.reduce((sum, file) => sum + file.additions, 0),
      deletions: files.reduce((sum, file) => sum + file.deletions, 0),
    });
  }),

  'pulls/list': reads('pull_requests', (call) => {
    const { state = 'open', base, direction = 'desc' } = call.query;
    const pulls = call.repository.pulls
      .filter((pull) => (state === 'all' || pull.state === state) && (!base || pull.base === base))
      .sort((one, other) => (direction === 'asc' ? one.number - other.number : other.number - one.number));
    return paged(call, pulls, (page) => page.map((pull) => pullJson(pull)));
  }),

  'pulls/list-files': reads('pull_requests', async (call) =>
    paged(call, (await pullOf(call).changedFiles()).slice(0, MAX_FILES)),
  ),
};

import { Hono } from 'hono';
import { z } from 'zod';
import { type Api, findProject, findRequest, paginate, PROJECT, REQUEST, requireCaller } from './calls.js';
import type { StandInMergeRequest } from './merge-request.js';
import { createNotesApi } from './notes-api.js';
import { showPipeline } from './pipeline.js';
import { createPipelinesApi } from './pipelines-api.js';
import { ROLES, type StandInProject } from './project.js';
import { found, refusal, type Site } from './site.js';

const LARGEST_PAGE_OF_DIFFS = 30;

/** The part of GitLab's REST API, version 4, that reviews use. */
export function createApi(site: Site): Hono<Api> {
  const showProject = ({ id, path }: StandInProject): object => ({
    id,
    path_with_namespace: path,
    default_branch: 'main',
  });
  const showProfile = (username: string): object => ({
    ...site.user(username),
    bot: site.bots.has(username),
  });
  /** A list has less of a merge request than its own route. */
  const showListed = (request: StandInMergeRequest): object => {
    const { iid, state, draft, labels, head, source, sourceBranch, targetBranch, notes, options } = request;
    const { title = 'Change some files', description = null, author = 'author' } = options;
    return {
      iid,
      state,
      draft,
      labels,
      title,
      description,
      author: site.user(author),
      sha: head,
      source_project_id: site.projects.includes(source) ? source.id : null,
      source_branch: sourceBranch,
      target_branch: targetBranch,
      updated_at: new Date(request.updatedAt).toISOString(),
      user_notes_count: notes.filter(({ system }) => !system).length,
    };
  };

  return new Hono<Api>()
    .use(async (call, next) => {
      const token = call.req.header('authorization')?.replace('Bearer ', '');
      call.set('site', site);
      call.set('bearer', site.authenticate(token, call.req.method === 'GET' ? ['api', 'read_api'] : ['api']));
      await next();
    })
    .get('/user', (call) => call.json(showProfile(requireCaller(call))))
    .get('/users', (call) => paginate(call, [site.user(found(call.req.query('username')))]))
    .get('/users/:id', (call) => {
      requireCaller(call);
      return call.json(showProfile(found(site.usernames[Number(call.req.param('id')) - 1], 'User')));
    })
    .get('/personal_access_tokens/self', (call) => {
      const { id } = site.user(requireCaller(call));
      const { scopes, expiresAt = null } = found(call.var.bearer);
      return call.json({ user_id: id, scopes, expires_at: expiresAt, active: true, revoked: false });
    })
    .get('/projects', (call) => {
      z.literal('true').parse(call.req.query('membership'));
      const least = Number(call.req.query('min_access_level') ?? ROLES.guest);
      const joined = site.projects.filter((each) => each.getAccessLevel(requireCaller(call)) >= least);
      return paginate(call, joined.map(showProject));
    })
    .get(PROJECT, (call) => call.json(showProject(findProject(call))))
    .get(`${PROJECT}/members/all/:user`, (call) => {
      requireCaller(call);
      const username = site.usernames[Number(call.req.param('user')) - 1] ?? '';
      return call.json({ access_level: ROLES[found(findProject(call).members.get(username))] });
    })
    .get(`${PROJECT}/issues/:iid`, (call) =>
      call.json(found(findProject(call).issues[Number(call.req.param('iid')) - 1])),
    )
    .get(`${PROJECT}/repository/branches/:branch`, async (call) => {
      const id = await findProject(call).history.ref(`refs/heads/${call.req.param('branch')}`);
      return call.json({ commit: { id: found(id, 'Branch') } });
    })
    .get(`${PROJECT}/repository/files/:path`, async (call) => {
      const { history } = findProject(call);
      const commit = found(await history.resolve(z.string().parse(call.req.query('ref'))), 'Commit');
      const file = (await history.tree(commit)).find(
        ({ type, path }) => type === 'blob' && path === call.req.param('path'),
      );
      const content = (await history.blob(found(file, 'File').sha)).toString('base64');
      return call.json({ encoding: 'base64', content });
    })
    .get(`${PROJECT}/repository/merge_base`, async (call) => {
      const { history } = findProject(call);
      const refs = call.req.queries('refs[]') ?? [];
      const [one, other] = await Promise.all(
        refs.map((ref) => (ref.startsWith('refs/') ? history.ref(ref) : history.resolve(ref))),
      );
      if (!one || !other) throw refusal(400, { message: 'Could not find ref' });
      return call.json({ id: found(await history.mergeBase(one, other), 'Merge Base') });
    })
    .get(`${PROJECT}/merge_requests`, (call) => {
      const since = Date.parse(z.iso.datetime().parse(call.req.query('updated_after')));
      const updated = findProject(call).mergeRequests.filter(({ updatedAt }) => updatedAt >= since);
      return paginate(call, updated.toReversed().map(showListed));
    })
    .get(REQUEST, (call) => {
      const request = findRequest(call);
      const { shownRefs, headPipeline } = request;
      const head_pipeline = headPipeline ? showPipeline(headPipeline) : null;
      return call.json({ ...showListed(request), diff_refs: shownRefs, head_pipeline });
    })
    .get(`${REQUEST}/diffs`, async (call) => {
      if (Number(call.req.query('per_page')) > LARGEST_PAGE_OF_DIFFS)
        throw refusal(500, { message: '500 Internal Server Error' });
      return paginate(
        call,
        (await findRequest(call).changedFiles()).map(({ filename, previous_filename = filename, patch }) => ({
          old_path: previous_filename,
          new_path: filename,
          diff: patch ? `${patch}\n` : '',
        })),
      );
    })
    .route('/', createNotesApi(site))
    .route('/', createPipelinesApi(site));
}

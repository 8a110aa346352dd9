import { Hono } from 'hono';
import { z } from 'zod';
import { type Api, type Call, findProject, paginate, PROJECT, requireCaller, requireRole } from './calls.js';
import { type CommitStatus, type Pipeline, showPipeline } from './pipeline.js';
import { found, refusal, type Site } from './site.js';

const statusInput = z.strictObject({
  state: z.enum(['pending', 'running', 'success', 'failed', 'canceled', 'skipped']),
  name: z.string().default('default'),
  ref: z.string().max(255).optional(),
  pipeline_id: z.int().optional(),
  description: z.string().max(255).optional(),
  target_url: z.url().max(255).optional(),
});
const TRANSITIONS: Readonly<Record<string, string>> = { pending: 'enqueue', running: 'run' };

/** Commit statuses, and the pipelines that hold them. */
export function createPipelinesApi(site: Site): Hono<Api> {
  const findCommit = async (call: Call): Promise<string> =>
    found(await findProject(call).history.resolve(call.req.param('sha') ?? ''), 'Commit');
  const showStatus = ({ id, sha, ref }: Pipeline, { author, ...status }: CommitStatus): object => ({
    ...status,
    sha,
    ref,
    pipeline_id: id,
    author: site.user(author),
  });

  return new Hono<Api>()
    .get(`${PROJECT}/pipelines/:id`, (call) =>
      call.json(
        showPipeline(
          found(findProject(call).pipelines.find(({ id }) => String(id) === call.req.param('id'))),
        ),
      ),
    )
    .get(`${PROJECT}/repository/commits/:sha`, async (call) => {
      const id = await findCommit(call);
      const parents = await findProject(call).work.git('show', '--no-patch', '--format=%P', id);
      return call.json({ id, parent_ids: parents.split(' ').filter(Boolean) });
    })
    .get(`${PROJECT}/repository/commits/:sha/statuses`, async (call) => {
      requireCaller(call);
      const sha = await findCommit(call);
      const latest = findProject(call)
        .pipelines.filter((pipeline) => pipeline.sha === sha)
        .flatMap((pipeline) =>
          [...new Map(pipeline.statuses.map((status) => [status.name, status])).values()]
            .filter(({ name }) => name === (call.req.query('name') ?? name))
            .map((status) => showStatus(pipeline, status)),
        );
      return paginate(call, latest);
    })
    .post(`${PROJECT}/statuses/:sha`, async (call) => {
      requireRole(call, 'developer');
      const { state, ref, pipeline_id, ...fields } = statusInput.parse(await call.req.json());
      const [project, sha, author] = [findProject(call), await findCommit(call), requireCaller(call)];
      const matching = project.pipelines.findLast(
        (each) => each.sha === sha && each.ref === (ref ?? each.ref) && each.id === (pipeline_id ?? each.id),
      );
      if (pipeline_id !== undefined) found(matching, 'Pipeline for pipeline_id, sha and ref');
      const pipeline = matching ?? project.addPipeline(sha, found(ref, 'References for commit'));
      if (pipeline.ref === 'main') requireRole(call, 'maintainer');

      // A status that has ended is never changed: another is added.
      const open = pipeline.statuses.find(
        (each) => each.name === fields.name && each.author === author && each.status in TRANSITIONS,
      );
      if (open && (open.status === state || state === 'pending'))
        throw refusal(400, {
          message: `Cannot transition status via :${TRANSITIONS[state]} from :${open.status}`,
        });
      const status = Object.assign(open ?? { id: site.newId(), author }, fields, { status: state });
      if (!open) pipeline.statuses.push(status);
      return call.json(showStatus(pipeline, status), 201);
    });
}

import type { Context } from 'hono';
import type { Note, StandInMergeRequest } from './merge-request.js';
import { ROLES, type StandInProject } from './project.js';
import { type Bearer, found, refusal, type Site } from './site.js';

// What every route needs: who calls, what the path names, and pages.

export type Api = { Variables: { site: Site; bearer: Bearer | undefined } };
export type Call = Context<Api>;

export const PROJECT = '/projects/:project';
export const REQUEST = `${PROJECT}/merge_requests/:iid`;

export function findProject(call: Call): StandInProject {
  return found(call.var.site.findProject(call.req.param('project') ?? '', call.var.bearer), 'Project');
}

export function findRequest(call: Call): StandInMergeRequest {
  return found(findProject(call).mergeRequests.find(({ iid }) => String(iid) === call.req.param('iid')));
}

export function findNote(call: Call): Note {
  return found(findRequest(call).notes.find(({ id }) => String(id) === call.req.param('note')));
}

export function requireCaller(call: Call): string {
  if (!call.var.bearer) throw refusal(401, { message: '401 Unauthorized' });
  return call.var.bearer.username;
}

export function requireRole(call: Call, role: keyof typeof ROLES): void {
  if (findProject(call).getAccessLevel(requireCaller(call)) < ROLES[role])
    throw refusal(403, { message: '403 Forbidden' });
}

export function paginate(call: Call, items: object[]): Response {
  const size = Math.min(Number(call.req.query('per_page') ?? 20), 100);
  const page = Number(call.req.query('page') ?? 1);
  const next = new URL(call.req.url);
  next.searchParams.set('page', String(page + 1));
  return Response.json(items.slice((page - 1) * size, page * size), {
    headers: page * size < items.length ? { link: `<${next.href}>; rel="next"` } : {},
  });
}

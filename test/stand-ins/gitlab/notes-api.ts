import { Hono } from 'hono';
import { z } from 'zod';
import {
  type Api,
  type Call,
  findNote,
  findRequest,
  paginate,
  REQUEST,
  requireCaller,
  requireRole,
} from './calls.js';
import type { Note } from './merge-request.js';
import { found, refusal, type Site } from './site.js';

const noteInput = z.object({ body: z.string().min(1).max(1_000_000) });
const threadInput = noteInput.extend({
  position: z.object({
    position_type: z.literal('text'),
    base_sha: z.string(),
    start_sha: z.string(),
    head_sha: z.string(),
    old_path: z.string(),
    new_path: z.string(),
    old_line: z.int().optional(),
    new_line: z.int().optional(),
  }),
});
const awardInput = z.object({ name: z.enum(['thumbsup', 'thumbsdown', 'eyes', 'confused']) });

/** A merge request's notes, threads and emoji. */
export function createNotesApi(site: Site): Hono<Api> {
  const showNote = ({ id, body, author, position, created_at, system, internal, ...note }: Note): object => ({
    id,
    body,
    position,
    created_at,
    updated_at: created_at,
    system,
    internal,
    author: site.user(author),
    type: position ? 'DiffNote' : null,
    ...(position && {
      resolved: note.resolved,
      resolved_by: note.resolvedBy ? site.user(note.resolvedBy) : null,
    }),
  });
  const showThread = (call: Call, id: string): object => ({
    id,
    notes: findRequest(call)
      .notes.filter(({ threadId }) => threadId === id)
      .map(showNote),
  });
  const findThread = (call: Call): Note =>
    found(
      findRequest(call).notes.find(({ threadId }) => threadId === call.req.param('thread')),
      'Discussion',
    );

  return new Hono<Api>()
    .get(`${REQUEST}/discussions`, (call) => {
      requireCaller(call);
      const ids = new Set(findRequest(call).notes.map(({ threadId }) => threadId));
      return paginate(
        call,
        [...ids].map((id) => showThread(call, id)),
      );
    })
    .post(`${REQUEST}/discussions`, async (call) => {
      const { body, position } = threadInput.parse(await call.req.json());
      const request = findRequest(call);
      if (await request.shows(position))
        return call.json(
          showThread(call, request.comment(requireCaller(call), body, position).threadId),
          201,
        );
      site.violations.push(`The diff has no position ${JSON.stringify(position)}.`);
      throw refusal(400, { message: '400 Bad request - Note {:line_code=>["must be a valid line code"]}' });
    })
    .put(`${REQUEST}/discussions/:thread`, (call) => {
      const note = findThread(call);
      requireRole(call, 'developer');
      note.resolved = z.stringbool().parse(call.req.query('resolved'));
      note.resolvedBy = note.resolved ? requireCaller(call) : undefined;
      return call.json(showThread(call, note.threadId));
    })
    .post(`${REQUEST}/discussions/:thread/notes`, async (call) => {
      const { body } = noteInput.parse(await call.req.json());
      return call.json(showNote(findRequest(call).reply(findThread(call), requireCaller(call), body)), 201);
    })
    .post(`${REQUEST}/notes`, async (call) => {
      const { body } = noteInput.parse(await call.req.json());
      return call.json(showNote(findRequest(call).comment(requireCaller(call), body)), 201);
    })
    .put(`${REQUEST}/notes/:note`, async (call) => {
      const note = findNote(call);
      if (note.author !== requireCaller(call)) throw refusal(403, { message: '403 Forbidden' });
      note.body = findRequest(call).interpret(noteInput.parse(await call.req.json()).body);
      return call.json(showNote(note));
    })
    .get(`${REQUEST}/notes/:note/award_emoji`, (call) =>
      paginate(
        call,
        findNote(call).awards.map(({ username, ...award }) => ({ ...award, user: site.user(username) })),
      ),
    )
    .post(`${REQUEST}/notes/:note/award_emoji`, async (call) => {
      const { name } = awardInput.parse(await call.req.json());
      const [note, username] = [findNote(call), requireCaller(call)];
      if (note.awards.some((award) => award.name === name && award.username === username))
        throw refusal(404, { message: '404 Award Emoji Name has already been taken Not Found' });
      findRequest(call).award(note, username, name);
      return call.json({ name, user: site.user(username) }, 201);
    });
}

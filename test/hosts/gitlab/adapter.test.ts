import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { Variables } from '../../../src/config/variables.js';
import { Refused, RetryLater } from '../../../src/domain/errors.js';
import { readServer } from '../../../src/hosts/definition.js';
import { GITLAB } from '../../../src/hosts/gitlab/definition.js';
import { readEvent } from '../../../src/hosts/gitlab/events.js';
import { createGitLabHost } from '../../../src/hosts/gitlab/host.js';
import { toFacts } from '../../../src/hosts/gitlab/payloads.js';
import type { Conversation } from '../../../src/pull/ports/conversation.js';
import type { HostEvent } from '../../../src/pull/ports/events.js';
import type { HostRepository, RequestOptions } from '../../../src/pull/ports/host.js';
import { cancelledCheck, type CheckState, IN_PROGRESS, skippedCheck } from '../../../src/render/check.js';
import {
  BOT,
  GitLabStandIn,
  type StandInMergeRequest,
  type StandInProject,
} from '../../stand-ins/gitlab/index.js';

const FAILED: CheckState = { conclusion: 'failure', title: 'One major finding', summary: '' };

let gitlab: GitLabStandIn;
let project: StandInProject;
beforeAll(async () => {
  gitlab = await GitLabStandIn.start();
  project = await gitlab.createProject('acme/shop', { 'README.md': '# Shop\n' });
});
afterEach(() => {
  project.members.set(BOT, 'developer');
  if (gitlab.violations.length > 0) throw new Error(gitlab.violations.splice(0).join('\n'));
});
afterAll(() => gitlab.stop());

function connect(options?: RequestOptions, GITLAB_TOKEN = gitlab.token): HostRepository {
  const server = readServer(GITLAB, new Variables({ ...gitlab.env(), GITLAB_TOKEN }));
  if (!server) throw new Error('GitLab is not configured.');
  const facts = toFacts(gitlab.webUrl, {
    id: project.id,
    path_with_namespace: project.path,
    default_branch: 'main',
  });
  return createGitLabHost(server, 'secret').openRepository(
    { ...facts, installation: 'gitlab.test' },
    options,
  );
}

const open = (source?: StandInProject): Promise<StandInMergeRequest> =>
  project.openMergeRequest({ files: { 'a.js': 'one();\n' }, source });
const talk = ({ iid }: StandInMergeRequest): Conversation => connect().openConversation(iid);

describe('the commit status', () => {
  const ensure = async ({ head, iid }: StandInMergeRequest, state: CheckState): Promise<number | undefined> =>
    connect().checks?.ensure({ head, externalId: `${iid}:1` }, state);

  test.each<[CheckState, string]>([
    [{ ...FAILED, conclusion: 'neutral' }, 'success'],
    [{ ...FAILED, conclusion: 'neutral', isIncomplete: true }, 'canceled'],
    [cancelledCheck('it was closed'), 'canceled'],
    [skippedCheck('it is a draft'), 'success'],
    [{ ...FAILED, title: '🐛'.repeat(300) }, 'failed'],
  ])('state %# is written once, however often it is asked for', async (state, status) => {
    const request = await open();
    for (const each of [IN_PROGRESS, IN_PROGRESS, state, state]) await ensure(request, each);
    expect(request.statuses()).toMatchObject([{ status }]);
  });

  test('a refusal to move to the same state is no failure, and a busy commit is tried later', async () => {
    const request = await open();
    await ensure(request, IN_PROGRESS);
    gitlab.fail({ request: /^GET .*\/statuses$/, status: 404 });
    await ensure(request, IN_PROGRESS);
    gitlab.fail({ request: /^POST .*\/statuses\//, status: 409 });
    await expect(ensure(request, FAILED)).rejects.toBeInstanceOf(RetryLater);
  });

  test.each(['head', 'merge'] as const)(
    'it moves into a later pipeline on the %s, and leaves none running',
    async (on) => {
      const request = await open();
      await ensure(request, IN_PROGRESS);
      const pipeline = await request.runPipeline(on);
      await ensure(request, FAILED);
      expect(pipeline.statuses).toMatchObject([{ status: 'failed' }]);
      expect(new Set(request.statuses().map(({ status }) => status))).toEqual(new Set(['failed']));
    },
  );

  test("an overtaken head's is cancelled where it was shown, and the new head's does not join its pipeline", async () => {
    const request = await open();
    const pipeline = await request.runPipeline('merge');
    const check = {
      head: request.head,
      externalId: `${request.iid}:1`,
      id: await ensure(request, IN_PROGRESS),
    };
    await request.push({ 'a.js': 'two();\n' });
    await ensure(request, FAILED);
    await connect().checks?.update(check, cancelledCheck('a newer one took its place'));
    expect([pipeline.statuses, request.statuses(check.head)]).toMatchObject([[{ status: 'canceled' }], []]);
  });

  test("a fork's goes to the fork if the bot may write there, and never onto our branch of the same name", async () => {
    const [closed, shared] = [project.fork('outsider'), project.fork('colleague')];
    shared.members.set(BOT, 'maintainer');
    const [outside, inside] = [await open(closed), await open(shared)];
    for (const request of [outside, outside, inside]) await ensure(request, FAILED);
    expect(outside.statuses()).toHaveLength(1);
    expect(project.pipelines.at(-1)).toMatchObject({
      sha: outside.head,
      ref: `refs/merge-requests/${outside.iid}/head`,
    });
    expect(inside.headPipeline).toMatchObject({ project_id: shared.id, statuses: [{ status: 'failed' }] });
  });

  test('a Reporter is refused, and told the role that it needs', async () => {
    project.members.set(BOT, 'reporter');
    const error = await ensure(await open(), FAILED).catch((cause: unknown) => cause);
    expect(error).toBeInstanceOf(Refused);
    expect(String(error)).toContain('the Developer role');
  });
});

test('the revision is the same in a list, and differs after each kind of change', async () => {
  const request = await open();
  const changes = [
    () => undefined,
    () => request.comment('author', 'Within a minute of the last change.'),
    () => request.labels.push('review'),
    () => (request.targetBranch = 'release'),
    () => request.push({ 'b.js': 'two();\n' }),
    () => (request.state = 'closed'),
  ];
  const revisions = new Set<string | undefined>();
  for (const change of changes) {
    await Promise.resolve<unknown>(change());
    const { number, isOpen, revision } = await connect().getPull(request.iid);
    expect(await connect().listUpdatedPulls?.(request.updatedAt)).toContainEqual({
      number,
      isOpen,
      revision,
    });
    revisions.add(revision);
  }
  expect(revisions.size).toBe(changes.length);
});

test('a diff that lags behind a push is asked for again, and is read beyond its first page', async () => {
  const request = await open();
  const { head: before, diffRefs } = request;
  await request.push(
    Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`b${index}.js`, 'two();\n'])),
  );
  for (const lagging of [null, diffRefs]) {
    request.laggingRefs = lagging;
    await expect(talk(request).getCommentableLines(request.head, ['b9.js'])).rejects.toMatchObject({
      status: 503,
    });
  }
  request.laggingRefs = undefined;
  expect(await talk(request).getCommentableLines(before, ['a.js'])).toBeUndefined();
  const lines = await talk(request).getCommentableLines(request.head, ['b9.js']);
  expect(lines?.get('b9.js')?.head).toEqual([{ first: 1, last: 1 }]);
});

test("only people's public commands and replies on lines are read, with their credentials masked", async () => {
  const request = await open();
  const position = { ...request.diffRefs, old_path: 'a.js', new_path: 'a.js', new_line: 1 };
  const first = request.comment('author', 'A thought.', position);
  gitlab.bots.add('release-tool');
  for (const name of [BOT, 'release-tool', 'group_7_bot_1f']) request.comment(name, '/diffjury pause');
  request.reply(first, 'author', 'changed this line in version 2').system = true;
  request.comment('maintainer', '/diffjury remember the takeover').internal = true;
  request.comment('author', 'Thanks!');
  const command = request.comment('maintainer', `/diffjury remember ${gitlab.token}`);
  const reply = request.reply(first, 'author', 'Why?');

  expect(await talk(request).listUserComments?.()).toEqual([
    {
      id: command.id,
      by: 'maintainer',
      at: command.created_at,
      body: expect.not.stringContaining(gitlab.token),
    },
    {
      id: reply.id,
      by: 'author',
      at: reply.created_at,
      body: 'Why?',
      thread: { id: first.id, path: 'a.js', line: 1 },
    },
  ]);
});

test('nothing is created when `beforeCreating` rejects', async () => {
  const request = await open();
  const repository = connect({ beforeCreating: () => Promise.reject(new Error('taken over')) });
  const check = { head: request.head, externalId: `${request.iid}:1` };
  await expect(repository.openConversation(request.iid).addGeneralComment('Hi')).rejects.toThrow(
    'taken over',
  );
  await expect(repository.checks?.ensure(check, FAILED)).rejects.toThrow('taken over');
  expect([request.notes, request.statuses()]).toEqual([[], []]);
});

test('a project or a list of members that is out of reach is an error, and not a "no"', async () => {
  const request = await open();
  const posted = { id: await talk(request).addGeneralComment('Hi'), nodeId: '', body: '', findingIds: [] };
  gitlab.fail({ request: /\/members\/all\//, status: 403 });
  await expect(connect().hasWriteAccess('author')).rejects.toThrow(
    /may not read the members.*Developer role/,
  );
  expect(await connect().hasWriteAccess('stranger')).toBe(false);

  project.members.delete(BOT);
  await expect(connect().hasWriteAccess('author')).rejects.toThrow('hidden from the bot');
  await expect(talk(request).listReactions([posted])).rejects.toThrow('hidden from the bot');
});

test("a token of another account gives up the old account's summary", async () => {
  const request = await open();
  const id = await talk(request).addGeneralComment('Hi');
  const successor = connect({}, gitlab.createToken(project)).openConversation(request.iid);
  expect(await successor.editGeneralComment(id, 'Hello')).toBe(false);
});

test("a webhook names a merge request at the configured address, unless it is the bot's own", async () => {
  const request = await open();
  const receiver = { serverUrl: gitlab.webUrl, installation: 'gitlab.test', botId: gitlab.user(BOT).id };
  const read = ({ payload }: { payload: object }, fields: object = {}): HostEvent | undefined =>
    readEvent({ ...payload, ...fields }, receiver);
  const note = request.noteEvent(request.comment('author', 'Hi'));

  for (const event of [note, request.event('close'), request.event('open', BOT)])
    expect(read(event)).toMatchObject({ pull: request.iid, repository: { cloneUrl: `${project.url}.git` } });
  expect(read(request.noteEvent(request.comment(BOT, 'Hi')))).toBeUndefined();
  expect(read(request.event('update', BOT))).toBeUndefined();
  expect(read(note, { object_attributes: { noteable_type: 'Issue' } })).toBeUndefined();
  expect(read(note, { object_kind: 'push' })).toBeUndefined();
  expect(() => read(note, { project: { id: 1, path_with_namespace: '../other' } })).toThrow(
    'path_with_namespace',
  );
});

test('a status does not stay running when its merge request can no longer be read', async () => {
  const request = await open();
  const check = { head: request.head, externalId: `${request.iid}:1` };
  await connect().checks?.ensure(check, IN_PROGRESS);
  gitlab.fail({ request: /^GET .*\/merge_requests\/\d+$/, status: 404 });
  await expect(connect().checks?.ensure(check, cancelledCheck('it is gone'))).rejects.toMatchObject({
    status: 404,
  });
  expect(request.statuses().at(-1)?.status).toBe('canceled');
});

test("a push's webhook names both heads", async () => {
  const request = await open();
  const { payload } = request.event('update');
  Object.assign(payload.object_attributes as object, { oldrev: 'a'.repeat(40) });
  expect(
    readEvent(payload, { serverUrl: gitlab.webUrl, installation: 'gitlab.test', botId: undefined }),
  ).toMatchObject({
    push: { before: 'a'.repeat(40), after: request.head },
  });
});

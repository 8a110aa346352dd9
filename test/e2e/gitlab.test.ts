import { describe, expect, test } from '@jest/globals';
import { runCli } from '../../src/cli/program.js';
import { PATHS } from '../../src/dashboard/paths.js';
import { sum } from '../../src/domain/collections.js';
import { readEvent } from '../../src/hosts/gitlab/events.js';
import { spentIn } from '../../src/store/ledger.js';
import { BOT } from '../stand-ins/gitlab/index.js';
import type { Deployment } from '../support/deployment.js';
import { eventually } from '../support/eventually.js';
import { fault, filler, source } from '../support/planted.js';
import type { Settings } from '../support/service-process.js';
import { findMarked, readStatus, useGitLab } from './gitlab-rig.js';
import { checkOf, GATED, threadAbout } from './rig.js';

const plant = (name: string, path = 'cart.js'): Record<string, string> => ({
  [path]: source(filler(3), fault({ name })),
});

/** Runs a command in this process, which is quicker than starting one. */
async function run(app: Deployment, args: string[], settings: Settings = {}): Promise<[number, string]> {
  let output = '';
  const stream = { write: (text: string): void => void (output += text) };
  const env = { PATH: process.env.PATH, ...app.settings, ...settings };
  const exitCode = await runCli(args, {
    env,
    stdout: stream,
    stderr: stream,
    signal: new AbortController().signal,
  });
  return [exitCode, output];
}

describe('a service with GitLab alone', () => {
  const rig = useGitLab({ hosts: ['gitlab'] });
  const waitForLog = (text: string): Promise<void> =>
    eventually(`the log says "${text}"`, () =>
      rig.app.processes.some(({ lines }) => lines.join().includes(text)),
    );

  test('a finding gets a line comment and fails the status, a push repeats nothing, and a 👎 clears it', async () => {
    const request = await rig.review({ files: plant('total') });
    expect(request.diffNotes).toMatchObject([
      { author: BOT, position: { new_path: 'cart.js', new_line: 4 } },
    ]);
    expect(request.statuses()).toMatchObject([
      { name: 'diffjury', status: 'failed', target_url: request.url },
    ]);
    expect(request.generalNotes).toMatchObject([{ body: expect.stringContaining('/diffjury') }]);

    await request.push({ 'cart.js': source(filler(6), fault({ name: 'total' })) });
    const event = request.event('update');
    await rig.app.send(event, event);
    expect([request.notes.length, readStatus(request)]).toEqual([2, 'failed']);
    expect(request.generalNotes[0]?.body).toContain(
      `${request.project.url}/-/blob/${request.head}/cart.js#L7`,
    );

    request.award(request.diffNotes[0], 'maintainer', 'thumbsdown');
    await eventually('the status passes', () => readStatus(request) === 'success');
    expect(request.generalNotes[0]?.body).toContain('False positive by `maintainer`');
  });

  test("a Developer's commands and questions are answered once, and nobody else's", async () => {
    const request = await rig.review({ files: plant('total') });
    const [thread] = request.diffNotes;
    const ignored = await rig.say(request, 'reporter', '/diffjury override I say so');
    const help = await rig.say(request, 'maintainer', '/diffjury help');
    await rig.say(request, 'author', 'Why is that?', thread);
    expect([ignored.awards, readStatus(request)]).toEqual([[], 'failed']);

    await rig.say(request, 'maintainer', '/diffjury dismiss It is checked upstream', thread);
    await rig.app.send(request.noteEvent(help));
    expect(help.awards).toMatchObject([{ name: 'thumbsup', username: BOT }]);
    expect(findMarked(request, 'reply')).toMatchObject([
      { body: expect.stringContaining('/diffjury review'), position: undefined },
      { body: expect.stringContaining('It is planted on that line.'), threadId: thread?.threadId },
    ]);
    expect(readStatus(request)).toBe('success');
  });

  test('a mention is answered, and polling finds a thread that was resolved by hand', async () => {
    const request = await rig.review({ files: plant('total') }, { '.github/diffjury.yml': '' });
    await rig.say(request, 'author', `@${BOT} what does this do?`);
    expect(findMarked(request, 'reply')).toMatchObject([{ body: expect.stringContaining('It is planted') }]);

    Object.assign(request.diffNotes[0] ?? {}, { resolved: true, resolvedBy: 'maintainer' });
    await eventually('it is ignored', () =>
      /Ignored by `maintainer`/.test(request.generalNotes[0]?.body ?? ''),
    );
  });

  test('polling makes up for lost webhooks, and follows a rename', async () => {
    const request = await rig.review({ files: plant('total') });
    request.project.path = 'acme/renamed';
    await request.push({ 'cart.js': source(filler(4)) });
    await eventually('the thread is resolved', () => request.diffNotes[0]?.resolved === true);
    expect(readStatus(request)).toBe('success');
    expect((await run(rig.app, ['data', 'list']))[1]).toContain('/acme/renamed');

    const command = request.comment('maintainer', '/diffjury pause');
    const next = await request.project.openMergeRequest({ files: plant('tax') });
    await eventually('both are seen', () => command.awards.length > 0 && readStatus(next) === 'failed');
  });

  test('a wrong or missing secret is turned down, and there is no route for GitHub', async () => {
    const { gitlab, github } = rig.app;
    const request = await rig.open({ files: plant('total') });
    for (const secret of ['wrong', '']) expect(await gitlab.deliver(request.event('open'), secret)).toBe(400);
    await rig.app.settle();
    expect(request.notes).toEqual([]);
    expect((await fetch(String(github.webhookUrl), { method: 'POST' })).status).toBe(404);
  });

  test('an expired token is named, and nothing is lost or doubled once it is mended', async () => {
    const { gitlab } = rig.app;
    const request = await rig.open({ files: plant('total') });
    const bearer = gitlab.bearers.get(gitlab.token) ?? {};
    Object.assign(bearer, { expiresAt: '2020-01-01' });
    const command = request.comment('maintainer', '/diffjury help');
    for (const event of [request.event('open'), request.noteEvent(command)]) await gitlab.deliver(event);
    await waitForLog(
      'does not accept GITLAB_TOKEN (invalid_token). Set it to an access token that has not expired',
    );

    Object.assign(bearer, { expiresAt: undefined });
    await rig.app.settle();
    const counts = (['summary', 'findings', 'reply'] as const).map(
      (kind) => findMarked(request, kind).length,
    );
    expect(counts).toEqual([1, 1, 1]);
    expect(request.statuses()).toMatchObject([{ status: 'failed' }]);
    expect(rig.app.processes[0]?.lines.join()).not.toContain(gitlab.token);
  });

  test("a command is heard though its project's first webhook waited for hours", async () => {
    const { gitlab, store, queues } = rig.app;
    const request = await rig.open({ files: plant('total') });
    const at = Date.now() - 5 * 3600_000;
    const command = request.comment('maintainer', '/diffjury help');
    command.created_at = new Date(at).toISOString();
    await rig.review({ files: plant('tax') });
    const installation = (await store.repositories.all())[0]?.installation ?? '';
    const event = readEvent(request.noteEvent(command).payload, {
      serverUrl: gitlab.webUrl,
      installation,
      botId: undefined,
    });
    if (event) await queues.event(event, { delivery: 'late', at });
    await rig.app.settle();
    expect(findMarked(request, 'reply')).toHaveLength(1);
  });

  test('a webhook for a project that is gone is dropped with the reason, and stores nothing', async () => {
    const request = await rig.open({ files: plant('total') });
    await rig.app.gitlab.deleteProject(request.project);
    await rig.app.send(request.event('open'));
    await waitForLog('a webhook was dropped: its repository is gone');
    expect((await run(rig.app, ['data', 'list']))[1]).not.toContain(request.project.path);
  });

  test('doctor checks the address, the token and the account', async () => {
    const { gitlab } = rig.app;
    const { project } = await rig.open({ files: plant('total') });
    const doctor = (settings: Settings): Promise<[number, string]> =>
      run(rig.app, ['doctor', '--no-model'], settings);
    const token = (bearer: object): Settings => ({ GITLAB_TOKEN: gitlab.createAccountToken(bearer) });
    const soon = new Date(Date.now() + 2 * 86_400_000).toISOString().slice(0, 10);
    const cases: [Settings, number, string][] = [
      [{}, 0, `The token is that of ${BOT}`],
      [{ GITLAB_TOKEN: '' }, 2, 'GITLAB_TOKEN is not set'],
      [token({ expiresAt: '2020-01-01' }), 2, 'that has not expired'],
      [token({ expiresAt: soon }), 0, `It expires on ${soon}. Rotate it`],
      [token({ scopes: ['read_api'] }), 2, 'It has only read_api'],
      [token({ scopes: ['read_repository'] }), 2, 'a token with the scope api'],
      [token({ username: 'reporter' }), 0, 'Give reporter the Developer role'],
      [token({ username: 'stranger' }), 0, 'stranger is in no project'],
    ];
    for (const [settings, exitCode, text] of cases)
      expect(await doctor(settings)).toEqual([exitCode, expect.stringContaining(text)]);
    for (const [status, text] of [
      [404, 'There is no GitLab at'],
      [502, 'Check that it is up'],
    ] as const) {
      gitlab.fail({ request: /^GET .*\/user$/, status });
      expect(await doctor({})).toEqual([2, expect.stringContaining(text)]);
    }
    await gitlab.deleteProject(project);
  });
});

describe('a service with GitHub and GitLab', () => {
  const password = 'open sesame';
  const rig = useGitLab({ hosts: ['github', 'gitlab'], settings: { DIFFJURY_DASHBOARD_TOKEN: password } });

  async function readDashboard(path: string): Promise<string> {
    const origin = rig.app.processes[0]?.url ?? '';
    const body = new URLSearchParams({ token: password });
    const { headers } = await fetch(origin + PATHS.signIn, { method: 'POST', body, redirect: 'manual' });
    const cookie = headers.get('set-cookie')?.split(';')[0] ?? '';
    return (await fetch(origin + path, { headers: { cookie } })).text();
  }

  test('repositories of the same name and id share nothing', async () => {
    const { app } = rig;
    const repository = await app.newRepository(GATED, 'shop');
    const project = await app.gitlab.createProject(repository.fullName, GATED, repository.id);
    const onGitLab = `${new URL(project.url).host}/acme/shop`;
    const pull = await repository.openPull({ files: plant('total'), title: 'On the hub' });
    const request = await project.openMergeRequest({ files: plant('total'), title: 'In the lab' });
    await app.send(pull.event('opened'), request.event('open'));

    await rig.say(
      request,
      'maintainer',
      '/diffjury dismiss\n/diffjury remember Prices are in cents',
      request.diffNotes[0],
    );
    expect([checkOf(pull), readStatus(request)]).toEqual(['failure', 'success']);
    await Promise.all([pull.push(plant('hub', 'hub.js')), request.push(plant('lab', 'lab.js'))]);
    await app.send(pull.event('synchronize'), request.event('update'));
    expect(threadAbout(pull, 'hub').body).toBeDefined();
    expect(request.notes.map(({ body }) => body).join()).not.toContain('Planted hub');
    expect(pull.summaries()[0]?.body).not.toContain('Planted lab');

    const taught = app.model.calls.filter(({ text }) => text.includes('Prices are in cents'));
    expect(new Set(taught.map(({ text }) => text.includes('In the lab')))).toEqual(new Set([true]));
    const known = await app.store.repositories.all();
    expect(known.map(({ id, fullName }) => [id, fullName])).toEqual(
      Array(2).fill([repository.id, 'acme/shop']),
    );
    const month = new Date().toISOString().slice(0, 7);
    for (const { installation } of known) {
      const title = typeof installation === 'number' ? 'On the hub' : 'In the lab';
      const calls = app.model.calls.filter(({ text }) => text.includes(title));
      const tokens = sum(calls.map(({ usage }) => (usage ? usage.input + usage.output : 0)));
      expect((await spentIn(app.store.redis, installation, month)).tokens).toBe(tokens);
    }

    const rows = [
      ...(await readDashboard(PATHS.repositories)).matchAll(/repositories\/[^"]+">([^<]*shop)</g),
    ];
    expect(rows.map(([, name = '']) => name).sort()).toEqual([onGitLab, 'acme/shop']);
    const print = async (...args: string[]): Promise<string> => (await run(app, args))[1];
    const feedback = (format: string, name: string): Promise<string> =>
      print('feedback', '--format', format, '--repository', name);
    expect(await feedback('lessons', onGitLab)).toContain('Prices are in cents');
    expect(await feedback('lessons', 'acme/shop')).not.toContain('Prices are in cents');
    expect(await feedback('jsonl', onGitLab)).toContain('false_positive');
    expect(await feedback('jsonl', 'acme/shop')).not.toContain('false_positive');

    expect((await print('data', 'list')).match(/\S*acme\/shop/g)?.sort()).toEqual([onGitLab, 'acme/shop']);
    expect(await print('data', 'delete', '--repository', 'acme/shop')).toBe(
      'Deleted the data of acme/shop.\n',
    );
    expect((await print('data', 'list')).match(/\S*acme\/shop/g)).toEqual([onGitLab]);
    expect(await feedback('lessons', onGitLab)).toContain('Prices are in cents');
  });
});

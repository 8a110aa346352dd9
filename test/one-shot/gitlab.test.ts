import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { withoutQuickActions } from '../../src/hosts/gitlab/dialect.js';
import { modelSettings } from '../api/shop.js';
import { GitLabStandIn, type StandInMergeRequest, type StandInProject } from '../stand-ins/gitlab/index.js';
import { ModelStandIn } from '../stand-ins/model/index.js';
import { eventually } from '../support/eventually.js';
import { reviewMergeRequest } from './by-address.js';
import { runGitLabJobOn } from './gitlab-runner.js';
import { claim, LEDGER, ledger, ROWS, saying, spotsBugs } from './ledger.js';
import type { Finished, Variables } from './shell.js';

let gitlab: GitLabStandIn;
let model: ModelStandIn;
let project: StandInProject;
beforeAll(async () => {
  [gitlab, model] = await Promise.all([GitLabStandIn.start('/gitlab'), ModelStandIn.start()]);
  project = await gitlab.createProject('acme/finance/books', LEDGER);
});
beforeEach(() => void Object.assign(model, { script: spotsBugs, calls: [] }));
afterEach(() => {
  if (gitlab.violations.length > 0) throw new Error(gitlab.violations.splice(0).join('\n'));
});
afterAll(() => Promise.all([gitlab.stop(), model.stop()]));

const open = (changes: Record<number, string> = { 5: 'BUG1()' }): Promise<StandInMergeRequest> =>
  project.openMergeRequest({ files: { 'ledger.lua': ledger(changes) } });
const post = (request: StandInMergeRequest, variables: Variables = {}): Promise<Finished> =>
  reviewMergeRequest(request, ['--post', '--fail-on', 'major'], {
    ...modelSettings(model.url),
    ...variables,
  });

test('the example job, run twice on one merge request, repeats nothing', async () => {
  const request = await open({ 5: 'BUG1()', 15: 'BUG2()' });
  for (let count = 0; count < 120; count++) request.comment('author', 'A page or two of talk.');
  const first = await runGitLabJobOn(request, modelSettings(model.url));
  expect(first).toMatchObject({ exitCode: 0, stderr: `Posted on acme/finance/books!${request.iid}.` });
  expect(first.codeQuality?.[0]).toEqual({
    check_name: 'correctness',
    description: 'The balance comes out wrong.',
    fingerprint: expect.stringMatching(/^\w+$/),
    severity: 'major',
    location: { path: 'ledger.lua', lines: { begin: 5, end: 5 } },
  });

  await request.push({ 'ledger.lua': ledger({ 1: '-- Two\n-- lines', 5: 'BUG1()', 25: 'BUG3()' }) });
  const another = { title: 'Overflow', description: 'Large sums wrap around.' };
  model.script = saying(() => [claim('BUG1()'), claim('BUG3()', another)]);
  const second = await runGitLabJobOn(request, modelSettings(model.url));
  expect(second.codeQuality).toMatchObject([{ fingerprint: first.codeQuality?.[0]?.fingerprint }, {}]);
  expect(request.diffNotes.map(({ position, resolved }) => [position?.new_line, resolved])).toEqual([
    [5, false],
    [15, true],
    [26, false],
  ]);
  expect(request.generalNotes.slice(120)).toMatchObject([
    { body: expect.stringContaining(`${project.url}/-/blob/${request.head}/ledger.lua#L6`) },
  ]);
});

test('threads stand on added, removed and unchanged lines of a renamed file', async () => {
  const file_path = 'r&d/ledger (new).lua';
  const request = await project.openMergeRequest({
    files: { 'ledger.lua': null, [file_path]: ledger({ 3: 'BUG1()\nBUG2()', 12: null, 22: 'BUG3()' }) },
  });
  model.script = saying(() =>
    ['BUG1()\nBUG2()', `${ROWS[11]}`, `BUG3()\n${ROWS[22]}`].map((quote) => claim(quote, { file_path })),
  );
  await post(request);
  expect(request.diffNotes.map(({ position }) => [position?.old_line, position?.new_line])).toEqual([
    [undefined, 4],
    [12, undefined],
    [23, 23],
  ]);
  expect(request.diffNotes[0]?.position).toMatchObject({ old_path: 'ledger.lua', new_path: file_path });
});

test('the stand-in refuses a position with a wrong line, path or commit, and runs quick actions', async () => {
  const request = await open();
  const onFile = { ...request.diffRefs, old_path: 'ledger.lua', new_path: 'ledger.lua' };
  const wrong = [
    { new_line: 4 },
    { new_line: 5, old_line: 5 },
    { new_line: 4, old_line: 3 },
    { new_line: 25, old_line: 25 },
    { new_line: 5, old_path: 'other.lua' },
    { new_line: 5, head_sha: onFile.base_sha },
  ];
  for (const fields of wrong) expect(await request.shows({ ...onFile, ...fields })).toBe(false);
  expect(await request.shows({ ...onFile, new_line: 5 })).toBe(true);

  const text = '/close\n/\rMERGE now\n// A comment';
  expect(request.interpret(withoutQuickActions(text))).toMatch(/\n\/\/ A comment$/);
  expect(request.quickActions).toEqual([]);
  request.interpret(text);
  expect(request.quickActions).toEqual(['/close', '/MERGE now']);
});

test('a replacement becomes a suggestion, and nothing that is posted runs as a quick action', async () => {
  const code = 'export const a = one();\nexport const b = two();\n\nexport const c = `\nthree\n`;\n';
  const request = await project.openMergeRequest({ files: { 'a.js': code } });
  const commands = { title: '/approve', description: '/merge\n/close', suggestion: 'Do\n/label ~safe' };
  model.script = saying(() => [
    claim(code.split('\n\n')[0] ?? '', { file_path: 'a.js', replacement: 'export const a = 1;' }),
    claim('three', { file_path: 'a.js', line_start: 5, replacement: '/merge', ...commands }),
  ]);
  await post(request);
  expect(request.diffNotes).toMatchObject([
    {
      position: { new_line: 2 },
      body: expect.stringContaining('```suggestion:-1+0\nexport const a = 1;\n```'),
    },
    { position: { new_line: 5 }, body: expect.stringContaining('\\/merge /close') },
  ]);
  expect(request.quickActions).toEqual([]);
});

test('a thumbs-down counts from a developer or above, and survives the deletion of its thread', async () => {
  const request = await open();
  await post(request);
  for (const name of ['reporter', 'passer-by']) request.award(request.diffNotes[0], name, 'thumbsdown');
  expect((await post(request)).exitCode).toBe(1);
  request.award(request.diffNotes[0], 'maintainer', 'thumbsdown_tone3');
  expect((await post(request)).exitCode).toBe(0);

  request.notes = request.generalNotes;
  expect((await post(request)).exitCode).toBe(0);
  expect(request.notes).toMatchObject([{ body: expect.stringContaining('False positive by `maintainer`') }]);
});

test('a 502 after a write makes no second note, and a refused thread leaves the others', async () => {
  const request = await open({ 5: 'BUG1()', 15: 'BUG2()' });
  gitlab.fail({ request: /^POST .*\/notes$/, status: 502, afterApplying: true });
  gitlab.fail({ request: /^POST .*\/discussions$/, status: 400 });
  expect((await post(request)).stderr).toContain('The host refused the inline comments: 400');
  expect(request.generalNotes[0]?.body).toContain('refused the inline comments: 400');
  expect(request.diffNotes).toMatchObject([{ position: { new_line: 15 } }]);
  expect(request.generalNotes).toMatchObject([{ body: expect.stringContaining('2 findings') }]);
});

test("a maintainer's thumbs-down counts after 200 other reactions", async () => {
  const request = await open();
  await post(request);
  for (let count = 0; count < 200; count++) request.award(request.diffNotes[0], `fan-${count}`, 'heart');
  request.award(request.diffNotes[0], 'maintainer', 'thumbsdown');
  expect((await post(request)).exitCode).toBe(0);
});

test('line comments wait for a diff that lags, and there is no status and no offer of commands', async () => {
  const request = await open();
  request.laggingRefs = null;
  const posting = post(request);
  await eventually('the summary is posted', () => request.notes.length > 0);
  // Well within the pauses between its tries.
  await sleep(300);
  expect(request.diffNotes).toEqual([]);
  request.laggingRefs = undefined;
  await posting;
  expect(request.diffNotes).toHaveLength(1);
  expect(request.generalNotes).toMatchObject([{ body: expect.not.stringContaining('/diffjury') }]);
  expect(request.statuses()).toEqual([]);
});

test('a public project needs no token to be read, and a confidential issue reaches no model', async () => {
  const library = Object.assign(await gitlab.createProject('acme/library', LEDGER), { isPublic: true });
  library.issues.push(
    { title: 'Totals drift', description: '', confidential: false },
    { title: 'The takeover', description: '', confidential: true },
  );
  const request = await library.openMergeRequest({
    files: { 'ledger.lua': ledger({ 5: 'BUG1()' }) },
    description: 'For #1, #2 and #3.',
  });
  const result = await reviewMergeRequest(request, [], { ...modelSettings(model.url), GITLAB_TOKEN: '' });
  expect(result).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Wrong: BUG1()') });
  expect(model.calls[0]?.text).toContain('Totals drift');
  expect(model.calls[0]?.text).not.toContain('The takeover');
  expect(request.notes).toEqual([]);
});

test('each thing that is wrong with a token or a merge request gets one line', async () => {
  const request = await open();
  const line = (exitCode: number, message: string): object => ({
    exitCode,
    stderr: expect.stringMatching(new RegExp(`^diffjury: .*${message}.*\n$`)),
  });
  const withToken = (GITLAB_TOKEN: string): Promise<Finished> => post(request, { GITLAB_TOKEN });
  expect(await withToken('')).toMatchObject(line(2, 'Set GITLAB_TOKEN to one with the scope api'));
  expect(await withToken('glpat-expired')).toMatchObject(line(2, 'does not accept GITLAB_TOKEN'));
  expect(await withToken(gitlab.createToken(project, ['read_api']))).toMatchObject(
    line(2, 'read_repository'),
  );
  expect(await reviewMergeRequest(request, [], { GITLAB_TOKEN: '' })).toMatchObject(line(2, 'or is private'));
  expect(model.calls).toEqual([]);

  expect(await withToken(gitlab.createToken(project, ['read_api', 'read_repository']))).toMatchObject({
    ...line(2, 'refused to post .*the scope api'),
    stdout: expect.stringContaining('Wrong: BUG1()'),
  });
  gitlab.fail({ request: /^GET/, status: 429, headers: { 'retry-after': '600' } });
  expect(await post(request)).toMatchObject(line(3, 'rate limit was reached. Try again in 10 min'));
  request.state = 'merged';
  expect(await post(request)).toMatchObject(line(2, 'is closed'));
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { useLinter } from '../analysis/linters/lint.js';
import { LEAK, TOKEN } from '../api/shop.js';
import {
  GitHubStandIn,
  type PullOptions,
  type StandInPull,
  type StandInRepository,
} from '../stand-ins/github/index.js';
import { ModelStandIn } from '../stand-ins/model/index.js';
import { ACTION, modelInputs, runActionOn, type Step, type StepResult } from './action-runner.js';
import { claim, LEDGER, ledger, saying, spotsBugs } from './ledger.js';
import { ROOT } from './shell.js';

let github: GitHubStandIn;
let model: ModelStandIn;
let repository: StandInRepository;
beforeAll(async () => {
  [github, model] = await Promise.all([GitHubStandIn.start(), ModelStandIn.start()]);
  repository = await github.createRepository({ name: 'books', files: LEDGER });
});
beforeEach(() => void Object.assign(model, { script: spotsBugs, calls: [] }));
afterEach(() => {
  if (github.violations.length > 0) throw new Error(github.violations.splice(0).join('\n'));
});
afterAll(() => Promise.all([github.stop(), model.stop()]));

const withBugs = (changes: Record<number, string>): Record<string, string> => ({
  'ledger.lua': ledger(changes),
});
const openPull = (options: PullOptions = {}): Promise<StandInPull> =>
  repository.openPull({ files: withBugs({ 5: 'BUG1()' }), ...options });
const run = (pull: StandInPull, step: Step = {}): Promise<StepResult> =>
  runActionOn(github, pull, {
    inProcess: true,
    ...step,
    inputs: { ...modelInputs(model.url), ...step.inputs },
  });
const GATED = { inputs: { 'fail-on': 'Major' } };

test('run as a runner runs it, twice on one pull request, it repeats nothing', async () => {
  const pull = await openPull();
  const first = await run(pull, { ...GATED, inProcess: false });
  expect(first).toMatchObject({
    exitCode: 1,
    stderr: '',
    annotations: ['::error title=diffjury::The gate failed: 1 finding is major or worse.'],
    outputs: { status: 'complete', gate: 'failed', findings: '1', posted: 'true' },
  });
  expect(Object.values(first.outputs)).not.toContain('');
  expect(first.summary).toContain('1 finding (1 major)');
  expect(pull.reviewComments).toMatchObject([{ path: 'ledger.lua', line: 5 }]);

  await pull.push(withBugs({ 1: '-- Two\n-- more\n-- lines', 5: 'BUG1()', 25: 'BUG2()' }));
  model.script = saying(() => [claim('BUG1()', { title: 'In other words' }), claim('BUG2()')]);
  const second = await run(pull, { inProcess: false });
  expect(second).toMatchObject({ exitCode: 0, outputs: { gate: 'passed', findings: '2' } });
  expect(second.report?.findings[0]).toMatchObject({ id: first.report?.findings[0]?.id, line_start: 7 });
  expect(pull.reviewComments.map(({ line }) => line)).toEqual([5, 27]);
  expect(pull.issueComments).toHaveLength(1);
  expect(pull.issueComments[0]?.body).toMatch(/still open[^]*\*\*new\*\*/);
});

test('a thumbs-down counts from a maintainer alone, and only while it stands', async () => {
  const pull = await openPull();
  await run(pull);
  const id = pull.reviewComments[0]?.id ?? 0;
  for (const login of ['passer-by', 'author']) pull.react(id, login, '-1');
  expect((await run(pull, GATED)).exitCode).toBe(1);

  pull.react(id, 'maintainer', '-1');
  const dismissed = await run(pull, GATED);
  expect(dismissed).toMatchObject({
    exitCode: 0,
    report: { findings: [], withheld: [{ reason: 'maintainer marked it "False positive"' }] },
  });
  expect(pull.reviewComments[0]?.body).toMatch(/^> \*\*False positive\*\*, says `maintainer`/);

  for (const login of ['passer-by', 'author', 'maintainer']) pull.unreact(id, login, '-1');
  expect((await run(pull, GATED)).exitCode).toBe(1);
  expect(pull.reviewComments.slice(1)).toMatchObject([{ body: expect.stringContaining('does not count') }]);
});

test('a finding outlives a silent model and a deleted comment, until its code is fixed', async () => {
  const pull = await openPull({ files: withBugs({ 5: 'BUG1()', 25: 'BUG2()' }) });
  await run(pull);
  pull.deleteComment(pull.reviewComments[1]?.id ?? 0);
  await pull.push(withBugs({ 5: 'mended()', 25: 'BUG2()' }));
  model.script = saying(() => []);

  const { exitCode, report } = await run(pull, GATED);
  expect(exitCode).toBe(1);
  expect(report?.findings).toMatchObject([{ quote: 'BUG2()' }]);
  expect(report?.findings[0]).not.toHaveProperty('marks');
  expect(pull.reviewComments).toMatchObject([
    { resolved: true, body: expect.stringMatching(/^> \*\*Fixed/) },
  ]);
});

test("a damaged record is named, another account's is ignored, and still nothing repeats", async () => {
  const pull = await openPull();
  await run(pull);
  const ours = pull.issueComments.pop()?.body ?? '';
  const copy = pull.comment('passer-by', ours);
  const damaged = pull.comment('github-actions[bot]', ours.replace(/summary=.{20}/, 'summary='));
  pull.react(pull.reviewComments[0]?.id ?? 0, 'maintainer', '-1');

  expect((await run(pull, GATED)).exitCode).toBe(0);
  expect(damaged.body).toContain('could not be read');
  expect(copy.body).toBe(ours);
  expect([pull.issueComments.length, pull.reviewComments.length]).toEqual([2, 1]);
});

test('a 502 for a write that went through makes no second comment', async () => {
  const pull = await openPull();
  github.fail({ operation: 'issues/create-comment', status: 502, afterApplying: true });
  expect((await run(pull)).outputs.posted).toBe('true');
  expect([pull.issueComments.length, pull.reviewComments.length]).toEqual([1, 1]);
});

test("a job judges its own commit, and leaves the comments to a later push's job", async () => {
  const pull = await openPull();
  const event = pull.event('opened');
  await pull.push(withBugs({ 5: 'mended()' }));
  expect(await run(pull, { ...GATED, event })).toMatchObject({
    exitCode: 1,
    outputs: { posted: 'false' },
    report: { head: pull.previousHead },
  });
  expect(pull.issueComments).toEqual([]);
});

describe('on a fork', () => {
  test('with no key and a read-only token, the analyzers annotate the lines and fill the job summary', async () => {
    const pull = await openPull({ fork: true, author: 'stranger', files: { 'a,b.lua': LEAK['client.js'] } });
    const result = await run(pull, {
      readOnly: true,
      inputs: { 'openai-api-key': '', 'fail-on-risk': '100' },
    });
    expect(result).toMatchObject({
      exitCode: 0,
      outputs: { status: 'complete', posted: 'false' },
      annotations: [
        expect.stringMatching(/^::notice .*read-only token/),
        expect.stringMatching(/^::error title=Critical%3A .*,file=a%2Cb\.lua,line=1,endLine=1::.*%0AFix: /),
      ],
    });
    expect(result.summary).toMatch(/no model/i);
    expect(JSON.stringify(result)).not.toContain(TOKEN);
    expect(model.calls).toEqual([]);
  });

  test("with secrets, an outsider's change waits for a maintainer to run the job again", async () => {
    const pull = await openPull({ fork: true, author: 'stranger' });
    const step = { ...GATED, event: { ...pull.event('opened'), name: 'pull_request_target' } };
    const waiting = await run(pull, step);
    expect(waiting.annotations).toEqual([expect.stringContaining('a maintainer has yet to ask')]);
    expect(model.calls).toEqual([]);
    expect((await run(pull, { ...step, env: { GITHUB_RUN_ATTEMPT: '2' } })).outputs.findings).toBe('1');
  });
});

test("a workflow that lacks the permission is told which, and a finding's text is no command", async () => {
  model.script = saying(() => [claim('BUG1()', { description: '100% wrong\n::add-mask::x' })]);
  const { annotations } = await run(await openPull(), { readOnly: true, inputs: { 'fail-on-risk': '0' } });
  expect(annotations).toEqual([
    expect.stringMatching(/^::warning .*"pull-requests: write"/),
    expect.stringMatching(/^::error .*line=5.*::100%25 wrong/),
    expect.stringMatching(/^::error .*the risk score of \d+ is at or above 0/),
  ]);
});

test('ESC and commands in a path or a finding stay text in the log', async () => {
  const path = '::error::\x1b[2K.lua';
  // A model is shown such a path in quotes.
  const file_path = JSON.stringify(path);
  model.script = saying(() => [
    claim('BUG1()', { file_path, title: '\x1b[31m', description: '\x1b[2J ##[error]x' }),
  ]);
  const { stdout, annotations } = await run(await openPull({ files: { [path]: 'BUG1()\n' } }), {
    readOnly: true,
  });
  expect(annotations).toEqual([expect.stringMatching(/^::warning /), expect.stringContaining('%3A%3Aerror')]);
  for (const text of ['\x1b', '##[']) expect(stdout).not.toContain(text);
});

test.each([403, 404, 422])(
  'a %d for the line comments is named in the summary and the log',
  async (status) => {
    const pull = await openPull();
    github.fail({ operation: 'pulls/create-review', status, message: 'One is pending' });
    const said = `The host refused the inline comments: ${status} One is pending.`;
    expect(await run(pull)).toMatchObject({
      exitCode: 0,
      annotations: [expect.stringContaining(said)],
      outputs: { posted: 'true' },
    });
    expect(pull.issueComments).toMatchObject([{ body: expect.stringContaining(said) }]);
  },
);

test('a push that GitHub does not show yet is posted once it does', async () => {
  const pull = await openPull();
  const pushed = await pull.push(withBugs({ 5: 'BUG2()' }));
  const event = pull.event('synchronize');
  pull.head = pull.previousHead;
  let looks = 0;
  github.intercept = ({ operationId }) => {
    if (operationId === 'pulls/get' && ++looks === 3) pull.head = pushed;
    return undefined;
  };
  const { outputs } = await run(pull, { event });
  github.intercept = undefined;
  expect([outputs.posted, pull.reviewComments.length]).toEqual(['true', 1]);
});

test("a maintainer's thumbs-down counts after 200 other reactions", async () => {
  const pull = await openPull();
  await run(pull);
  const id = pull.reviewComments[0]?.id ?? 0;
  for (let count = 0; count < 200; count++) pull.react(id, `fan-${count}`, 'heart');
  pull.react(id, 'maintainer', '-1');
  expect((await run(pull, GATED)).exitCode).toBe(0);
});

test('a runner with no job summaries gets a warning, and the review is still posted', async () => {
  expect(await run(await openPull(), { env: { GITHUB_STEP_SUMMARY: undefined } })).toMatchObject({
    exitCode: 0,
    annotations: [expect.stringMatching(/^::warning .*No job summary: .*GITHUB_STEP_SUMMARY/)],
    outputs: { posted: 'true' },
  });
});

test('a draft is skipped, and its earlier findings still hold the gate', async () => {
  const pull = await openPull();
  await run(pull);
  pull.draft = true;
  model.calls = [];
  expect(await run(pull, GATED)).toMatchObject({
    exitCode: 1,
    outputs: { status: 'skipped', gate: 'failed' },
  });
  expect(model.calls).toEqual([]);
});

test('a model that fails makes the job fail as incomplete', async () => {
  model.script = () => ({ status: 401, body: { error: { message: 'Incorrect API key' } } });
  const pull = await openPull();
  expect(await run(pull)).toMatchObject({ exitCode: 3, outputs: { status: 'failed', gate: 'incomplete' } });
  expect(pull.issueComments[0]?.body).toContain('review failed');
});

describe('bad input gets one line and exit code 2', () => {
  let pull: StandInPull;
  beforeAll(async () => void (pull = Object.assign(await openPull(), { state: 'closed' })));

  test.each<[string, Step, RegExp]>([
    ['another event', { event: { name: 'push', payload: {} } }, /started by "push"\. Use "on: pull_request"/],
    ['no token', { inputs: { 'github-token': '' } }, /github-token is empty/],
    ['a wrong token', { inputs: { 'github-token': 'ghs_expired' } }, /does not accept GITHUB_TOKEN/],
    ['a wrong severity', { inputs: { 'fail-on': 'high' } }, /fail-on must be one of critical, major/],
    ['a wrong risk', { inputs: { 'fail-on-risk': '101' } }, /fail-on-risk must be a whole number/],
    [
      'a missing SARIF file',
      { inputs: { sarif: '\r\n none.sarif\r\n' } },
      /The file none\.sarif does not exist/,
    ],
    ['a closed pull request', {}, /acme\/books#\d+ is closed\. Reopen it/],
  ])('%s', async (_name, step, message) => {
    const { exitCode, stdout } = await run(pull, step);
    expect([exitCode, ...stdout.split('\n')]).toEqual([2, expect.stringMatching(message), '']);
    expect(model.calls).toEqual([]);
  });
});

const checkWorkflows = useLinter('actionlint');

test('the example workflow passes the workflow checks, and gives only inputs that exist', async () => {
  const text = readFileSync(join(ROOT, 'examples/github-workflow.yml'), 'utf8');
  expect(await checkWorkflows({}, { '.github/workflows/review.yml': text })).toEqual({
    claims: [],
    found: [],
    problems: {},
  });
  const { jobs } = parse(text) as { jobs: { review: { steps: [{ with: object }] } } };
  expect(Object.keys(ACTION.inputs)).toEqual(expect.arrayContaining(Object.keys(jobs.review.steps[0].with)));
});

import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { modelSettings } from '../api/shop.js';
import { GitHubStandIn, type StandInPull } from '../stand-ins/github/index.js';
import { ModelStandIn } from '../stand-ins/model/index.js';
import { modelInputs, runActionOn } from './action-runner.js';
import { reviewPull } from './by-address.js';
import { LEDGER, ledger, spotsBugs } from './ledger.js';

let github: GitHubStandIn;
let model: ModelStandIn;
let folder: string;

beforeAll(async () => {
  [github, model] = await Promise.all([GitHubStandIn.start(), ModelStandIn.start(spotsBugs)]);
  folder = await mkdtemp(join(tmpdir(), 'diffjury-shadow-'));
});
afterAll(() => Promise.all([github.stop(), model.stop(), rm(folder, { recursive: true })]));

test('a file in UTF-16, which cannot be used, still keeps a run from posting', async () => {
  const files = { ...LEDGER, '.diffjury.yml': Buffer.from('\uFEFFshadow: true\r\n', 'utf16le') };
  const repository = await github.createRepository({ name: 'windows', files });
  const pull = await repository.openPull({ files: { 'ledger.lua': ledger({ 5: 'BUG1()' }) } });

  expect((await reviewPull(github, pull, ['--post'], {})).stderr).toContain('shadow mode is on');
  expect(pull.issueComments).toEqual([]);
});

describe.each([
  ['repository', 'shadow: true', ''],
  ['operator', 'shadow: false', 'shadow: true'],
])("with shadow mode in the %s's file", (name, own, operator) => {
  let pull: StandInPull;
  let env: Record<string, string>;
  beforeAll(async () => {
    const files = { ...LEDGER, '.diffjury.yml': `fail_on: major\n${own}` };
    const repository = await github.createRepository({ name, files });
    pull = await repository.openPull({ files: { 'ledger.lua': ledger({ 5: 'BUG1()' }) } });
    env = { DIFFJURY_CONFIG: join(folder, name) };
    await writeFile(join(folder, name), operator);
  });

  test('--post prints the review, posts nothing, and does not fail the job', async () => {
    const report = join(folder, 'quality.json');
    const variables = { ...modelSettings(model.url), ...env };
    expect(await reviewPull(github, pull, ['--post', '--code-quality', report], variables)).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('ledger.lua'),
      stderr: 'Not posted: shadow mode is on. The gate\'s result would be "failed".\n',
    });
    expect([pull.issueComments, pull.reviews, JSON.parse(await readFile(report, 'utf8'))]).toEqual([
      [],
      [],
      [],
    ]);
    expect((await reviewPull(github, pull, [], variables)).exitCode).toBe(1);
  });

  test('the Action keeps the review to its job summary and outputs', async () => {
    const step = { inProcess: true, inputs: modelInputs(model.url), env };
    expect(await runActionOn(github, pull, step)).toMatchObject({
      exitCode: 0,
      annotations: [],
      summary: expect.stringContaining('1 finding (1 major)'),
      outputs: { gate: 'failed', posted: 'false' },
    });
    expect([pull.issueComments, pull.reviews]).toEqual([[], []]);
  });
});

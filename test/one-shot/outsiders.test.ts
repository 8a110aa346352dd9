import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { modelSettings } from '../api/shop.js';
import { GitHubStandIn, type StandInPull } from '../stand-ins/github/index.js';
import { ModelStandIn } from '../stand-ins/model/index.js';
import { reviewPull } from './by-address.js';
import { LEDGER, ledger, spotsBugs } from './ledger.js';

let github: GitHubStandIn;
let model: ModelStandIn;
let fork: StandInPull;
let folder: string;

beforeAll(async () => {
  [github, model] = await Promise.all([GitHubStandIn.start(), ModelStandIn.start(spotsBugs)]);
  folder = await mkdtemp(join(tmpdir(), 'diffjury-operator-'));
  const repository = await github.createRepository({ name: 'books', files: LEDGER });
  fork = await repository.openPull({
    files: { 'ledger.lua': ledger({ 5: 'BUG1()' }) },
    fork: true,
    author: 'visitor',
  });
});
beforeEach(() => void (model.calls = []));
afterAll(() => Promise.all([github.stop(), model.stop(), rm(folder, { recursive: true })]));

test("`review ADDRESS` sends an outsider's fork to no model, and says how to", async () => {
  const { stdout } = await reviewPull(github, fork, [], modelSettings(model.url));

  expect([model.calls, stdout]).toEqual([[], expect.stringContaining('--allow-outsider')]);
});

test.each([
  [['--allow-outsider'], '{}'],
  [[], 'outsiders: review'],
])('with %j and the operator file %j, the models read it', async (args, operator) => {
  const path = join(folder, 'operator.yml');
  await writeFile(path, operator);
  const { stdout } = await reviewPull(github, fork, args, {
    ...modelSettings(model.url),
    DIFFJURY_CONFIG: path,
  });

  expect(stdout).toContain('Wrong: BUG1()');
  expect(stdout).not.toContain('--allow-outsider');
});

test("a passing fault in reading the author's permission is tried again", async () => {
  github.fail({ operation: 'repos/get-collaborator-permission-level', status: 502 });

  expect(await reviewPull(github, fork, [], modelSettings(model.url))).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('--allow-outsider'),
  });
});

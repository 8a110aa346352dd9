import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { modelSettings } from '../api/shop.js';
import { GitHubStandIn } from '../stand-ins/github/index.js';
import type { History } from '../stand-ins/github/history.js';
import { GitLabStandIn } from '../stand-ins/gitlab/index.js';
import { ModelStandIn } from '../stand-ins/model/index.js';
import { reviewMergeRequest, reviewPull } from './by-address.js';
import { LEDGER, ledger, spotsBugs } from './ledger.js';
import type { Finished } from './shell.js';

let github: GitHubStandIn;
let gitlab: GitLabStandIn;
let model: ModelStandIn;
beforeAll(async () => {
  [github, gitlab, model] = await Promise.all([
    GitHubStandIn.start(),
    GitLabStandIn.start(),
    ModelStandIn.start(),
  ]);
});
beforeEach(() => void Object.assign(model, { script: spotsBugs, calls: [] }));
afterAll(() => Promise.all([github.stop(), gitlab.stop(), model.stop()]));

const files = { 'ledger.lua': ledger({ 5: 'BUG1()' }), 'vault.lua': 'local plan = PRIVATE()\n' };

/** Puts the head into `main`, where its merge base with `main` is the head itself, and goes on from there. */
function land(history: History, head: string): Promise<string> {
  return history.commit('refs/heads/main', head, {
    'AGENTS.md': 'HINDSIGHT\n',
    '.github/diffjury.yml': 'never_send: [vault.lua]\nignore: [ledger.lua]\n',
  });
}

async function expectReviewed(run: (args: string[]) => Promise<Finished>): Promise<void> {
  expect(await run(['--post'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/closed.*no --post/),
  });
  expect(model.calls).toEqual([]);
  expect(await run(['--fail-on', 'major'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('Wrong: BUG1()'),
  });
  expect(model.calls.filter(({ text }) => /HINDSIGHT|PRIVATE\(/.test(text))).toEqual([]);
}

test.each(['merged', 'closed'])('a %s pull request on GitHub is reviewed as it was', async (ending) => {
  const repository = await github.createRepository({ owner: 'acme', name: ending, files: LEDGER });
  const pull = Object.assign(await repository.openPull({ files }), {
    state: 'closed',
    merged: ending === 'merged',
  });
  await land(repository.history, pull.merged ? pull.head : pull.baseSha);

  await expectReviewed((args) => reviewPull(github, pull, args, modelSettings(model.url)));
  expect([pull.issueComments, github.violations]).toEqual([[], []]);
});

test.each(['merged', 'closed'])('a %s merge request on GitLab is reviewed as it was', async (state) => {
  const project = await gitlab.createProject(`acme/${state}`, LEDGER);
  const request = Object.assign(await project.openMergeRequest({ files }), { state });
  await land(project.history, state === 'merged' ? request.head : request.diffRefs.start_sha);

  await expectReviewed((args) => reviewMergeRequest(request, args, modelSettings(model.url)));
  expect(gitlab.violations).toEqual([]);
});

test('one whose change the host no longer shows does not pass for clean', async () => {
  const repository = await github.createRepository({ owner: 'acme', name: 'lost', files: LEDGER });
  const pull = await repository.openPull({ files });
  Object.assign(pull, { state: 'closed', baseSha: await land(repository.history, pull.head) });

  expect(await reviewPull(github, pull)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no longer shows what it changed'),
  });
});

import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { modelSettings } from '../api/shop.js';
import { GitHubStandIn } from '../stand-ins/github/index.js';
import { ModelStandIn } from '../stand-ins/model/index.js';
import { reviewPull } from './by-address.js';
import { LEDGER, ledger, spotsBugs } from './ledger.js';

let github: GitHubStandIn;
let model: ModelStandIn;

beforeAll(async () => {
  [github, model] = await Promise.all([GitHubStandIn.start(), ModelStandIn.start(spotsBugs)]);
});
afterAll(() => Promise.all([github.stop(), model.stop()]));

test('`.diffjury.yml` at the top is read only where there is no `.github/diffjury.yml`', async () => {
  const files = { ...LEDGER, '.diffjury.yml': 'fail_on: major\n' };
  const repository = await github.createRepository({ name: 'books', files });
  const pull = await repository.openPull({ files: { 'ledger.lua': ledger({ 5: 'BUG1()' }) } });
  expect(await reviewPull(github, pull, [], modelSettings(model.url))).toMatchObject({
    exitCode: 1,
    stderr: 'The gate failed: 1 finding is major or worse.\n',
  });

  await repository.commitToDefault({ '.github/diffjury.yml': 'overview: false\n' });
  expect(await reviewPull(github, pull, [], modelSettings(model.url))).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('.diffjury.yml was not used'),
  });
});

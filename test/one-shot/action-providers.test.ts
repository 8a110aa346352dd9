import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { GitHubStandIn, type StandInPull } from '../stand-ins/github/index.js';
import { ModelStandIn } from '../stand-ins/model/index.js';
import { runActionOn } from './action-runner.js';
import { LEDGER, ledger, spotsBugs } from './ledger.js';

let github: GitHubStandIn;
let model: ModelStandIn;
let openPull: (fork: boolean) => Promise<StandInPull>;

beforeAll(async () => {
  [github, model] = await Promise.all([GitHubStandIn.start(), ModelStandIn.start(spotsBugs)]);
  const repository = await github.createRepository({ name: 'books', files: LEDGER });
  openPull = (fork) => repository.openPull({ fork, files: { 'ledger.lua': ledger({ 5: 'BUG1()' }) } });
});
beforeEach(() => void (model.calls = []));
afterAll(() => Promise.all([github.stop(), model.stop()]));

describe.each([
  ['anthropic', 'anthropic-api-key', '/v1/messages'],
  ['azure', 'azure-openai-api-key', '/openai/v1/responses'],
  ['bedrock', 'bedrock-api-key', '/model/scripted/invoke'],
])('with provider: %s', (provider, keyInput, path) => {
  const run = async (key: string, fork: boolean): ReturnType<typeof runActionOn> =>
    runActionOn(github, await openPull(fork), {
      inProcess: true,
      readOnly: fork,
      env: { ANTHROPIC_BEDROCK_BASE_URL: model.origin, AWS_EC2_METADATA_DISABLED: 'true' },
      inputs: {
        provider,
        model: 'scripted',
        'anthropic-base-url': model.origin,
        'azure-openai-endpoint': model.origin,
        [keyInput]: key,
      },
    });

  test('the Action reviews with its key', async () => {
    expect((await run('the-key', false)).outputs).toMatchObject({ status: 'complete', findings: '1' });
    expect(model.calls[0]).toMatchObject({ path, headers: { authorization: 'Bearer the-key' } });
  });

  test("a fork's run, from which the key is held back, has the analyzers alone", async () => {
    const { exitCode, summary } = await run('', true);
    expect([exitCode, summary, model.calls]).toEqual([0, expect.stringMatching(/no model/i), []]);
  });
});

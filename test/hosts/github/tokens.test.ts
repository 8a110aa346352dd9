import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import { parse } from 'yaml';
import { GitHubApp } from '../../../src/hosts/github/app.js';
import { createClient } from '../../../src/hosts/github/client.js';
import { GitHubStandIn, type StandInRepository } from '../../stand-ins/github/index.js';

let github: GitHubStandIn;
let repository: StandInRepository;
beforeAll(async () => {
  github = await GitHubStandIn.start();
  repository = await github.createRepository({ name: 'shop', files: { 'README.md': '# Shop\n' } });
});
afterEach(() => void jest.restoreAllMocks());
afterAll(() => github.stop());

function actAsApp(): () => Promise<unknown> {
  const { apiUrl, appId, privateKey, webhookSecret } = github;
  const app = new GitHubApp({ apiUrl, appId, privateKey, webhookSecret });
  const octokit = createClient({ apiUrl, token: (fresh) => app.token(repository.installationId, fresh) });
  return () => octokit.request(`GET /repos/${repository.fullName}`);
}

test('a token that GitHub does not know yet is tried again, and not replaced', async () => {
  const before = github.tokens.length;
  github.fail({ operation: 'repos/get', status: 401, times: 2 });

  await expect(actAsApp()()).resolves.toMatchObject({ status: 200 });
  expect(github.tokens).toHaveLength(before + 1);
});

test('an older token that is refused is replaced', async () => {
  const read = actAsApp();
  await read();
  const before = github.tokens.length;
  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 20_000);
  github.fail({ operation: 'repos/get', status: 401 });

  await expect(read()).resolves.toMatchObject({ status: 200 });
  expect(github.tokens).toHaveLength(before + 1);
});

test("a person's wrong token is not waited for", async () => {
  github.requests.length = 0;
  const octokit = createClient({ apiUrl: github.apiUrl, token: async () => 'wrong' });

  await expect(octokit.request(`GET /repos/${repository.fullName}`)).rejects.toMatchObject({ status: 401 });
  expect(github.requests).toHaveLength(2);
});

test('the example workflow has what the App has, but for checks and merge queues', () => {
  const read = (path: string): Record<string, Record<string, string>> =>
    parse(
      readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8').replaceAll(
        'pull_requests',
        'pull-requests',
      ),
    ) as Record<string, Record<string, string>>;
  // A workflow's token always has `metadata`.
  const { checks: _, merge_queues: __, metadata: ___, ...needed } = read('app.yml').default_permissions ?? {};

  expect(read('examples/github-workflow.yml').permissions).toEqual(needed);
});

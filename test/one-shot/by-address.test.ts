import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Variables } from '../../src/config/variables.js';
import type { Report } from '../../src/domain/report.js';
import { parseAddress } from '../../src/hosts/address.js';
import { modelSettings } from '../api/shop.js';
import { GitHubStandIn, type StandInPull } from '../stand-ins/github/index.js';
import { ModelStandIn } from '../stand-ins/model/index.js';
import { review, reviewPull } from './by-address.js';
import { LEDGER, ledger, spotsBugs } from './ledger.js';

describe('an address', () => {
  const GITHUB = ['https://api.github.com', 'https://github.com', 'acme/shop.js', 12];
  const read = (address: string, env = {}): unknown[] => {
    const { server, repository, number } = parseAddress(address, new Variables(env));
    return [server.apiUrl, server.webUrl, repository, number];
  };

  test.each([
    'https://github.com/acme/shop.js/pull/12',
    ' https://GitHub.com/acme/shop.js/pull/12/files?w=1#diff-0\r\n',
    'http://www.github.com/acme/shop.js/pull/12.diff',
    'github.com/acme/shop.js/pull/12/',
  ])('is read as it is pasted: %j', (address) => expect(read(address)).toEqual(GITHUB));

  test.each<[string, object, unknown[]]>([
    [
      'https://git.example/a/b/pull/1',
      { GITHUB_API_URL: 'https://git.example/api/v3/' },
      ['https://git.example/api/v3', 'https://git.example', 'a/b', 1],
    ],
    [
      'https://acme.ghe.com/a/b/pull/1',
      { GITHUB_API_URL: 'https://api.acme.ghe.com' },
      ['https://api.acme.ghe.com', 'https://acme.ghe.com', 'a/b', 1],
    ],
    [
      'https://gitlab.com/a/b/c/-/merge_requests/3/diffs',
      {},
      ['https://gitlab.com/api/v4', 'https://gitlab.com', 'a/b/c', 3],
    ],
    [
      'https://git.example/lab/a/b/merge_requests/3',
      { CI_API_V4_URL: 'https://git.example/lab/api/v4' },
      ['https://git.example/lab/api/v4', 'https://git.example/lab', 'a/b', 3],
    ],
  ])('leads to the configured site: %s', (address, env, expected) =>
    expect(read(address, env)).toEqual(expected),
  );

  test.each<[string, object, string]>([
    ['https://github.com.example/a/b/pull/1', {}, 'set GITHUB_API_URL=https://github.com.example/api/v3.'],
    ['https://github.com@git.example/a/b/pull/1', {}, 'If you trust git.example with your GITHUB_TOKEN'],
    [
      'https://github.com/a/b/pull/1',
      { GITHUB_API_URL: 'https://git.example/api/v3' },
      'set GITHUB_API_URL=https://api.github.com.',
    ],
    ['https://gitlab.com:8443/a/b/-/merge_requests/1', {}, 'set GITLAB_URL=https://gitlab.com:8443.'],
    ['https://github.com/a/b/issues/1', {}, 'not the address of a pull request'],
    ['https://github.com/a/b/pull/1x', {}, 'not the address of a pull request'],
    ['ssh://github.com/a/b/pull/1', {}, 'not the address of a pull request'],
    ['main', {}, 'review a local branch with --head'],
    ['', {}, 'not the address of a pull request'],
  ])('is refused, with the fix: %j', (address, env, message) =>
    expect(() => read(address, env)).toThrow(message),
  );
});

describe('on GitHub', () => {
  let github: GitHubStandIn;
  let model: ModelStandIn;
  let pull: StandInPull;
  beforeAll(async () => {
    [github, model] = await Promise.all([GitHubStandIn.start(), ModelStandIn.start(spotsBugs)]);
    const repository = await github.createRepository({ name: 'books', files: LEDGER });
    const files = { 'ledger.lua': ledger({ 5: 'BUG1()' }), '.github/diffjury.yaml': 'ignore: ["**"]\n' };
    pull = await repository.openPull({ files, draft: true, fork: 'deleted' });
    await repository.commitToDefault({ '.github/diffjury.yml': 'fail_on: major\n', 'later.lua': 'BUG2()\n' });
  });
  afterAll(() => Promise.all([github.stop(), model.stop()]));

  test("it prints what a review in a clone prints, under the default branch's settings, and posts nothing", async () => {
    const settings = modelSettings(model.url);
    const hosted = await reviewPull(github, pull, ['--format', 'json'], settings);
    const local = await review(
      ['--repo', pull.repository.work.dir, '--head', pull.head, '--format', 'json'],
      settings,
    );
    const [ours, theirs] = [hosted, local].map(({ stdout }) => ({
      ...(JSON.parse(stdout) as Report),
      usage: 0,
    }));
    expect(ours).toEqual(theirs);
    expect(ours?.findings).toMatchObject([{ quote: 'BUG1()' }]);
    expect(hosted).toMatchObject({ exitCode: 1, stderr: 'The gate failed: 1 finding is major or worse.\n' });
    expect(pull.issueComments).toEqual([]);
  });

  test('--post publishes once, under a former name of the repository too', async () => {
    const address = `${pull.repository.htmlUrl}/pull/${pull.number}`;
    pull.repository.rename('accounts');
    const variables = {
      ...modelSettings(model.url),
      ...github.env(),
      GITHUB_TOKEN: github.createToken(pull.repository),
    };
    for (let run = 0; run < 2; run++) {
      const result = await review([address, '--post', '--fail-on', 'never'], variables);
      expect(result).toMatchObject({ exitCode: 0, stderr: 'Posted on acme/books#1.\n' });
    }
    expect([pull.issueComments.length, pull.reviews.length, pull.reviewComments.length]).toEqual([1, 1, 1]);
    expect(github.violations).toEqual([]);
  });

  test("a host that is not the token's own gets no request", async () => {
    const before = github.requests.length;
    const elsewhere = { GITHUB_API_URL: `${model.url}/api/v3` };
    expect((await reviewPull(github, pull, [], elsewhere)).stderr).toContain('This address is not on');
    expect(github.requests).toHaveLength(before);
  });

  test.each<[string[], Record<string, string>, string]>([
    [['--post'], { GITHUB_TOKEN: '' }, 'Set GITHUB_TOKEN to one with the permission "pull-requests: write"'],
    [[], { GITHUB_TOKEN: '' }, 'does not exist, or is private. Check the address, or set GITHUB_TOKEN'],
    [['--staged'], {}, 'Leave out --repo, --base and --staged'],
    [['--head', 'main'], {}, "--head takes a commit's full SHA"],
  ])('%j with %j gets one line and exit code 2', async (args, variables, message) => {
    const { exitCode, stderr } = await reviewPull(github, pull, args, variables);
    expect([exitCode, ...stderr.split('\n')]).toEqual([2, expect.stringContaining(message), '']);
  });

  test('an unknown number, a token that may not read, and --post with no address are named', async () => {
    const unknown = Object.assign(Object.create(pull) as StandInPull, { number: 99 });
    expect((await reviewPull(github, unknown)).stderr).toMatch(/no pull request \S+#99\. Check the address/);
    github.fail({ operation: 'pulls/get', status: 403 });
    expect((await reviewPull(github, pull)).stderr).toContain('Give it the permissions "contents: read"');
    expect(await review(['--post'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('needs the address'),
    });
  });
});

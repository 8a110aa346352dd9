import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { runCli } from '../../src/cli/program.js';
import { Variables as Reader } from '../../src/config/variables.js';
import { parseRepositoryAddress } from '../../src/hosts/address.js';
import { modelInputs, runActionOn } from '../one-shot/action-runner.js';
import { type Finished, runHere, type Variables } from '../one-shot/shell.js';
import { GitHubStandIn, type StandInRepository } from '../stand-ins/github/index.js';
import { GitLabStandIn } from '../stand-ins/gitlab/index.js';
import { ModelStandIn } from '../stand-ins/model/index.js';
import { TestRepository } from '../stand-ins/repository.js';
import { fault, findsPlanted, source } from '../support/planted.js';

const OWN = 'extends: owner\ntrigger: request\nignore: ["**"]\noverview: false\n';
const OWNERS = 'language: Polish\n';
const FAULTY = { 'a.lua': source(fault({ name: 'total', severity: 'critical' })) };

let github: GitHubStandIn;
let gitlab: GitLabStandIn;
let model: ModelStandIn;
let hosted: StandInRepository;
let local: TestRepository;
let folder: string;
let env: Variables;

beforeAll(async () => {
  [github, gitlab, model, local, folder] = await Promise.all([
    GitHubStandIn.start(),
    GitLabStandIn.start('/gitlab'),
    ModelStandIn.start(findsPlanted),
    TestRepository.create({ '.diffjury.yml': OWN }),
    mkdtemp(join(tmpdir(), 'diffjury-policy-')),
  ]);
  hosted = await github.createRepository({ name: 'shop', files: { '.diffjury.yml': OWN } });
  const owners = await github.createRepository({
    name: '.github',
    files: { '.github/diffjury.yml': OWNERS },
  });
  await writeFile(
    join(folder, 'operator.yml'),
    'policy: { fail_on: major, who_may_clear_critical: maintain }',
  );
  await writeFile(join(folder, 'owner.yml'), OWNERS);
  env = {
    DIFFJURY_CONFIG: join(folder, 'operator.yml'),
    GITHUB_API_URL: github.apiUrl,
    GITHUB_TOKEN: github.createToken(hosted, { alsoSees: [owners] }),
  };
});
afterAll(() =>
  Promise.all([github.stop(), gitlab.stop(), model.stop(), local.remove(), rm(folder, { recursive: true })]),
);

const run = (args: string[], more: Variables = {}): Promise<Finished> =>
  runHere((context) => runCli(args, context), { ...env, ...more });
const withOwnersCopy = (): Variables => ({ DIFFJURY_OWNER_CONFIG: join(folder, 'owner.yml') });

test("the Action's inputs cannot open the gate, and a 👎 does only by role", async () => {
  const pull = await hosted.openPull({ files: FAULTY });
  const step = {
    inProcess: true,
    env,
    inputs: { ...modelInputs(model.url), 'github-token': env.GITHUB_TOKEN ?? '', 'fail-on': 'never' },
  };
  const gates = [];
  for (const role of [undefined, 'write', 'maintain'] as const) {
    if (role) {
      hosted.setPermission(`a-${role}`, role);
      pull.react(pull.reviewComments[0]?.id ?? 0, `a-${role}`, '-1');
    }
    gates.push((await runActionOn(github, pull, step)).outputs.gate);
  }

  expect([gates, github.violations]).toEqual([['failed', 'failed', 'passed'], []]);
});

test('nor can the flags of a local review', async () => {
  await local.git('switch', '--quiet', '--create', 'feature');
  await local.commit(FAULTY);
  const models = { OPENAI_BASE_URL: model.url, DIFFJURY_MODEL: 'scripted', ...withOwnersCopy() };

  expect(await run(['review', '--repo', local.dir, '--fail-on', 'never'], models)).toMatchObject({
    exitCode: 1,
    stderr: 'The gate failed: 1 finding is major or worse.\n',
  });
});

describe('diffjury config', () => {
  test('says where each value of a repository at an address came from', async () => {
    const { exitCode, stdout } = await run(['config', `${hosted.htmlUrl}.git`, '--format', 'json']);

    expect([exitCode, JSON.parse(stdout)]).toMatchObject([
      0,
      {
        settings: {
          overview: { value: false, from: ['acme/shop/.diffjury.yml'] },
          language: { value: 'Polish', from: ['acme/.github/.github/diffjury.yml'] },
          trigger: { value: 'auto', from: ['policy'] },
          who_may_clear_critical: { value: 'maintain', from: ['policy'] },
          fail_on_risk: { value: null, from: ['default'] },
        },
        below_policy: { overrides: [{ paths: ['**'], min_severity: 'major' }] },
        notices: [expect.stringContaining('regardless of `ignore`, `trigger`')],
      },
    ]);
  });

  test("shows the operator's shadow mode", async () => {
    const operator = join(folder, 'shadow.yml');
    await writeFile(operator, 'shadow: true\npolicy: { fail_on: major }');
    const { stdout } = await run(['config', '--repo', local.dir], { DIFFJURY_CONFIG: operator });

    expect(stdout).toMatch(/^base_branches +default +not set$.*^shadow +operator +true$/ms);
  });

  test("takes the file of the nearest GitLab group that has one, and GitLab's roles", async () => {
    const project = await gitlab.createProject('acme/team/shop', { '.diffjury.yml': 'extends: owner' });
    await gitlab.createProject('acme/gitlab-profile', { '.diffjury.yml': 'language: Czech' });
    await gitlab.createProject('acme/team/gitlab-profile', { '.diffjury.yml': OWNERS });
    const address = `${gitlab.env().GITLAB_URL}/acme/team/shop/-/tree/main`;
    expect((await run(['config', address], gitlab.env())).stdout).toMatch(
      /^language +acme\/team\/gitlab-profile\/\.diffjury\.yml +Polish$/m,
    );

    project.members.set('maintainer', 'maintainer').set('author', 'developer');
    const { server, repository } = parseRepositoryAddress(address, new Reader(gitlab.env()));
    const found = await server.findRepository(server, repository);
    expect([await found.getRole('maintainer'), await found.getRole('author')]).toEqual(['maintain', 'write']);
  });

  test("reads a local repository, with a copy of the owner's file or else the way to give one", async () => {
    const args = ['config', '--repo', local.dir];
    const { stdout } = await run(args, withOwnersCopy());
    expect(stdout).toMatch(/^fail_on +policy +major$/m);
    expect(stdout).toMatch(/^language +\S+owner\.yml +Polish$/m);
    expect(stdout).not.toContain('working tree');

    await writeFile(join(local.dir, '.diffjury.yml'), 'overview: true\n');
    expect((await run(args)).stdout).toMatch(
      /^overview +\.diffjury\.yml +false$.*DIFFJURY_OWNER_CONFIG.*working tree/ms,
    );
  });

  test.each([
    [(): string[] => [hosted.htmlUrl, '--base', 'main'], 'Leave out --repo and --base'],
    [(): string[] => [`${hosted.htmlUrl}-gone`], 'no repository acme/shop-gone.'],
    [(): string[] => [new URL('/acme', hosted.htmlUrl).href], 'not the address of a repository'],
    [(): string[] => ['https://git.example.com/acme/shop'], 'or pass --dotenv FILE'],
    [(): string[] => ['--repo', folder], 'is not a git repository'],
  ])('names what is wrong: %#', async (args, cause) => {
    expect(await run(['config', ...args()])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(cause),
    });
  });

  test.each([
    'https://github.com/acme/shop/',
    'github.com/acme/shop.git',
    'git@github.com:acme/shop.git',
    'ssh://git@github.com/acme/shop',
    'https://github.com/acme/shop/pull/12/files',
    'https://gitlab.com/acme/shop/-/merge_requests/3',
  ])('reads the address %s', (address) => {
    expect(parseRepositoryAddress(address, new Reader({})).repository).toBe('acme/shop');
  });
});

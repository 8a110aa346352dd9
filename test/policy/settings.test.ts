import { describe, expect, test } from '@jest/globals';
import { operatorConfigSchema } from '../../src/config/operator.js';
import { NO_POLICY, type Policy } from '../../src/config/policy.js';
import type { ResolvedConfig } from '../../src/config/resolve-config.js';
import { parseYaml } from '../../src/config/yaml-file.js';
import { recordFailure } from '../../src/pull/record-review.js';
import { blankRecord, followPull } from '../../src/pull/runs.js';
import { ensureRules, fetchSettings } from '../../src/pull/settings.js';
import { openPull, TestRepo } from '../pull/rig.js';
import { MemoryHost } from '../stand-ins/memory-host.js';

const [OWN, OWNERS] = ['.diffjury.yml', '.github/diffjury.yml'];

function resolve(own: string, owners?: string): Promise<ResolvedConfig> {
  const host = new MemoryHost({ files: { [OWN]: own } });
  if (owners !== undefined) host.ownersFiles = { [OWNERS]: owners };
  return fetchSettings({ repository: host.openRepository(), policy: NO_POLICY });
}

test('a pattern that was saved as Latin-1, and so would match nothing, sends no model anything', async () => {
  const { config, notices } = await resolve(Buffer.from('never_send: [clés/]', 'latin1').toString());

  expect([config.isIgnoreUnknown, notices]).toEqual([
    true,
    [expect.stringContaining('Save the file as UTF-8')],
  ]);
});

describe('extends: owner', () => {
  test('lays the file over the owner’s, key by key', async () => {
    const { config, origins, notices } = await resolve(
      'Extends: Owner\nmin-severity: info\nignore: [b]\nnever_send: [y]\nlanguage:\nreviewers: { A11y: false }',
      'fail_on: major\nmin_severity: minor\nignore: [a]\nnever_send: [x]\nlanguage: Polish\nreviewers: { style: false }\ncustom_reviewers: [{ name: a11y, prompt: Labels. }]',
    );

    expect(config).toMatchObject({
      fail_on: 'major',
      min_severity: 'info',
      ignore: ['b'],
      never_send: ['x', 'y'],
      language: 'Polish',
      reviewers: { style: false, a11y: false },
    });
    expect(origins).toMatchObject({ fail_on: [OWNERS], min_severity: [OWN], never_send: [OWNERS, OWN] });
    expect([origins.trigger, notices]).toEqual([undefined, []]);
  });

  test.each([
    ['extends: owner\nignore: [*.md]', true],
    ['extends: ownr', true],
    ['ignore: [*.md]', false],
  ])('with a fault, %j, keeps the owner’s shadow mode: %j', async (own, shadow) => {
    expect((await resolve(own, 'shadow: true')).config).toMatchObject({ shadow, isGateUnknown: true });
  });

  test('is needed for the owner’s file to count', async () => {
    expect((await resolve('language: Polish', 'fail_on: major')).config.fail_on).toBe('never');
  });

  test('leaves a key that is at fault to the owner', async () => {
    const { config, notices } = await resolve('extends: owner\ntrigger: often', 'trigger: label');

    expect([config.trigger, notices]).toEqual(['label', [expect.stringContaining('line 2: trigger')]]);
  });

  test.each([
    ['extends: owner', undefined, [true, true], 'was not found'],
    ['extends: owner', '{{{', [true, true], `${OWNERS} is invalid`],
    ['extends: owner', 'fail_on: mayor', [true, undefined], `${OWNERS} is invalid in part`],
    ['extends: owner', 'never_sent: [a]', [undefined, true], 'never_sent'],
    ['extends: org', '', [true, true], 'expected one of owner'],
    ['extend: owner', '', [true, true], 'unknown key "extend"'],
    ['extends: owner\nignore_authors: { a: b }', '', [undefined, undefined], 'ignore_authors'],
  ])('%j over %j shuts the gate and the models as in %j', async (own, owners, flags, cause) => {
    const { config, notices } = await resolve(own, owners);

    expect([config.isGateUnknown, config.isIgnoreUnknown]).toEqual(flags);
    expect(notices.join()).toContain(cause);
  });
});

test.each([
  ['base_branches: [main, "release/*"]', { baseBranch: 'release/1.2' }, true],
  ['base_branches: [main, "release/*"]', { baseBranch: 'team/main' }, false],
  ['base_branches: refs/heads/main', {}, true],
  ['base_branches: ["release/**", "!release/old/**"]', { baseBranch: 'release/old/1' }, false],
  ['base_branches: ["!gh-pages"]', {}, true],
  ['base_branches: []', {}, true],
  ['ignore_authors: ["@Release-Bot"]', { author: 'release-bot[bot]' }, false],
  ['ignore_authors: ["release-bot[bot]"]', { author: 'release-bot[bot]' }, false],
  ['ignore_authors: [release]', { author: 'release-bot' }, true],
])('%s reviews %j: %s', async (config, facts, isReviewed) => {
  const pull = await openPull({ config }, facts);
  expect(pull.check?.summary.includes(config.split(':')[0] ?? '')).toBe(!isReviewed);
  expect(pull.reviews).toHaveLength(Number(isReviewed));

  await pull.say('maintainer', '/diffjury review');
  expect(pull.reviews).toHaveLength(Number(isReviewed) + 1);
});

test.each(['shadow: true', 'shadow: true\n{{{', 'shadow: ture'])(
  '%j is silent, except under the policy',
  async (text) => {
    const repository = new MemoryHost({ files: { [OWN]: text } }).openRepository();
    const isSilent = async (policy: Policy): Promise<boolean> =>
      (await fetchSettings({ repository, policy })).config.shadow;

    expect([await isSilent(NO_POLICY), await isSilent({ ...NO_POLICY, fail_on: 'critical' })]).toEqual([
      true,
      false,
    ]);
  },
);

test('a run that failed before it had the code is held to the policy', async () => {
  const pull = new TestRepo({ policy: { fail_on: 'major' } }).open();
  const { store } = pull.context;
  await store.change((record) => followPull(record, pull.hosted.facts, Date.now()), blankRecord());
  await ensureRules(pull.context);
  await store.change((record) => void recordFailure(record, 'git could not fetch'));
  await pull.publish();

  expect(pull.conclusion).toBe('failure');
});

test.each([
  ['who_may_clear_critical: maintainers', 'expected write, maintain, admin or a list'],
  ['who_may_clear_critical: []', 'who_may_clear_critical'],
  ['who_may_clear_critical: [acme/security]', 'A team cannot be named'],
  ['never_send: ["*.pem", "!public.pem"]', 'no exception'],
  ['failon: major', 'unknown key "failon"'],
])('the policy %s is refused', (text, cause) => {
  expect(parseYaml(`policy: { ${text} }`, operatorConfigSchema).problems?.join()).toContain(cause);
});

test('a policy is read as people type it', () => {
  const { policy } = operatorConfigSchema.parse({
    policy: { 'Fail-On': 'Major', who_may_clear_critical: ['@ada'] },
  });

  expect(policy).toEqual({ ...NO_POLICY, fail_on: 'major', who_may_clear_critical: ['ada'] });
});

import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { loadConfig } from '../../src/config/load-config.js';
import { NO_POLICY } from '../../src/config/policy.js';
import { openLocalChange } from '../../src/git/local.js';
import { decodeContents } from '../../src/hosts/contents.js';
import { fetchSettings } from '../../src/pull/settings.js';
import { MemoryHost } from '../stand-ins/memory-host.js';
import { isolatedGitEnv, TestRepository } from '../stand-ins/repository.js';

const LINK = '.github/diffjury.yml';
const FILES = { 'ci/review bot.yml': 'shadow: true\nfail_on: major\n', '.github/CODEOWNERS': '' };
const FOLLOWED = { shadow: true, fail_on: 'major' };
const BROKEN = { isGateUnknown: true, isIgnoreUnknown: true };

test.each([
  ['../ci/review bot.yml', FOLLOWED],
  ['gone.yml', BROKEN],
  ['diffjury.yml', BROKEN],
  ['../../ci/review bot.yml', BROKEN],
  ['/ci/review bot.yml', BROKEN],
])('a settings file that is a link to %s reads the same by git and from a host', async (target, settings) => {
  const repository = await TestRepository.create(FILES);
  await symlink(target, join(repository.dir, LINK));
  await repository.commit({});
  const change = await openLocalChange({ repo: repository.dir, base: 'main' }, isolatedGitEnv());
  const byGit = await loadConfig(change.comparison.policy, {
    policy: NO_POLICY,
    readOwnersFile: () => Promise.resolve(undefined),
    ownersFileFix: '',
  }).finally(() => change.close().then(() => repository.remove()));

  const text = decodeContents({ type: 'symlink', content: null, target }) ?? '';
  const host = new MemoryHost({ files: { ...FILES, [LINK]: text } });
  const byHost = await fetchSettings({ repository: host.openRepository(), policy: NO_POLICY });

  expect(byGit.config).toMatchObject(settings);
  expect(byHost.config).toEqual(byGit.config);
});

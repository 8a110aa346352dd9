import { randomBytes } from 'node:crypto';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { type Borrowed, GitCache } from '../../src/service/git-cache.js';
import { GitHubStandIn } from '../stand-ins/github/index.js';
import { isolatedGitEnv } from '../stand-ins/repository.js';
import { eventually } from '../support/eventually.js';

let github: GitHubStandIn;
let dataDir: string;
beforeAll(async () => {
  [github, dataDir] = await Promise.all([GitHubStandIn.start(), mkdtemp(join(tmpdir(), 'diffjury-cache-'))]);
});
afterAll(() => Promise.all([github.stop(), rm(dataDir, { recursive: true })]));

/** Each repository takes a little over 0.7 MB. */
async function borrow(cache: GitCache, name: string): Promise<Borrowed> {
  const repository = await github.createRepository({ name, files: { 'noise.bin': randomBytes(700_000) } });
  const credentials = { username: 'x-access-token', password: github.createToken(repository) };
  const sha = await repository.tip();
  const remote = { key: name, url: repository.cloneUrl, credentials: () => Promise.resolve(credentials) };
  return cache.borrow(remote, { base: sha, head: sha, policy: sha });
}

test('past its cap, the cache loses the longest unused repository that no review is reading', async () => {
  const cache = await GitCache.claim(dataDir, isolatedGitEnv());
  const kept = (): Promise<string[]> => readdir(join(dataDir, 'git/0/repositories'));
  await borrow(cache, 'in-use');
  for (const name of ['older', 'newer', 'removed']) (await borrow(cache, name)).giveBack();

  await cache.trim((key) => Promise.resolve(key !== 'removed'), 100);
  expect(await kept()).toEqual(['in-use', 'newer', 'older']);
  await cache.trim(() => Promise.resolve(true), 2);
  expect(await kept()).toEqual(['in-use', 'newer']);
  await cache.close();
});

test('two workers on one data folder each get a slot, and a slot is taken again once it is free', async () => {
  const claim = (): Promise<GitCache> => GitCache.claim(dataDir, isolatedGitEnv());
  const [first, second] = [await claim(), await claim()];
  await first.close();
  const third = await claim();

  expect(await readdir(join(dataDir, 'git'))).toEqual(['0', '1']);
  await Promise.all([second.close(), third.close()]);
});

test('fetches that hang do not hold up those of other repositories', async () => {
  const cache = await GitCache.claim(dataDir, isolatedGitEnv());
  const sha = 'a'.repeat(40);
  const waiting: ((error: Error) => void)[] = [];
  const credentials = (): Promise<never> => new Promise((_, reject) => waiting.push(reject));
  const hung = ['hung-1', 'hung-2'].map((key) =>
    cache.borrow({ key, url: github.webUrl, credentials }, { base: sha, head: sha, policy: sha }),
  );
  await eventually('both have begun', () => waiting.length === 2);

  (await borrow(cache, 'prompt')).giveBack();

  for (const reject of waiting) reject(new Error('no token'));
  await Promise.all(hung.map((fetch) => expect(fetch).rejects.toThrow('no token')));
  await cache.close();
});

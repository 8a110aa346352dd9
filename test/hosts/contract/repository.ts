import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { RepositoryCache } from '../../../src/git/cache.js';
import { isolatedGitEnv } from '../../stand-ins/repository.js';
import { CHANGE, PATH, SETTINGS, type Stage } from './scene.js';

export function testRepository(stage: Stage): void {
  test('a pull request is read as it is now', async () => {
    const { pull, repository, hosted } = await stage.openPull({ labels: ['bug'] });
    expect(await repository.getPull(pull.number)).toMatchObject({
      number: pull.number,
      isOpen: true,
      isDraft: false,
      isFork: false,
      title: CHANGE.title,
      description: CHANGE.description,
      author: 'author',
      labels: ['bug'],
      head: pull.head,
      baseBranch: 'main',
      repository: { id: hosted.id, fullName: hosted.fullName, defaultBranch: 'main' },
    });

    const head = await pull.push({ 'later.txt': 'later\n' });
    await pull.close();
    expect(await repository.getPull(pull.number)).toMatchObject({ head, isOpen: false });
  });

  test('a draft from a fork is known as both', async () => {
    const { pull, repository } = await stage.openPull({ isDraft: true, isFork: true });

    expect(await repository.getPull(pull.number)).toMatchObject({
      isDraft: true,
      isFork: true,
      author: 'visitor',
    });
  });

  test('a pull request that does not exist rejects with the status 404', async () => {
    const { repository } = await stage.openPull();

    await expect(repository.getPull(999)).rejects.toMatchObject({ status: 404 });
  });

  test('the merge base stays where it is when the base branch moves on', async () => {
    const { pull, repository, hosted } = await stage.openPull();
    const start = await repository.getBranchHead('main');
    const tip = await hosted.commit({ 'later.txt': 'later\n' });

    expect(await repository.getBranchHead('main')).toBe(tip);
    expect(await repository.findMergeBase(await repository.getPull(pull.number))).toBe(start);
  });

  test('files are read from the default branch alone', async () => {
    const { repository } = await stage.openPull();

    expect((await repository.readFile(SETTINGS.path))?.text).toBe(SETTINGS.text);
    expect((await repository.readFile(PATH))?.text).toContain('row 10\n');
    expect(await repository.readFile('new.txt')).toBeUndefined();
  });

  stage.testWith('readOwnersFile', "the owner's file is read once there is one", async () => {
    const { repository, hosted } = await stage.openPull();
    expect(await repository.readOwnersFile?.()).toBeUndefined();

    await hosted.writeOwnersFile?.(SETTINGS.path, 'fail_on: major\n');
    expect((await repository.readOwnersFile?.())?.text).toBe('fail_on: major\n');
  });

  test('an issue is read by its number', async () => {
    const { repository, hosted } = await stage.openPull();
    const number = await hosted.createIssue('Rows are lost', 'Two of them.');

    expect(await repository.getIssue(number)).toEqual({ title: 'Rows are lost', body: 'Two of them.' });
    expect(await repository.getIssue(999)).toBeUndefined();
  });

  test('only those who may push have write access', async () => {
    const { repository } = await stage.openPull();
    const logins = ['maintainer', 'author', 'visitor', 'no-such-account'];

    expect(await Promise.all(logins.map((login) => repository.hasWriteAccess(login)))).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });

  if (stage.subject.hasGit)
    test.each([false, true])('git fetches the change from the remote (from a fork: %s)', async (isFork) => {
      const { pull, repository } = await stage.openPull({ isFork });
      const base = await repository.getBranchHead('main');
      const folder = await mkdtemp(join(tmpdir(), 'diffjury-contract-'));
      try {
        const cache = new RepositoryCache(folder, isolatedGitEnv());
        const comparison = await cache.open(
          { ...repository.remote, key: 'it' },
          { base, head: pull.head, policy: base },
        );
        expect((await comparison.changedPaths()).map(({ path }) => path).sort()).toEqual(['new.txt', PATH]);
      } finally {
        await rm(folder, { recursive: true, force: true });
      }
    });
}

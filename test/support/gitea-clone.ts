import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { eventually } from './eventually.js';
import type { GiteaUser } from './gitea-server.js';

/** The user's own settings could sign commits, or run hooks. */
const GIT_ENV = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'author',
  GIT_AUTHOR_EMAIL: 'author@example.com',
  GIT_COMMITTER_NAME: 'author',
  GIT_COMMITTER_EMAIL: 'author@example.com',
};

/** A working copy from which branches are pushed to a Gitea. */
export class GiteaClone {
  private constructor(readonly folder: string) {}

  static async create(parent: string): Promise<GiteaClone> {
    const clone = new GiteaClone(await mkdtemp(join(parent, 'clone-')));
    await clone.git('init', '--quiet', '--initial-branch=main');
    return clone;
  }

  async git(...args: string[]): Promise<string> {
    return (await execa('git', args, { cwd: this.folder, env: GIT_ENV })).stdout;
  }

  /** Gives the new commit. */
  async commit(message: string, files: Record<string, string>): Promise<string> {
    for (const [path, text] of Object.entries(files)) {
      await mkdir(dirname(join(this.folder, path)), { recursive: true });
      await writeFile(join(this.folder, path), text);
    }
    await this.git('add', '--all');
    await this.git('commit', '--quiet', '--message', message);
    return this.git('rev-parse', 'HEAD');
  }

  /** Pushes the present branch, by force if need be, and waits until Gitea has taken note of it. */
  async push(user: GiteaUser, fullName: string): Promise<void> {
    const branch = await this.git('branch', '--show-current');
    await this.git('push', '--quiet', '--force', user.gitUrl(fullName), branch);
    await eventually(`Gitea has the branch ${branch}`, async () => {
      const branches = await user.list<{ name: string }>(`/repos/${fullName}/branches`);
      return branches.some(({ name }) => name === branch);
    });
  }
}

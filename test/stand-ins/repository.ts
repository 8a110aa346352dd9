import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { devNull, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { runGit } from './run-git.js';

/** Contents by path; null deletes the file. */
export type Files = Record<string, string | Uint8Array | null>;

/** An environment in which git sees none of the user's settings, ignore rules or attributes. */
export function isolatedGitEnv(): Record<string, string | undefined> {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'))),
    XDG_CONFIG_HOME: devNull,
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_TERMINAL_PROMPT: '0',
    GIT_AUTHOR_NAME: 'Test Author',
    GIT_AUTHOR_EMAIL: 'author@example.com',
    GIT_COMMITTER_NAME: 'Test Author',
    GIT_COMMITTER_EMAIL: 'author@example.com',
    GIT_CONFIG_COUNT: '2',
    GIT_CONFIG_KEY_0: 'gc.auto',
    GIT_CONFIG_VALUE_0: '0',
    GIT_CONFIG_KEY_1: 'maintenance.auto',
    GIT_CONFIG_VALUE_1: 'false',
    LC_ALL: 'C',
  };
}

/** A real git repository in a temporary folder, on the branch `main`. */
export class TestRepository {
  private seconds = 0;

  private constructor(readonly dir: string) {}

  static async create(files?: Files): Promise<TestRepository> {
    const repository = new TestRepository(await realpath(await mkdtemp(join(tmpdir(), 'diffjury-repo-'))));
    // All that git needs of a new repository. The tests make a thousand, and `git init` is a process for each.
    await mkdir(join(repository.dir, '.git/objects'), { recursive: true });
    await mkdir(join(repository.dir, '.git/refs/heads'), { recursive: true });
    await writeFile(join(repository.dir, '.git/HEAD'), 'ref: refs/heads/main\n');
    if (files) await repository.commit(files, 'Start');
    return repository;
  }

  /** Runs git here and gives its output without the final newline. */
  async git(...args: string[]): Promise<string> {
    const date = `@${Math.max(this.seconds, Math.floor(Date.now() / 1000))} +0000`;
    const env = { ...isolatedGitEnv(), GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    return (await runGit(args, { cwd: this.dir, env })).toString().replace(/\r?\n$/, '');
  }

  /** Changes the working tree and stages nothing. */
  async write(files: Files): Promise<void> {
    for (const [path, content] of Object.entries(files)) {
      const target = join(this.dir, path);
      if (content === null) {
        await rm(target, { recursive: true, force: true });
      } else {
        await mkdir(dirname(target), { recursive: true });
        await writeFile(target, content);
      }
    }
  }

  /** Writes `files`, commits the whole working tree (ignored files too) and gives the new SHA. */
  async commit(files: Files, message = 'Change files'): Promise<string> {
    // Equal commits made within one second would share a SHA.
    this.seconds = Math.max(this.seconds + 1, Math.floor(Date.now() / 1000));
    await this.write(files);
    await this.git('add', '--all', '--force');
    await this.git('commit', '--quiet', '--allow-empty', '--message', message);
    return this.readRef('HEAD');
  }

  /** Checks out `branch`. A missing one is created at `from`, or else at the current commit. */
  async switch(branch: string, from?: string): Promise<void> {
    const exists = existsSync(join(this.dir, '.git/refs/heads', branch));
    await this.git(
      'switch',
      '--quiet',
      ...(exists ? [branch] : ['--create', branch, ...(from ? [from] : [])]),
    );
  }

  /** A ref that has just moved is a file of its own, and reading it spares a start of git. */
  private async readRef(name: string): Promise<string> {
    const text = (await readFile(join(this.dir, '.git', name), 'utf8')).trim();
    return text.startsWith('ref: ') ? this.readRef(text.slice('ref: '.length)) : text;
  }

  async remove(): Promise<void> {
    await rm(this.dir, { recursive: true, force: true, maxRetries: 3 });
  }
}

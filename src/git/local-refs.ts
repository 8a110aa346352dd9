import { statSync } from 'node:fs';
import { UsageError } from '../domain/errors.js';
import { type Environment, Git, GitError } from './git.js';

const DEFAULT_BRANCHES = [
  'origin/HEAD',
  'origin/main',
  'origin/master',
  'main',
  'master',
  'trunk',
  'develop',
];

/** Where git keeps things, which differs in linked work trees and inside hooks, and how it names objects. */
export interface Layout {
  objects: string;
  shallow: string;
  index: string;
  objectFormat: string;
}

/** Asks the user's own repository about names. It never reads a file's content there, nor writes. */
export class LocalRefs {
  private constructor(
    readonly git: Git,
    readonly layout: Layout,
  ) {}

  static async open(directory: string, env: Environment): Promise<LocalRefs> {
    if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory())
      throw new UsageError(`There is no folder ${directory}.`);
    const git = new Git(directory, { ...env, GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C' });
    const paths = ['objects', 'shallow', 'index'].flatMap((name) => ['--git-path', name]);
    const answer = await git
      .text(['rev-parse', '--path-format=absolute', ...paths, '--show-object-format'])
      .catch((error: unknown) => {
        if (!(error instanceof GitError)) throw error;
        throw new UsageError(
          /not a git repository/i.test(error.message)
            ? `${directory} is not a git repository. Run this inside one, or name one with --repo.`
            : error.message,
        );
      });
    const [objects = '', shallow = '', index = '', objectFormat = ''] = answer.split('\n');
    return new LocalRefs(git, { objects, shallow, index, objectFormat });
  }

  async find(ref: string): Promise<string | undefined> {
    const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`];
    return (await this.git.text(args, { allow: [1, 128] })) || undefined;
  }

  async resolve(ref: string): Promise<string> {
    const commit = await this.find(ref);
    if (commit) return commit;
    throw new UsageError(
      ref === 'HEAD'
        ? 'This repository has no commits yet.'
        : `Unknown ref "${ref}". Check its name, or fetch it first.`,
    );
  }

  async defaultBranch(): Promise<string | undefined> {
    for (const ref of DEFAULT_BRANCHES) if (await this.find(ref)) return ref;
    return undefined;
  }

  async mergeBase(base: string, head: string): Promise<string | undefined> {
    return (await this.git.text(['merge-base', base, head], { allow: [1] })) || undefined;
  }

  async workTree(): Promise<string> {
    const top = await this.git.text(['rev-parse', '--show-toplevel'], { allow: [128] });
    if (!top) throw new UsageError('This repository has no working tree. Name a commit with --head.');
    return top;
  }

  /** The subject and body of each commit in a range, oldest first. */
  async messages(base: string, head: string): Promise<string[]> {
    const args = [
      'rev-list',
      '--no-merges',
      '--max-count=20',
      '--reverse',
      '--no-commit-header',
      '--format=%B%x00',
    ];
    const output = await this.git.text([...args, '--encoding=UTF-8', `${base}..${head}`, '--']);
    return output
      .split('\0')
      .map((message) => message.trim())
      .filter(Boolean);
  }
}

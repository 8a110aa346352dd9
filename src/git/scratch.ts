import { existsSync } from 'node:fs';
import { cp, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { UsageError } from '../domain/errors.js';
import { type Environment, Git } from './git.js';
import type { LocalRefs } from './local-refs.js';

/**
 * A temporary repository that borrows the objects of the user's. It has none of their settings, hooks or
 * filters, and it is where the index and the working tree become trees, so theirs is never written to.
 */
export class ScratchRepository {
  private constructor(
    readonly git: Git,
    private readonly source: LocalRefs,
  ) {}

  static async over(source: LocalRefs, env: Environment): Promise<ScratchRepository> {
    const directory = await mkdtemp(join(tmpdir(), 'diffjury-'));
    const git = Git.isolated(directory, env);
    const { objects, shallow, objectFormat } = source.layout;
    await git.bytes(['init', '--quiet', '--bare', '--template=', `--object-format=${objectFormat}`]);
    await writeFile(join(directory, 'objects/info/alternates'), `${objects}\n`);
    if (existsSync(shallow)) await cp(shallow, join(directory, 'shallow'));
    return new ScratchRepository(git, source);
  }

  async indexTree(): Promise<string> {
    await this.copyIndex();
    if (await this.git.text(['ls-files', '--unmerged'])) {
      throw new UsageError('The index has unresolved conflicts. Resolve them, or leave out --staged.');
    }
    return this.git.text(['write-tree', '--missing-ok']);
  }

  /** Tracked files as they are on disk, and new files that git does not ignore. */
  async workingTree(): Promise<string> {
    const top = await this.source.workTree();
    const [untracked] = await Promise.all([
      this.source.git.fields([
        '-C',
        top,
        '-c',
        'core.fsmonitor=false',
        'ls-files',
        '-z',
        '--others',
        '--exclude-standard',
      ]),
      this.copyIndex(),
    ]);
    const inWorkTree = [
      '-C',
      top,
      `--work-tree=${top}`,
      '-c',
      'core.fileMode=false',
      '-c',
      'core.safecrlf=false',
    ];
    await this.git.bytes([...inWorkTree, 'add', '--update']);
    // A nested repository is listed as a folder, and is not part of this one.
    const files = untracked.filter((path) => !path.endsWith('/')).map((path) => `${path}\0`);
    await this.git.bytes([...inWorkTree, 'update-index', '--add', '--remove', '-z', '--stdin'], {
      input: files.join(''),
    });
    return this.git.text(['write-tree', '--missing-ok']);
  }

  /** The tree of `base` with only `paths` taken from `head`. */
  async treeWith(base: string, head: string, paths: readonly string[]): Promise<string> {
    await this.git.bytes(['read-tree', base]);
    const rows = await this.git.fields(['diff-tree', '-r', '-z', '--no-renames', base, head, '--', ...paths]);
    const entries = rows.map((row, index) => {
      const [, mode, , object] = row.split(' ');
      return index % 2 === 0 ? `${mode} ${object}\t` : `${row}\0`;
    });
    await this.git.bytes(['update-index', '-z', '--index-info'], { input: entries.join('') });
    return this.git.text(['write-tree', '--missing-ok']);
  }

  remove(): Promise<void> {
    return rm(this.git.directory, { recursive: true, force: true, maxRetries: 3 });
  }

  private async copyIndex(): Promise<void> {
    const { index } = this.source.layout;
    if (!existsSync(index)) return;
    // git trusts a file's recorded state only if it is older than the index, so the copy keeps its time.
    await cp(index, join(this.git.directory, 'index'), { preserveTimestamps: true });
    const sharedParts = (await readdir(dirname(index))).filter((name) => name.startsWith('sharedindex.'));
    await Promise.all(
      sharedParts.map((name) => cp(join(dirname(index), name), join(this.git.directory, name))),
    );
  }
}

import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isTestPath } from '../../src/analysis/paths.js';
import { detectLanguage } from '../../src/analysis/syntax/languages.js';
import { Git } from '../../src/git/git.js';

/** Two trees. */
export interface Range {
  base: string;
  head: string;
}

const MOST_FILES = 20;

/** The repository under test. It is only read: new trees and the checkout go to a temporary folder. */
export class Subject {
  readonly gitDirectory: string;
  private readonly git: Git;

  private constructor(
    private readonly folder: string,
    private readonly source: Git,
    private readonly head: string,
  ) {
    this.gitDirectory = join(folder, 'git');
    this.git = Git.isolated(this.gitDirectory, process.env);
  }

  static async open(repository: string): Promise<Subject> {
    if (!existsSync(repository)) throw new Error(`${repository} does not exist.`);
    const source = new Git(repository, process.env);
    const head = await source.text(['rev-parse', 'HEAD^{tree}']);
    const objects = await source.text(['rev-parse', '--path-format=absolute', '--git-path', 'objects']);
    const subject = new Subject(
      await realpath(await mkdtemp(join(tmpdir(), 'diffjury-reach-'))),
      source,
      head,
    );
    await mkdir(subject.gitDirectory);
    await subject.git.bytes(['init', '--quiet', '--bare', '--template=']);
    await writeFile(join(subject.gitDirectory, 'objects/info/alternates'), objects);
    return subject;
  }

  /**
   * The latest commits that edit up to 20 TypeScript files, tests aside. Each becomes a change whose base
   * has those files as they were before the commit, and whose head is the tip, so one checkout judges all.
   */
  async recentChanges(count: number): Promise<Range[]> {
    const present = new Set(await this.paths());
    const log = await this.source.text([
      'log',
      '--no-merges',
      '--no-renames',
      '--raw',
      '--no-abbrev',
      '--format=%x00',
      `-${count * 10}`,
    ]);
    const commits = log
      .split('\0')
      .map((text) =>
        [...text.matchAll(/^:\d+ \d+ (\w+) \w+ [AM]\t(.+\.tsx?)$/gm)]
          .map(([, blob = '', path = '']) => ({ blob, path }))
          .filter(({ path }) => present.has(path)),
      );
    const suitable = commits.filter(
      (files) => files.length <= MOST_FILES && files.some(({ path }) => !isTestPath(path)),
    );
    const ranges: Range[] = [];
    for (const files of suitable.slice(0, count)) {
      const rows = files.map(({ blob, path }) => `${/^0+$/.test(blob) ? 0 : 100644} ${blob}\t${path}\n`);
      await this.git.bytes(['read-tree', this.head]);
      await this.git.bytes(['update-index', '--index-info'], { input: rows.join('') });
      ranges.push({ base: await this.git.text(['write-tree', '--missing-ok']), head: this.head });
    }
    return ranges;
  }

  /** The same change, in the first of several copies of the repository that stand side by side. */
  async enlarge({ base, head }: Range, copies: number): Promise<Range> {
    const withCopies = (first: string): Promise<string> => {
      const rows = Array.from(
        { length: copies },
        (_, index) => `040000 tree ${index ? head : first}\tcopy-${index}\n`,
      );
      return this.git.text(['mktree'], { input: rows.join('') });
    };
    return { base: await withCopies(base), head: await withCopies(head) };
  }

  async sourceFileCount(): Promise<number> {
    return (await this.paths()).filter(detectLanguage).length;
  }

  /** Nothing is installed or built: each of the repository's own packages is linked to its sources. */
  async checkOut(): Promise<string> {
    const root = join(this.folder, 'tree');
    const paths = (await this.paths()).filter(
      (path) => detectLanguage(path) || /(?:package|tsconfig.*)\.json$/.test(path),
    );
    await mkdir(root);
    await this.git.bytes(['read-tree', this.head]);
    await this.git.bytes(['--work-tree', root, 'checkout-index', '-z', '--stdin'], {
      input: paths.join('\0'),
    });
    for (const manifest of paths.filter((path) => basename(path) === 'package.json')) {
      const { name } = JSON.parse(await readFile(join(root, manifest), 'utf8')) as { name?: string };
      const sources = join(root, dirname(manifest), 'src');
      const link = join(root, 'node_modules', name ?? '');
      if (!name || !existsSync(sources) || existsSync(link)) continue;
      await mkdir(dirname(link), { recursive: true });
      await symlink(sources, link);
    }
    return root;
  }

  remove(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }

  private paths(): Promise<string[]> {
    return this.git.fields(['ls-tree', '-r', '-z', '--name-only', this.head]);
  }
}

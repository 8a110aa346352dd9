import { existsSync, readFileSync, statSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { isolatedGitEnv, type Files, type TestRepository } from '../repository.js';
import { parseDiff, type ChangedFile } from './diff.js';

export interface TreeEntry {
  mode: string;
  type: string;
  sha: string;
  path: string;
}

/**
 * Reads and extends a repository's commits, leaving its working tree alone. Starting git is most of
 * what a request costs, so whatever follows from SHAs alone is asked only once.
 */
export class History {
  readonly gitDir: string;
  private readonly known = new Set<string>();
  private readonly answers = new Map<string, Promise<Buffer>>();
  private readonly diffs = new Map<string, Promise<ChangedFile[]>>();
  /** Of the commits that were made here. */
  private readonly parents = new Map<string, string>();
  private commits = 0;

  constructor(private readonly work: TestRepository) {
    this.gitDir = join(work.dir, '.git');
  }

  /** The SHA of a full ref name, such as `refs/heads/main`. */
  async ref(name: string): Promise<string | undefined> {
    const file = join(this.gitDir, name);
    if (name.includes('..')) return undefined;
    if (!existsSync(file) || !statSync(file).isFile()) return this.lookUp(name);
    return this.remember(readFileSync(file, 'utf8').trim());
  }

  /** The commit that a SHA, branch or tag names. */
  async resolve(name: string): Promise<string | undefined> {
    if (this.known.has(name)) return name;
    if (/^[0-9a-f]{40}$/.test(name)) return this.lookUp(name);
    return (await this.ref(`refs/heads/${name}`)) ?? this.lookUp(name);
  }

  async mergeBase(one: string, other: string): Promise<string | undefined> {
    if (this.stepsBack(other, one) !== undefined) return one;
    return (await this.once('merge-base', one, other)).toString().trim() || undefined;
  }

  async distance(base: string, head: string): Promise<{ behind: number; ahead: number }> {
    const steps = this.stepsBack(head, base);
    if (steps !== undefined) return { behind: 0, ahead: steps };
    const counts = await this.once('rev-list', '--left-right', '--count', `${base}...${head}`);
    const [behind = 0, ahead = 0] = counts.toString().split('\t').map(Number);
    return { behind, ahead };
  }

  diff(from: string, to: string): Promise<ChangedFile[]> {
    const key = `${from} ${to}`;
    const args = ['diff-tree', '-r', '-z', '--raw', '--patch', '--unified=3', '--find-renames', from, to];
    const files = this.diffs.get(key) ?? this.run(args).then((output) => parseDiff(output.toString()));
    this.diffs.set(key, files);
    return files;
  }

  /** Every file and folder of a commit. */
  async tree(commit: string): Promise<TreeEntry[]> {
    const listing = (await this.once('ls-tree', '-r', '-t', '-z', commit)).toString();
    return [...listing.matchAll(/(\d+) (\w+) (\w+)\t([^\0]+)\0/g)].map(
      ([, mode = '', type = '', sha = '', path = '']) => ({ mode, type, sha, path }),
    );
  }

  blob(sha: string): Promise<Buffer> {
    return this.once('cat-file', 'blob', sha);
  }

  /** Commits `files` on top of `parent`, as plain files, and points `ref` at the result. */
  async commit(ref: string, parent: string, files: Files): Promise<string> {
    const data = (content: string | Uint8Array): (string | Uint8Array)[] => [
      `data ${Buffer.byteLength(content)}\n`,
      content,
      '\n',
    ];
    const stream = [
      `commit ${ref}\nmark :1\ncommitter Contributor <contributor@example.com> now\n`,
      ...data(`Change ${++this.commits}\n`),
      `from ${parent}\n`,
      ...Object.entries(files).flatMap(([path, content]) =>
        content === null
          ? `D ${JSON.stringify(path)}\n`
          : [`M 100644 inline ${JSON.stringify(path)}\n`, ...data(content)],
      ),
      '\nget-mark :1\n',
    ];
    const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
    const settings = ['-c', 'fastimport.unpackLimit=0', '-c', 'core.fsync=none'];
    const output = await this.run(
      [...settings, 'fast-import', '--quiet', '--force', '--date-format=now'],
      input,
    );
    const sha = this.remember(output.toString().trim());
    this.parents.set(sha, parent);
    return sha;
  }

  /** Runs a command that needs a checkout of `commit`, such as a rebase, and gives the commit it ends on. */
  async rewrite(commit: string, ...command: string[]): Promise<string> {
    const dir = await mkdtemp(join(tmpdir(), 'diffjury-checkout-'));
    await this.work.git('worktree', 'add', '--quiet', '--detach', dir, commit);
    try {
      await this.work.git('-C', dir, ...command);
      return this.remember(await this.work.git('-C', dir, 'rev-parse', 'HEAD'));
    } finally {
      await this.work.git('worktree', 'remove', '--force', dir);
    }
  }

  /** Undefined when only git can tell. */
  private stepsBack(from: string | undefined, to: string, taken = 0): number | undefined {
    if (from === to) return taken;
    return from === undefined ? undefined : this.stepsBack(this.parents.get(from), to, taken + 1);
  }

  private async lookUp(name: string): Promise<string | undefined> {
    const output = await this.run([
      'rev-parse',
      '--quiet',
      '--verify',
      '--end-of-options',
      `${name}^{commit}`,
    ]);
    return output.length > 0 ? this.remember(output.toString().trim()) : undefined;
  }

  private remember(sha: string): string {
    this.known.add(sha);
    return sha;
  }

  private once(...args: string[]): Promise<Buffer> {
    const key = args.join(' ');
    const answer = this.answers.get(key) ?? this.run(args);
    this.answers.set(key, answer);
    return answer;
  }

  private async run(args: string[], input: Uint8Array = new Uint8Array()): Promise<Buffer> {
    const result = await execa('git', args, {
      cwd: this.gitDir,
      env: isolatedGitEnv(),
      extendEnv: false,
      input,
      encoding: 'buffer',
      stripFinalNewline: false,
      reject: false,
    });
    // Exit code 1 is how git says "there is none".
    if (result.failed && result.exitCode !== 1) throw new Error(result.message);
    return Buffer.from(result.stdout);
  }
}

import { posix } from 'node:path';
import { unique } from '../domain/collections.js';
import type { PolicySnapshot } from '../domain/snapshot.js';
import { DefaultBranchFiles, MOST_LINKS, type TextFile } from './default-branch-files.js';

/** Its `path` is where the text is kept. */
export interface LinkedFile extends TextFile {
  /** The path under which it was found, which may be a link's. */
  foundAt: string;
}

type Resolved = { path: string; problem?: undefined } | { problem: string };

const OUTSIDE = 'leads out of the repository';
/** The folders that guidance is looked for in, any of which may be a link. */
const GUIDANCE_FOLDER =
  /^\.github(?:\/instructions(?:\/.+)?|\/skills(?:\/[^/]+)?)?$|(?:^|\/)\.(?:claude|cursor(?:\/rules(?:\/.+)?)?)$/i;
const CODE = /^[ \t]*(`{3,}|~{3,})[^]*?(?:^[ \t]*\1|(?![^]))|(`+)[^`\n].*?\2|<!--[^]*?-->/gm;
const IMPORT = /(?<!\S)@((?:\\ |\S)+)/g;
/** `@team` and `@scope/package` are no imports, so only these are missed. */
const PLAINLY_A_FILE = /^(?:\.{0,2}|~)\/|\.(?:mdx?|mdc|txt|rst)$/i;

/** Follows links and `@path` imports. It reads git's objects and never the disk, so nothing outside can be reached. */
export class LinkedFiles {
  private readonly files: DefaultBranchFiles;
  private listing?: Promise<string[]>;

  constructor(private readonly snapshot: PolicySnapshot) {
    this.files = new DefaultBranchFiles(snapshot);
  }

  get notices(): string[] {
    return this.files.notices;
  }

  async find(patterns: readonly string[]): Promise<string[]> {
    return this.files.find(patterns, await (this.listing ??= this.listPaths()));
  }

  async read(paths: readonly string[]): Promise<LinkedFile[]> {
    const files = await Promise.all(
      paths.map(async (foundAt) => {
        const found = await this.findFile(foundAt);
        if (found.problem === undefined)
          return (await this.files.read([found.path])).map((file) => ({ ...file, foundAt }));
        this.notices.push(`${foundAt} was not used: it is a link that ${found.problem}.`);
        return [];
      }),
    );
    return files.flat();
  }

  /** A file, and then all that it imports at any depth, each once. */
  async readWithImports(first: TextFile): Promise<TextFile[]> {
    const files = [first];
    const seen = new Set([first.path]);
    for (const { path, text } of files) {
      for (const written of listImports(text)) {
        const found = await this.findImport(written, path);
        if (found.problem !== undefined) {
          if (PLAINLY_A_FILE.test(written))
            this.notices.push(`\`@${written}\` in ${path} was not followed: it ${found.problem}.`);
        } else if (!seen.has(found.path)) {
          seen.add(found.path);
          files.push(...(await this.files.read([found.path])));
        }
      }
    }
    return files;
  }

  /** Every path, and those that a linked folder of guidance adds. */
  private async listPaths(): Promise<string[]> {
    const entries = await this.snapshot.entries();
    const real = [...entries.keys()];
    const paths = [...real];
    for (const [link, { type }] of entries) {
      if (type !== 'link' || !GUIDANCE_FOLDER.test(link) || /\.mdc?$/i.test(link)) continue;
      const target = await this.resolve(link);
      if (target.problem === undefined) {
        const inside = real.filter((path) => path.startsWith(`${target.path}/`));
        paths.push(...inside.map((path) => link + path.slice(target.path.length)));
      } else this.notices.push(`${link} was not used: it is a link that ${target.problem}.`);
    }
    return paths;
  }

  /** An import is relative to its file. Cursor also reads one from the folder that holds `.cursor`. */
  private async findImport(written: string, importer: string): Promise<Resolved> {
    const beside = await this.findFile(written, posix.dirname(importer));
    const [, project] = /^(.*?)(?<![^/])\.cursor\//.exec(importer) ?? [];
    return beside.problem === undefined || project === undefined ? beside : this.findFile(written, project);
  }

  private async findFile(written: string, folder = '.'): Promise<Resolved> {
    const found = /^~?\//.test(written) ? { problem: OUTSIDE } : await this.resolve(`${folder}/${written}`);
    if (found.problem !== undefined || (await this.snapshot.entries()).has(found.path)) return found;
    return { problem: 'leads to no file on the default branch' };
  }

  /** Goes name by name, as a file system does, since a folder on the way can be a link. */
  private async resolve(path: string): Promise<Resolved> {
    const walked: string[] = [];
    const ahead = path.split('/');
    let links = 0;
    for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
      if (name === '' || name === '.') continue;
      if (name === '..') {
        if (walked.pop() === undefined) return { problem: OUTSIDE };
        continue;
      }
      const target = await this.snapshot.readLink([...walked, name].join('/'));
      if (target === undefined) walked.push(name);
      else if (target.startsWith('/')) return { problem: OUTSIDE };
      else if (++links > MOST_LINKS) return { problem: 'goes round in a circle' };
      else ahead.unshift(...target.split('/'));
    }
    return { path: walked.join('/') };
  }
}

function listImports(text: string): string[] {
  return unique(
    [...text.replace(CODE, ' ').matchAll(IMPORT)].map(([, written = '']) =>
      written.replace(/#.*|[.,;:!?)]+$/, '').replaceAll('\\ ', ' '),
    ),
  );
}

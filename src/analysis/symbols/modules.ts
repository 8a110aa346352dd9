import { isBuiltin } from 'node:module';
import { basename, dirname, join } from 'node:path/posix';
import type { Snapshot, TreeEntry } from '../../domain/snapshot.js';
import { detectFamily } from '../syntax/languages.js';

/** How an import leads to a file: it names the file, or a folder whose index may pass the file's names on. */
export interface Route {
  direct: boolean;
  /** Of two files that define a name, an import means the one that fits it better. */
  fit: number;
}

/** Follows imports to files. Build settings are not read: aliases are matched by the ends of their paths. */
export class Modules {
  /** `goModules` holds the folder of each Go module, by its name. */
  constructor(
    private readonly entries: ReadonlyMap<string, TreeEntry> = new Map(),
    private readonly goModules: ReadonlyMap<string, string> = new Map(),
  ) {}

  static async of(snapshot: Snapshot, withGo: boolean): Promise<Modules> {
    const entries = await snapshot.entries();
    const manifests = withGo ? [...entries.keys()].filter((path) => basename(path) === 'go.mod') : [];
    const named = await Promise.all(
      manifests.map(async (path): Promise<[string, string][]> => {
        const file = await snapshot.read(path);
        const name = file.kind === 'text' && /^module\s+"?([^\s"]+)/m.exec(file.lines.join('\n'))?.[1];
        return name ? [[name, dirname(path)]] : [];
      }),
    );
    return new Modules(entries, new Map(named.flat()));
  }

  /** Undefined if importing `module` in `importer` cannot lead to `path`. */
  route(importer: string, module: string, path: string): Route | undefined {
    const file = modulePath(path);
    if (module.startsWith('.')) {
      const named = modulePath(join(dirname(importer), module));
      if (named === file) return { direct: true, fit: 2 };
      return file.startsWith(`${named}/`) ? { direct: false, fit: 1 } : undefined;
    }
    switch (detectFamily(importer)) {
      case 'go':
        return this.isGoPackage(module, dirname(path)) ? { direct: true, fit: 1 } : undefined;
      case 'java':
        return [file, dirname(file)].some((place) => place.endsWith(`/${module}`))
          ? byTail(module, file, importer)
          : undefined;
      case 'python':
        return this.startsAtRoot(module, file) ? byTail(module, file, importer) : undefined;
      default:
        return isBuiltin(module) ? undefined : byAlias(module, file, importer);
    }
  }

  private isGoPackage(module: string, folder: string): boolean {
    return [...this.goModules].some(
      ([name, root]) =>
        `${module}/`.startsWith(`${name}/`) && join(root, `.${module.slice(name.length)}`) === folder,
    );
  }

  /** `import json` does not mean `shop/json.py`, since `shop` is a package and not a place to import from. */
  private startsAtRoot(module: string, file: string): boolean {
    const start = `${file}/`.indexOf(`/${module}/`);
    return start === 0 || (start > 0 && !this.entries.has(`${file.slice(1, start)}/__init__.py`));
  }
}

/** `@/cart`, `~shop/cart`, or `@acme/cart` for a workspace's `packages/cart/src`. */
function byAlias(module: string, file: string, importer: string): Route | undefined {
  const tail = modulePath(module.replace(/^[@~#$]\/?/, '')).slice(1);
  const tails = /^@[^/]+\//.test(module) ? [tail, tail.replace(/^[^/]+\//, '')] : [tail];
  return tails
    .flatMap((end) =>
      [file, file.replace(/\/src\b/g, '')].flatMap((full) => byTail(end, full, importer) ?? []),
    )
    .sort((a, b) => b.fit - a.fit)[0];
}

/** A longer match fits better, then a nearer file, then the file itself and not its folder. */
function byTail(tail: string, file: string, importer: string): Route | undefined {
  if (!`${file}/`.includes(`/${tail}/`)) return undefined;
  const direct = file.endsWith(`/${tail}`);
  const root = file.slice(1, `${file}/`.indexOf(`/${tail}/`) + 1);
  return { direct, fit: 1000 * tail.split('/').length + 2 * sharedFolders(root, importer) + Number(direct) };
}

/** A file as an import names it, from the root: no extension, and an index file stands for its folder. */
export function modulePath(path: string): string {
  return join('/', path.replace(/(?:\.d)?\.(?:[cm]?[jt]sx?|py|go|java)$/, ''))
    .replace(/\/(?:index|__init__)$/, '')
    .replace(/\/$/, '');
}

export function sharedFolders(a: string, b: string): number {
  const others = b.split('/');
  const folders = a.split('/').slice(0, -1);
  const differs = folders.findIndex((folder, index) => folder !== others[index]);
  return differs < 0 ? folders.length : differs;
}

/** Go and Java files of one package see each other's names. Java keeps a package's tests in a twin folder. */
export function inOnePackage(a: string, b: string): boolean {
  const findPackage = (path: string): string => dirname(path).replace(/(^|\/)src\/\w+\/java\b/, '$1');
  const family = detectFamily(a);
  return family === 'go' ? dirname(a) === dirname(b) : family === 'java' && findPackage(a) === findPackage(b);
}

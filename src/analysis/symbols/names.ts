import { groupBy } from '../../domain/collections.js';
import { detectFamily } from '../syntax/languages.js';
import { inOnePackage, type Modules, type Route } from './modules.js';
import type { Import } from './outline/outline.js';
import type { SourceFile } from './outlines.js';
import type { Target } from './targets.js';

/** What names mean across a set of files, by their imports. */
export class Names {
  private readonly byName: Map<string, Target[]>;

  constructor(
    files: readonly SourceFile[],
    private readonly modules: Modules,
  ) {
    const all = files.flatMap((home) => home.definitions.map((definition) => ({ definition, home })));
    this.byName = groupBy(all, ({ definition }) => definition.name);
  }

  findDefinitions(name: string): Target[] {
    return this.byName.get(name) ?? [];
  }

  /** The ways in which `file` can write a top-level name of `home`: `name`, an alias, `module.name`. */
  listSpellings(name: string, home: SourceFile, file: SourceFile): Set<string> {
    if (file.path === home.path) return new Set([name]);
    const spellings = file.imports.flatMap((entry) => this.spellingsBy(entry, name, home, file));
    const taken = detectFamily(file.path) === 'java' && this.isTaken(name, file);
    return new Set(inOnePackage(file.path, home.path) && !taken ? [name, ...spellings] : spellings);
  }

  /** The route of an import to `home`, unless another file that defines `name` fits the import better. */
  findRoute(file: SourceFile, module: string, name: string, home: SourceFile): Route | undefined {
    const route = this.modules.route(file.path, module, home.path);
    const fitsBetter = ({ definition, home: other }: Target): boolean =>
      !definition.owner &&
      !definition.hidden &&
      (this.modules.route(file.path, module, other.path)?.fit ?? 0) > (route?.fit ?? 0);
    return route && !this.findDefinitions(name).some(fitsBetter) ? route : undefined;
  }

  private spellingsBy(
    { local, imported, module }: Import,
    name: string,
    home: SourceFile,
    file: SourceFile,
  ): string[] {
    const findRoute = (from: string): Route | undefined => this.findRoute(file, from, name, home);
    if (local === '*') return findRoute(module) && !this.isTaken(name, file) ? [name] : [];
    if (imported === name) return findRoute(module) ? [local] : [];
    if (imported === '*' || imported === 'default') {
      const route = findRoute(module);
      if (!route) return [];
      return route.direct && home.defaultExport === name ? [local, `${local}.${name}`] : [`${local}.${name}`];
    }
    // `from shop import cart` may name a module.
    return detectFamily(file.path) === 'python' && findRoute(`${module}/${imported}`)
      ? [`${local}.${name}`]
      : [];
  }

  private isTaken(name: string, file: SourceFile): boolean {
    return (
      file.imports.some(({ local }) => local === name) ||
      this.findDefinitions(name).some(({ definition, home }) => home === file && !definition.owner)
    );
  }
}

export function wordsIn(name: string): number {
  return name.split(/_+|(?<=[a-z\d])(?=[A-Z])/).filter(Boolean).length;
}

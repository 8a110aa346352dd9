import type { Node } from 'web-tree-sitter';
import type { Call, Definition, Outline } from './outline.js';
import { Scope } from './scope.js';
import { annotatedType, createdType, readOpening, readTypePath } from './type-hints.js';

/** How a language is read: what to do at each type of node. Nodes come in the order of the text. */
export type Grammar = Record<string, (node: Node, builder: OutlineBuilder) => void>;

type Details = Partial<Pick<Definition, 'owner' | 'hidden' | 'bases'>>;

export const LONGEST_NAME = 200;

export class OutlineBuilder {
  private readonly outline: Outline = { definitions: [], imports: [], calls: [], hasErrors: false };
  private readonly uses: { call: Call; scope: Scope; passed: boolean }[] = [];
  /** The type of every field in the file, for receivers such as `options.store`. */
  private readonly fields = new Map<string, string>();
  private readonly exported = new Set<string>();
  private scope = new Scope(Infinity);
  defaultExport?: string;

  /** Leaves the scopes that end before `node`. */
  moveTo(node: Node): void {
    while (this.scope.parent && this.scope.end <= node.startIndex) this.scope = this.scope.parent;
  }

  /** Opens a scope that lasts as long as `node`. */
  enter(node: Node): void {
    this.scope = new Scope(node.endIndex, this.scope);
  }

  get atTopLevel(): boolean {
    return !this.scope.parent;
  }

  /** Opens the scope of a definition. One inside a function is only a local name. */
  define(node: Node, nameNode: Node | null, kind: Definition['kind'], details: Details = {}): void {
    const name = nameNode?.text;
    const { owner } = this.scope;
    if (nameNode && name && name.length <= LONGEST_NAME && (this.atTopLevel || owner)) {
      const lines = { line: nameNode.startPosition.row + 1, lastLine: node.endPosition.row + 1 };
      const member = kind === 'class' ? {} : { owner };
      this.outline.definitions.push({
        name,
        kind,
        ...lines,
        ...member,
        hidden: false,
        bases: [],
        ...details,
      });
      this.scope = new Scope(node.endIndex, this.scope, kind === 'class' ? name : undefined);
    } else {
      if (name) this.scope.declare(name, '');
      this.enter(node);
    }
  }

  import(local: string, imported: string, module: string): void {
    this.outline.imports.push({ local, imported, module });
  }

  /** Once a file exports anything by name, whatever it does not export is hidden. */
  export(name: string): void {
    this.exported.add(name);
  }

  /** A variable, a parameter or a field, with whatever tells its type. */
  declare(target: Node | null, annotation?: Node | null, value?: Node | null): void {
    const path = readTypePath(target);
    if (!path) return;
    const type = annotatedType(readOpening(annotation)) ?? createdType(readOpening(value)) ?? '';
    if (type) this.fields.set(takeLastName(path), type);
    if (!path.includes('.')) this.scope.declare(path, type);
  }

  call(name: Node | null, receiver?: Node | null): void {
    if (!name || name.endIndex - name.startIndex > LONGEST_NAME) return;
    const call: Call = { name: name.text, line: name.startPosition.row + 1 };
    if (receiver) {
      call.receiver = readTypePath(receiver) ?? '';
      if (!call.receiver) call.type = createdType(readOpening(receiver));
    }
    this.uses.push({ call, scope: this.scope, passed: false });
  }

  /** A function that is handed to another, as in `items.map(format)`, is called on the file's behalf. */
  pass(list: Node | null): void {
    for (const { text, startPosition } of list?.namedChildren.filter(isIdentifier) ?? []) {
      this.uses.push({ call: { name: text, line: startPosition.row + 1 }, scope: this.scope, passed: true });
    }
  }

  /** Names are resolved last, because a declaration may follow its use. */
  finish(root: Node): Outline {
    const { definitions, imports } = this.outline;
    const known = new Set([...definitions.map(({ name }) => name), ...imports.map(({ local }) => local)]);
    const calls = this.uses.flatMap(({ call, scope, passed }): Call[] => {
      if (call.receiver) return [{ ...call, type: this.findType(call.receiver, scope) }];
      if (call.receiver === '') return [call];
      return scope.shadows(call.name) || (passed && !known.has(call.name)) ? [] : [call];
    });
    for (const definition of this.exported.size > 0 ? definitions : []) {
      if (!definition.owner && !this.exported.has(definition.name)) definition.hidden = true;
    }
    return { ...this.outline, calls, defaultExport: this.defaultExport, hasErrors: root.hasError };
  }

  private findType(receiver: string, scope: Scope): string | undefined {
    if (['this', 'self', 'cls'].includes(receiver)) return scope.enclosingClass();
    return receiver.includes('.')
      ? this.fields.get(takeLastName(receiver))
      : scope.findType(receiver) || undefined;
  }
}

function isIdentifier(node: Node): boolean {
  return node.type === 'identifier';
}

function takeLastName(path: string): string {
  return path.slice(path.lastIndexOf('.') + 1);
}

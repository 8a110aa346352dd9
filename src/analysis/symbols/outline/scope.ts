import { ReviewFailure } from '../../../domain/errors.js';

/** Looking a name up walks every enclosing scope, so their number is capped. */
const DEEPEST = 200;

/** A file, a class or a function, with the names declared in it. Blocks are not told apart. */
export class Scope {
  /** An empty type is one that is not known. */
  private readonly types = new Map<string, string>();
  private readonly depth: number;

  /** `owner` is the name of the class whose body this is. */
  constructor(
    readonly end: number,
    readonly parent?: Scope,
    readonly owner?: string,
  ) {
    this.depth = (parent?.depth ?? 0) + 1;
    if (this.depth > DEEPEST) throw new ReviewFailure('it is nested too deeply');
  }

  declare(name: string, type: string): void {
    if (!this.types.get(name)) this.types.set(name, type);
  }

  findType(name: string): string | undefined {
    return this.types.get(name) ?? this.parent?.findType(name);
  }

  /** Whether a function's own variable hides what the file defines or imports under this name. */
  shadows(name: string): boolean {
    return !!this.parent && ((!this.owner && this.types.has(name)) || this.parent.shadows(name));
  }

  enclosingClass(): string | undefined {
    return this.owner ?? this.parent?.enclosingClass();
  }
}

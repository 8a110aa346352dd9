import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { LRUCache } from 'lru-cache';
import { Language, type Node, Parser, Query, type QueryMatch, type Tree } from 'web-tree-sitter';
import { ReviewFailure } from '../../domain/errors.js';
import { findGrammar, type GrammarName } from './languages.js';
import { copyWithEdits, type EarlierText } from './reuse.js';

const PARSE_DEADLINE_MS = 5000;
/** Of the texts whose trees are kept, at about 25 bytes each. */
const KEPT_CHARACTERS = 256 * 1024;

/** Parses source with tree-sitter, loading each grammar when it is first needed. */
export class Syntax {
  private runtime?: Promise<void>;
  private readonly parsers = new Map<GrammarName, Promise<Parser>>();
  private readonly queries = new Map<string, Query>();
  /** The rules and the symbol graph read the same files, one after the other. */
  private readonly trees = new LRUCache<string, Tree>({
    maxSize: KEPT_CHARACTERS,
    sizeCalculation: (_, key) => key.length,
    dispose: (tree) => tree.delete(),
  });

  constructor(private readonly deadlineMs = PARSE_DEADLINE_MS) {}

  loadRuntime(): Promise<void> {
    return (this.runtime ??= Parser.init());
  }

  /**
   * The tree lives in wasm memory and may be freed when `use` returns, so `use` must be synchronous and keep
   * no node. A text with syntax errors still has a tree: see `root.hasError`.
   */
  async withTree<T>(path: string, text: string, use: (root: Node) => T, earlier?: EarlierText): Promise<T> {
    const language = findGrammar(path);
    if (!language) throw new ReviewFailure('its language is not one that is parsed');
    const parser = await this.parserFor(language);
    const key = toKey(language, text);
    const tree =
      this.trees.get(key) ??
      (earlier && this.reparse(parser, language, text, earlier)) ??
      this.parse(parser, text);
    try {
      return use(tree.rootNode);
    } finally {
      if (key.length > KEPT_CHARACTERS) tree.delete();
      else this.trees.set(key, tree);
    }
  }

  /** Each query is compiled once, since that can cost more than a parse. It must be for one language. */
  match(source: string, root: Node): QueryMatch[] {
    const query = this.queries.get(source) ?? new Query(root.tree.language, source);
    this.queries.set(source, query);
    return query.matches(root);
  }

  private parse(parser: Parser, text: string, edited?: Tree): Tree {
    const deadline = performance.now() + this.deadlineMs;
    const tree = parser.parse(text, edited, { progressCallback: () => performance.now() > deadline });
    if (tree) return tree;
    // Otherwise the next parse would resume this one.
    parser.reset();
    throw new ReviewFailure('parsing it took too long');
  }

  /** Parses only what was edited. Undefined around syntax errors, where that can end differently from a whole parse. */
  private reparse(
    parser: Parser,
    language: GrammarName,
    text: string,
    earlier: EarlierText,
  ): Tree | undefined {
    const old = this.trees.get(toKey(language, earlier.text));
    const edited = old && !old.rootNode.hasError && copyWithEdits(old, earlier, text);
    if (!edited) return undefined;
    try {
      const tree = this.parse(parser, text, edited);
      if (!tree.rootNode.hasError) return tree;
      tree.delete();
      return undefined;
    } finally {
      edited.delete();
    }
  }

  private parserFor(language: GrammarName): Promise<Parser> {
    const parser = this.parsers.get(language) ?? this.load(language);
    this.parsers.set(language, parser);
    return parser;
  }

  private async load(language: GrammarName): Promise<Parser> {
    const file = `@vscode/tree-sitter-wasm/wasm/tree-sitter-${language}.wasm`;
    const [bytes] = await Promise.all([
      readFile(createRequire(import.meta.url).resolve(file)),
      this.loadRuntime(),
    ]);
    return new Parser().setLanguage(await Language.load(bytes));
  }
}

function toKey(language: GrammarName, text: string): string {
  return `${language} ${text}`;
}

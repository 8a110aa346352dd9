import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { Language, type Node, Parser, Query, type QueryMatch } from 'web-tree-sitter';
import { ReviewFailure } from '../../domain/errors.js';
import { findGrammar, type GrammarName } from './languages.js';

const PARSE_DEADLINE_MS = 5000;

/** Parses source with tree-sitter, loading each grammar when it is first needed. */
export class Syntax {
  private runtime?: Promise<void>;
  private readonly parsers = new Map<GrammarName, Promise<Parser>>();
  private readonly queries = new Map<string, Query>();

  constructor(private readonly deadlineMs = PARSE_DEADLINE_MS) {}

  /**
   * The tree lives in wasm memory and is freed when `use` returns, so `use` must be synchronous and keep
   * no node. A text with syntax errors still has a tree: see `root.hasError`.
   */
  async withTree<T>(path: string, text: string, use: (root: Node) => T): Promise<T> {
    const language = findGrammar(path);
    if (!language) throw new ReviewFailure('its language is not one that is parsed');
    const parser = await this.parserFor(language);
    const deadline = performance.now() + this.deadlineMs;
    const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
    if (!tree) {
      // Otherwise the next parse would resume this one.
      parser.reset();
      throw new ReviewFailure('parsing it took too long');
    }
    try {
      return use(tree.rootNode);
    } finally {
      tree.delete();
    }
  }

  /** Each query is compiled once, since that can cost more than a parse. It must be for one language. */
  match(source: string, root: Node): QueryMatch[] {
    const query = this.queries.get(source) ?? new Query(root.tree.language, source);
    this.queries.set(source, query);
    return query.matches(root);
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
      (this.runtime ??= Parser.init()),
    ]);
    return new Parser().setLanguage(await Language.load(bytes));
  }
}

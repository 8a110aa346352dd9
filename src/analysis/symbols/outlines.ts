import { LRUCache } from 'lru-cache';
import { ReviewFailure } from '../../domain/errors.js';
import type { Snapshot } from '../../domain/snapshot.js';
import type { AnalysisProcess } from '../process/analysis-process.js';
import { findGrammar } from '../syntax/languages.js';
import type { Outline } from './outline/outline.js';

export interface SourceFile extends Outline {
  path: string;
}

export interface Unread {
  path: string;
  problem: string;
}

type Parsed = Outline | { problem: string };

/** About 100,000 definitions, imports and calls. */
const CACHED_CHARACTERS = 6_000_000;
/** A failure may be the machine's and not the file's, so it is tried again in time. */
const FAILURE_MS = 10 * 60_000;

/** The outlines of source files, kept by content: a push reparses only what it changed. */
export class Outlines {
  /** As JSON, which takes less than half the memory, and gives the collector nothing to follow. */
  private readonly cache: LRUCache<string, string>;

  constructor(
    private readonly analysis: Pick<AnalysisProcess, 'run'>,
    cachedCharacters = CACHED_CHARACTERS,
  ) {
    this.cache = new LRUCache({
      maxSize: cachedCharacters,
      sizeCalculation: (json, key) => json.length + key.length,
    });
  }

  async read(snapshot: Snapshot, path: string): Promise<SourceFile | Unread> {
    const entry = (await snapshot.entries()).get(path);
    // A blob's id is a slice of the whole listing, which a key made by concatenation would keep alive.
    const key = JSON.stringify([findGrammar(path), entry?.blob]);
    const kept = this.cache.get(key);
    const parsed = kept ? (JSON.parse(kept) as Parsed) : await this.parse(snapshot, path, key);
    return { ...parsed, path };
  }

  private async parse(snapshot: Snapshot, path: string, key: string): Promise<Parsed> {
    const file = await snapshot.read(path);
    if (file.kind !== 'text') return { problem: file.kind === 'missing' ? 'it is missing' : file.reason };
    try {
      const outline = await this.analysis.run('outline', { path, text: `${file.lines.join('\n')}\n` });
      this.cache.set(key, JSON.stringify(outline));
      return outline;
    } catch (error) {
      if (!(error instanceof ReviewFailure)) throw error;
      const failure = { problem: error.message };
      this.cache.set(key, JSON.stringify(failure), { ttl: FAILURE_MS });
      return failure;
    }
  }
}

export function wasRead(file: SourceFile | Unread): file is SourceFile {
  return !('problem' in file);
}

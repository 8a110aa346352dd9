import pLimit, { type LimitFunction } from 'p-limit';
import type { Analyzer, FileAnalysis } from '../domain/analyzer.js';
import { describeError } from '../domain/errors.js';
import type { FileChange } from '../domain/file-change.js';
import type { Claim } from '../domain/finding.js';

/** Reviews share the analyzers' processes. A huge one hands over a batch at a time, so that others get between. */
const BATCH_FILES = 50;

/** The analyzers of one review. Jobs, prompts and tools all ask for results, and each file is analysed once. */
export class Analyses {
  private readonly results = new Map<string, Promise<FileAnalysis>>();
  private readonly turns = new Map<Analyzer, LimitFunction>();

  constructor(readonly analyzers: readonly Analyzer[]) {}

  /** Never rejects: an analyzer that crashes has a problem with each file. */
  of(analyzer: Analyzer, files: readonly FileChange[]): Promise<(FileAnalysis & { path: string })[]> {
    const toKey = (file: FileChange): string => `${this.analyzers.indexOf(analyzer)}:${file.path}`;
    const accepted = files.filter((file) => analyzer.accepts(file));
    const fresh = accepted.filter((file) => !this.results.has(toKey(file)));
    const failed = (error: unknown): FileAnalysis => ({ claims: [], problem: describeError(error) });
    const inTurn = this.turns.get(analyzer) ?? pLimit(1);
    this.turns.set(analyzer, inTurn);
    while (fresh.length > 0) {
      const batch = fresh.splice(0, BATCH_FILES);
      const done = inTurn(() => analyzer.analyze(batch));
      batch.forEach((file, index) =>
        this.results.set(
          toKey(file),
          done.then((all) => all[index] ?? { claims: [] }, failed),
        ),
      );
    }
    return Promise.all(
      accepted.map(async (file) => ({
        claims: [],
        ...(await this.results.get(toKey(file))),
        path: file.path,
      })),
    );
  }

  async claimsOn(files: readonly FileChange[]): Promise<Claim[]> {
    const results = await Promise.all(this.analyzers.map((analyzer) => this.of(analyzer, files)));
    return results.flat().flatMap(({ claims }) => claims);
  }
}

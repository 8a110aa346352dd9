import pLimit, { type LimitFunction } from 'p-limit';
import type { Analyzer, FileAnalysis } from '../domain/analyzer.js';
import { describeError } from '../domain/errors.js';
import type { Change, FileChange } from '../domain/file-change.js';
import type { Claim } from '../domain/finding.js';

/** Reviews share the analyzers' processes. A huge one hands over a batch at a time, so that others get between. */
const BATCH_FILES = 50;

/** The analyzers of one review. Jobs, prompts and tools all ask for results, and each file is analysed once. */
export class Analyses {
  private readonly results = new Map<string, Promise<FileAnalysis>>();
  private readonly turns = new Map<Analyzer, LimitFunction>();

  constructor(
    readonly analyzers: readonly Analyzer[],
    private readonly change: Change,
  ) {}

  /** The files of the change that an analyzer is to read. */
  listFiles(analyzer: Analyzer): FileChange[] {
    const { files, skippedTexts } = this.change;
    return [...files, ...(analyzer.readsEverything ? skippedTexts : [])].filter((file) =>
      analyzer.accepts(file),
    );
  }

  /** Never rejects: an analyzer that crashes has failed on each file. */
  run(analyzer: Analyzer, files: readonly FileChange[]): Promise<(FileAnalysis & { path: string })[]> {
    const toKey = (file: FileChange): string => `${this.analyzers.indexOf(analyzer)}:${file.path}`;
    const accepted = files.filter((file) => analyzer.accepts(file));
    const wanted = analyzer.readsEverything ? this.listFiles(analyzer) : accepted;
    const fresh = wanted.filter((file) => !this.results.has(toKey(file)));
    const inTurn = this.turns.get(analyzer) ?? pLimit(1);
    this.turns.set(analyzer, inTurn);
    while (fresh.length > 0) {
      const batch = fresh.splice(0, analyzer.readsEverything ? Infinity : BATCH_FILES);
      const done = inTurn(() => analyzeWithRetry(analyzer, batch));
      for (const file of batch)
        this.results.set(
          toKey(file),
          done.then((results) => results.get(file) ?? NO_RESULT),
        );
    }
    return Promise.all(
      accepted.map(async (file) => ({
        ...((await this.results.get(toKey(file))) ?? NO_RESULT),
        path: file.path,
      })),
    );
  }

  async claimsOn(files: readonly FileChange[]): Promise<Claim[]> {
    const results = await Promise.all(this.analyzers.map((analyzer) => this.run(analyzer, files)));
    return results.flat().flatMap(({ claims }) => claims);
  }
}

const NO_RESULT: FileAnalysis = { claims: [], problem: 'it gave no result' };

/** A crash or a timeout may be the machine's fault, so what fails is tried once more. */
async function analyzeWithRetry(
  analyzer: Analyzer,
  files: FileChange[],
): Promise<Map<FileChange, FileAnalysis>> {
  const attempt = async (some: FileChange[]): Promise<[FileChange, FileAnalysis][]> => {
    try {
      const results = await analyzer.analyze(some);
      return some.map((file, index) => [file, results[index] ?? NO_RESULT]);
    } catch (error) {
      return some.map((file) => [file, { claims: [], problem: describeError(error) }]);
    }
  };
  const first = await attempt(files);
  const failed = first.filter(([, { problem }]) => problem).map(([file]) => file);
  return new Map([...first, ...(failed.length > 0 ? await attempt(failed) : [])]);
}

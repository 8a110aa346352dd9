import { basename } from 'node:path';
import type { Analyzer } from '../../domain/analyzer.js';
import { UsageError } from '../../domain/errors.js';
import { type KnownPaths, buildSieve } from './introduced.js';
import { type Intake, readSarif } from './read.js';

/**
 * Another tool's results for the head, as an analyzer. Throws a `UsageError` if the file is malformed.
 * With the paths of the head as `repository`, an absolute path is never taken for a changed namesake.
 */
export function sarifAnalyzer(path: string, text: string, repository?: KnownPaths): Analyzer {
  const sieve = buildSieve(readIntake(path, text), repository);
  return {
    name: basename(path),
    readsEverything: true,
    isOutside: true,
    accepts: (file) => file.status !== 'deleted',
    analyze: (files) => Promise.resolve(sieve(files)),
  };
}

function readIntake(path: string, text: string): Intake {
  try {
    return readSarif(text);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(`${path}, ${error.message.replace(/[^?]$/, '$&.')}`);
  }
}

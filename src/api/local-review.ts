import { existsSync } from 'node:fs';
import type { RepositoryConfig } from '../config/repository.js';
import type { ChooseThresholds } from '../config/thresholds.js';
import { readTextFile } from '../config/variables.js';
import { UsageError } from '../domain/errors.js';
import type { Environment } from '../git/git.js';
import { type LocalRange, openLocalChange } from '../git/local.js';
import type { Engine } from '../review/engine.js';
import { type InProcessOptions, type Reviewed, reviewInProcess } from '../review/in-process.js';
import { localAssignment } from '../review/local.js';

export interface LocalRequest extends LocalRange, Pick<InProcessOptions, 'signal' | 'onProgress'> {
  /** Files that hold other tools' results for the head. */
  sarif?: readonly string[];
  /** The gate to hold it to, given the repository's. The review needs it, since what blocks is verified. */
  chooseThresholds?: ChooseThresholds;
}

export interface LocalReview extends Reviewed {
  /** The settings that governed it. */
  config: RepositoryConfig;
}

/** Reviews a change in a repository on this machine, which it never writes to. The engine stays open. */
export async function reviewLocalChange(
  { sarif = [], chooseThresholds, signal, onProgress, ...range }: LocalRequest,
  engine: Engine,
  env: Environment,
): Promise<LocalReview> {
  signal?.throwIfAborted();
  const logs = sarif.map(readSarif);
  const change = await openLocalChange(range, env);
  try {
    const assignment = await localAssignment(change, engine, chooseThresholds);
    const options = { sarif: logs, signal, onProgress };
    return {
      ...(await reviewInProcess(change.comparison, assignment, engine, options)),
      config: assignment.config,
    };
  } finally {
    await change.close();
  }
}

function readSarif(path: string): { path: string; text: string } {
  if (!existsSync(path)) throw new UsageError(`The SARIF file ${path} does not exist.`);
  return { path, text: readTextFile(path) };
}

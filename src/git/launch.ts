import { execFile } from 'node:child_process';
import { UsageError } from '../domain/errors.js';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Invocation {
  args: readonly string[];
  directory: string;
  env: Environment;
  input?: string | Uint8Array;
  timeoutMs?: number;
}

export interface Outcome {
  stdout: Buffer;
  stderr: Buffer;
  /** Its exit code, or else what ended it. */
  ending: number | string;
}

/** Runs git once. It rejects only if git cannot be found. */
export type Launch = (invocation: Invocation) => Promise<Outcome>;

export const TOO_SLOW = 'it took too long';
export const NO_GIT = 'git is not installed, or not on the PATH.';

/** Starts git as a child of this process. */
export function spawnGit({ args, directory, env, input, timeoutMs }: Invocation): Promise<Outcome> {
  const options = {
    cwd: directory,
    env,
    encoding: 'buffer',
    maxBuffer: Infinity,
    timeout: timeoutMs,
  } as const;
  return new Promise((resolve, reject) => {
    const child = execFile('git', args, options, (error, stdout, stderr) => {
      if (error?.code === 'ENOENT') reject(new UsageError(NO_GIT));
      else
        resolve({ stdout, stderr, ending: error?.killed ? TOO_SLOW : (error?.code ?? error?.signal ?? 0) });
    });
    // If git ends before it has read its input, its exit code says why.
    child.stdin?.on('error', () => undefined).end(input);
  });
}

import { execFile } from 'node:child_process';

export interface GitRun {
  cwd?: string;
  env: Record<string, string | undefined>;
  input?: Uint8Array;
  /** Whether an exit code other than 0 is an answer, and not a failure. */
  accepts?: (exitCode: number) => boolean;
}

/** Gives git's output. The tests start git thousands of times, and execa would double what that costs them. */
export function runGit(args: string[], { cwd, env, input, accepts }: GitRun): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const options = { cwd, env, encoding: 'buffer', maxBuffer: Infinity } as const;
    const child = execFile('git', args, options, (error, stdout) => {
      if (!error || (typeof error.code === 'number' && accepts?.(error.code))) resolve(stdout);
      else reject(error);
    });
    // If git ends before it has read its input, its exit code says why.
    child.stdin?.on('error', () => undefined).end(input);
  });
}

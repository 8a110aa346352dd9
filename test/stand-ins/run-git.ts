import { type Environment, spawnGit } from '../../src/git/launch.js';

export interface GitRun {
  cwd?: string;
  env: Environment;
  input?: Uint8Array;
  /** Whether an exit code other than 0 is an answer, and not a failure. */
  accepts?: (exitCode: number) => boolean;
}

/** Gives git's output. */
export async function runGit(args: string[], { cwd = '.', env, input, accepts }: GitRun): Promise<Buffer> {
  const { stdout, stderr, ending } = await spawnGit({ args, directory: cwd, env, input });
  if (ending === 0 || (typeof ending === 'number' && accepts?.(ending))) return stdout;
  throw new Error(`git ${args.join(' ')} failed (${ending}): ${stderr.toString()}`);
}

import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import type { Context } from '../../src/cli/context.js';
import { modelSettings } from '../api/shop.js';
import { isolatedGitEnv } from '../stand-ins/repository.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export type Variables = Record<string, string | undefined>;

export interface Finished {
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
}

/** Runs a CI job's script in bash. It calls the built product, which cannot reach beyond this machine. */
export async function runScript(script: string, cwd: string, variables: Variables): Promise<Finished> {
  const guard = new URL('../stand-ins/loopback-only.js', import.meta.url);
  const { exitCode, stdout, stderr } = await execa(
    'bash',
    ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script],
    {
      cwd,
      env: { ...environmentWith(variables), NODE_OPTIONS: `--import=${guard.href}` },
      extendEnv: false,
      stdin: 'ignore',
      reject: false,
    },
  );
  return { exitCode, stdout, stderr };
}

/** Runs an entry point's work in this process, which spares the start of another. */
export async function runHere(
  work: (context: Context) => Promise<number>,
  variables: Variables,
): Promise<Finished> {
  const output = { stdout: '', stderr: '' };
  const exitCode = await work({
    env: environmentWith(variables),
    stdout: { write: (text) => (output.stdout += text) },
    stderr: { write: (text) => (output.stderr += text) },
    signal: new AbortController().signal,
  });
  return { exitCode, ...output };
}

/** The tests may be running in CI themselves, with real tokens. */
function environmentWith(variables: Variables): Variables {
  const inherited = Object.entries(isolatedGitEnv()).filter(
    ([name]) => !/^(?:GITHUB|GITLAB|CI|INPUT)_/.test(name),
  );
  return { ...Object.fromEntries(inherited), ...modelSettings(), ...variables };
}

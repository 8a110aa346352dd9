import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { lowerPriority } from '../analysis/process/priority.js';
import { type Environment, type Outcome, TOO_SLOW } from './launch.js';

/**
 * A signal ends the command too. Standard error moves to descriptor 3, for commands alone: bash would describe
 * a killed one there, with the token in its variables.
 */
const OPENING = `running=; trap 'kill $running; exit' INT TERM; exec 3>&2 2>/dev/null\n`;
/** Enough for a marker, a space, an exit code and a line break. */
const TAIL_BYTES = 48;
const NOTHING = Buffer.alloc(0);

/** A `/bin/sh` that runs one command at a time. It ends when this process does, as its input is then closed. */
export class Shell {
  private readonly child: ChildProcessWithoutNullStreams;
  private abort?: (ending: string) => void;
  isAlive = true;

  constructor(env: Environment, program = '/bin/sh') {
    // Not `detached`: Linux gives a new session its own share of the CPU, whatever its priority.
    this.child = spawn(program, { argv0: 'sh', env, cwd: '/' });
    lowerPriority(this.child);
    const end = (cause: string): void => {
      this.isAlive = false;
      this.abort?.(cause);
    };
    this.child.on('error', ({ message }) => end(message)).on('exit', () => end('it was stopped by a signal'));
    // A shell that has died says so by its exit.
    this.child.stdin?.on('error', () => undefined).write(OPENING);
  }

  /** Never rejects. After an `ending` that is no exit code, the shell is of no further use. */
  run(command: string, timeoutMs?: number): Promise<Outcome> {
    // No output can hold it, since the command is never told.
    const marker = randomUUID();
    const timer = timeoutMs === undefined ? undefined : setTimeout(() => this.abort?.(TOO_SLOW), timeoutMs);
    this.holdProcess(true);
    return new Promise<Outcome>((resolve) => {
      this.abort = (ending) => resolve({ stdout: NOTHING, stderr: NOTHING, ending });
      const { stdin, stdout, stderr } = this.child;
      // With no file descriptors left there are no pipes, and an error follows.
      if (!stdin) return;
      void Promise.all([readUpTo(marker, stdout), readUpTo(marker, stderr)]).then(([out, err]) =>
        resolve({ stdout: out.bytes, stderr: err.bytes, ending: nameSignal(out.exitCode) ?? out.exitCode }),
      );
      // Only in `wait` does a shell act on a signal before its command has ended.
      stdin.write(
        `${command} 2>&3 3>&- & running=$!; wait $!; echo ${marker} $?; running=; echo ${marker} 0 >&3\n`,
      );
    }).finally(() => {
      clearTimeout(timer);
      this.holdProcess(false);
    });
  }

  /** Ends it, and its command if it has one. */
  kill(): void {
    this.isAlive = false;
    this.child.kill('SIGTERM');
    for (const pipe of this.child.stdio ?? []) pipe?.destroy();
  }

  /** An idle shell does not keep this process alive. */
  private holdProcess(isHeld: boolean): void {
    const { stdout, stderr } = this.child;
    for (const handle of [this.child, ...([stdout, stderr] as (Socket | undefined)[])])
      handle?.[isHeld ? 'ref' : 'unref']();
  }
}

/** A shell gives 128 plus the signal's number. 129 is also git's own code for a wrong option. */
function nameSignal(exitCode: number): string | undefined {
  if (exitCode <= 129) return undefined;
  return Object.entries(constants.signals).find(([, number]) => number === exitCode - 128)?.[0];
}

function readUpTo(marker: string, stream: Readable): Promise<{ bytes: Buffer; exitCode: number }> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let tail = '';
    const take = (chunk: Buffer): void => {
      chunks.push(chunk);
      tail = (tail + chunk.subarray(-TAIL_BYTES).toString('latin1')).slice(-TAIL_BYTES);
      const at = tail.indexOf(marker);
      if (at < 0 || !tail.endsWith('\n')) return;
      stream.off('data', take);
      resolve({
        bytes: Buffer.concat(chunks).subarray(0, at - tail.length),
        exitCode: Number(tail.slice(at + marker.length)),
      });
    };
    stream.on('data', take);
  });
}

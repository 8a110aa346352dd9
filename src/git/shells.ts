import { UsageError } from '../domain/errors.js';
import { type Environment, type Launch, NO_GIT, spawnGit } from './launch.js';
import { Shell } from './shell.js';
import { writeCommand } from './shell-command.js';

/** At 1 MB each. */
const MOST_IDLE = 8;
/** A shell reads slowly, and would keep the memory. */
const LONGEST_INPUT = 64 * 1024;
const NOT_FOUND = 127;

/**
 * Starts git from small, long-lived shells. Node starts a child by forking itself, which stops a busy service for
 * some 6 ms each time, and a review runs git eight times.
 */
export class Shells {
  private idle: Shell[] = [];
  private isClosed = false;

  constructor(
    private readonly env: Environment,
    private readonly program?: string,
  ) {}

  readonly launch: Launch = async (invocation) => {
    const { input } = invocation;
    if (input instanceof Uint8Array || (input?.length ?? 0) > LONGEST_INPUT) return spawnGit(invocation);
    const command = writeCommand({ ...invocation, input }, this.env);
    this.idle = this.idle.filter(({ isAlive }) => isAlive);
    const shell = this.idle.pop() ?? new Shell(this.env, this.program);
    const outcome = await shell.run(command, invocation.timeoutMs);
    // A git that failed may have left children, which would write into the next one's output.
    const isClean = outcome.ending === 0 || outcome.ending === 1;
    if (isClean && !this.isClosed && this.idle.length < MOST_IDLE) this.idle.push(shell);
    else shell.kill();
    if (outcome.ending === NOT_FOUND) throw new UsageError(NO_GIT);
    return outcome;
  };

  /** Those that are busy end with their command. */
  close(): void {
    this.isClosed = true;
    for (const shell of this.idle.splice(0)) shell.kill();
  }
}

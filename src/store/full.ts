import type { Command, Redis } from 'ioredis';
import { describeError } from '../domain/errors.js';
import { BatchingRedis } from './batching.js';
import { KEYS } from './keys.js';

const RETRY_MS = 500;

/** What each refusal means, and its cure. */
const REFUSALS = [
  [
    /\bOOM command not allowed/,
    'Redis is full. Raise its maxmemory, or make room with `diffjury data delete`.',
  ],
  [/\bMISCONF\b/, 'Redis cannot write to its disk, which may be full. Make room there.'],
] as const;

/** Undefined for an error that does not come from a lack of room. A refused transaction holds its causes. */
export function describeFull(error: unknown): string | undefined {
  const { previousErrors = [] } = Object(error) as { previousErrors?: unknown[] };
  const text = [error, ...previousErrors].map(describeError).join('\n');
  return REFUSALS.find(([pattern]) => pattern.test(text))?.[1];
}

/** Why Redis would not take a write now, if it would not. The write that is tried changes nothing. */
export function findWriteProblem(redis: Redis): Promise<string | undefined> {
  return redis.set(KEYS.lease('probe'), 1, 'XX').then(
    () => undefined,
    (error: unknown) => describeFull(error) ?? 'Redis cannot be reached',
  );
}

/**
 * Repeats a command that was refused for lack of room until there is some, so a job keeps the answers that
 * it has paid for. Redis refuses a script only before its first write, which makes that safe.
 */
export class PatientRedis extends BatchingRedis {
  override sendCommand(command: Command, stream?: Parameters<Redis['sendCommand']>[1]): unknown {
    // The commands of a transaction come with a stream, and cannot be repeated one by one.
    if (!stream) {
      const { reject } = command;
      command.reject = (error) =>
        describeFull(error) ? void setTimeout(() => super.sendCommand(command), RETRY_MS) : reject(error);
    }
    return super.sendCommand(command, stream);
  }
}

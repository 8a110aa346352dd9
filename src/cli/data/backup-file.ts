import { createReadStream, createWriteStream } from 'node:fs';
import { realpath, rename, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { describeError, UsageError } from '../../domain/errors.js';
import { type Entry, listScopes, parseExport } from '../../store/archive/format.js';

export async function* readBackup(path: string, signal: AbortSignal): AsyncGenerator<Entry> {
  const input = createReadStream(path, { encoding: 'utf8', signal });
  try {
    yield* parseExport(splitLines(input), path);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(`${path} cannot be read (${describeError(error)}).`);
  } finally {
    input.destroy();
  }
}

/** Node's readline reads a thousand lines ahead, and an earlier release wrote lines of many megabytes. */
async function* splitLines(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = '';
  for await (const piece of pieces) {
    const lines = piece.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    yield* lines;
  }
  yield rest;
}

/** False only for a file that is missing, is empty, or is a whole export of no repository. */
export async function mayHoldData(path: string, signal: AbortSignal): Promise<boolean> {
  if (!(await stat(path).catch(() => undefined))?.size) return false;
  try {
    for await (const entry of readBackup(path, signal)) if (listScopes(entry).length > 0) return true;
    return false;
  } catch {
    return true;
  }
}

/** What is at `path` stays until all of the text is on the disk. A link is followed, and a pipe is written to. */
export async function writeBackup(path: string, text: AsyncIterable<string>): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const draft = `${target}.${process.pid}.partial`;
  try {
    const existing = await stat(target).catch(() => undefined);
    if (existing && !existing.isFile()) return await pipeline(text, createWriteStream(target));
    await pipeline(text, createWriteStream(draft, { mode: 0o600, flush: true }));
    await rename(draft, target);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(`${path} was not written (${describeError(error)}).`);
  } finally {
    await rm(draft, { force: true });
  }
}

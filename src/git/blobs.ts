import DataLoader from 'dataloader';
import type { Git } from './git.js';

const LOADERS = new WeakMap<Git, DataLoader<string, Buffer>>();

/** Blobs that are asked for together share one git process, whichever commits they are from. */
export function readBlob(git: Git, blob: string): Promise<Buffer> {
  const loader =
    LOADERS.get(git) ??
    new DataLoader((blobs: readonly string[]) => readBatch(git, blobs), { cache: false, maxBatchSize: 200 });
  LOADERS.set(git, loader);
  return loader.load(blob);
}

async function readBatch(git: Git, blobs: readonly string[]): Promise<Buffer[]> {
  const output = await git.bytes(['cat-file', '--batch=%(objectsize)'], { input: `${blobs.join('\n')}\n` });
  let end = -1;
  return blobs.map(() => {
    const start = output.indexOf('\n', end + 1) + 1;
    end = start + Number(output.toString('ascii', end + 1, start));
    return output.subarray(start, end);
  });
}

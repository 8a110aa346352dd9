// The entry point of the analysis process. It answers one request at a time, and ends with its parent.
import { rmSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { describeError, ReviewFailure } from '../../domain/errors.js';
import { clip, oneLine } from '../../domain/text.js';
import { Syntax } from '../syntax/parser.js';
import { OPERATIONS, type Outcome, type Reply, type Request, TOO_DEEP } from './operations.js';

const RSS_FRESH_MS = 100;

const [folder = ''] = process.argv.slice(2);
const syntax = new Syntax();
// V8 may optimise the parser's core, and no wasm that is loaded after it: that takes over 300 MB for Ruff alone.
await syntax.loadRuntime();
setFlagsFromString('--no-wasm-dynamic-tiering');
setFlagsFromString('--no-wasm-tier-up');

async function perform({ name, input }: Request): Promise<Outcome> {
  try {
    const operation = await OPERATIONS[name]();
    return { output: await operation(input as never, syntax) };
  } catch (error) {
    if (error instanceof ReviewFailure) return { failure: error.message, broken: false };
    const message = clip(oneLine(describeError(error)), 200);
    const overflowed = message.includes('call stack');
    return {
      failure: overflowed ? TOO_DEEP : `its analysis failed (${message})`,
      broken: true,
    };
  }
}

let measured = { at: -Infinity, bytes: 0 };
/** Reading it takes as long as a small request, so a recent figure will do. */
function measureRss(): number {
  const at = performance.now();
  if (at - measured.at > RSS_FRESH_MS) measured = { at, bytes: process.memoryUsage.rss() };
  return measured.bytes;
}

/** The reply is written before the next request begins, which may crash. */
async function answer(request: Request): Promise<void> {
  const reply: Reply = { ...(await perform(request)), rssBytes: measureRss() };
  await new Promise((resolve) => {
    process.send?.(reply, resolve);
  });
}

let turn = Promise.resolve();
process.on('message', (request: Request) => {
  turn = turn.then(() => answer(request));
});
process.on('disconnect', () => {
  rmSync(folder, { recursive: true, force: true });
  process.exit(0);
});

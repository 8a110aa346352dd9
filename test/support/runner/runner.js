// Runs each test file through Jest's own framework, but with Node's module loader in place of Jest's
// sandbox. A worker then loads and compiles the source and its packages once, and not for every file.
// The price is that files share a process: a test puts back any global that it changes.
import { register } from 'node:module';
import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import circus from 'jest-circus/runner';
import { loadFramework } from './framework.js';
import { jest, setGlobals } from './globals.js';
import { mapStack } from './typescript.js';

register('./hooks.js', import.meta.url);
// Little of a test's code runs for long enough to repay the costliest optimising.
setFlagsFromString('--no-turbo-inlining');
setFlagsFromString('--liftoff-only');

const { stackTraceLimit } = Error;
const formatStack = Error.prepareStackTrace.bind(Error);
const prepareStackTrace = (error, frames) => mapStack(formatStack(error, frames));

export default async function runTestFile(globalConfig, config, environment, sandbox, ...rest) {
  const runtime = Object.assign(Object.create(sandbox), {
    requireInternalModule: loadFramework,
    setGlobalsForRuntime: setGlobals,
    unstable_shouldLoadAsEsm: () => true,
    unstable_importModule: (path) => import(pathToFileURL(path).href),
  });
  // Jest has just put in its own, which know no source map of ours and make every error costly.
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  try {
    return await circus.default(globalConfig, config, environment, runtime, ...rest);
  } finally {
    jest.restoreAllMocks();
    jest.useRealTimers();
  }
}

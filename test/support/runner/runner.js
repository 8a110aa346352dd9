// Runs each test file through Jest's own framework, but with Node's module loader in place of Jest's
// sandbox. A worker then loads and compiles the source and its packages once, and not for every file.
// The price is that files share a process: a test puts back any global that it changes.
import { createRequire, register } from 'node:module';
import { pathToFileURL } from 'node:url';
import circus from 'jest-circus/runner';
import { jest, setGlobals } from './globals.js';

process.setSourceMapsEnabled(true);
register('./hooks.js', import.meta.url);

const formatStack = Error.prepareStackTrace;
const require = createRequire(import.meta.url);

/** The framework holds a file's tests and listeners in its module and in one global, so each file needs its own. */
function loadFramework(path) {
  delete globalThis[Symbol.for('EVENT_HANDLERS')];
  delete require.cache[path];
  return require(path);
}

export default async function runTestFile(globalConfig, config, environment, sandbox, ...rest) {
  const runtime = Object.assign(Object.create(sandbox), {
    requireInternalModule: loadFramework,
    setGlobalsForRuntime: setGlobals,
    unstable_shouldLoadAsEsm: () => true,
    unstable_importModule: (path) => import(pathToFileURL(path).href),
  });
  // Jest has just put in its own, which knows no source map of ours.
  Error.prepareStackTrace = formatStack;
  try {
    return await circus.default(globalConfig, config, environment, runtime, ...rest);
  } finally {
    jest.restoreAllMocks();
    jest.useRealTimers();
  }
}

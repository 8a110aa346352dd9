import asyncHooks from 'node:async_hooks';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/**
 * The framework notes which test is running in an AsyncLocalStorage that it never disables. Each one slows
 * every later promise in the process, and with tests that run in turn the latest value says the same.
 */
class LatestValue {
  run(value, work) {
    this.value = value;
    return work();
  }

  getStore() {
    return this.value;
  }
}

/** Loads jest-circus anew, since it holds a file's tests and listeners in its module and in one global. */
export function loadFramework(path) {
  const { AsyncLocalStorage } = asyncHooks;
  delete globalThis[Symbol.for('EVENT_HANDLERS')];
  delete require.cache[path];
  asyncHooks.AsyncLocalStorage = LatestValue;
  try {
    return require(path);
  } finally {
    asyncHooks.AsyncLocalStorage = AsyncLocalStorage;
  }
}

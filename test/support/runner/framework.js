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
  // From Node 22 it is a getter, and cannot be assigned to.
  const original = Object.getOwnPropertyDescriptor(asyncHooks, 'AsyncLocalStorage');
  delete globalThis[Symbol.for('EVENT_HANDLERS')];
  delete require.cache[path];
  Object.defineProperty(asyncHooks, 'AsyncLocalStorage', { value: LatestValue, configurable: true });
  try {
    return require(path);
  } finally {
    Object.defineProperty(asyncHooks, 'AsyncLocalStorage', original);
  }
}

// What a test gets from `@jest/globals`, which itself can be imported only in Jest's sandbox.
import { ModernFakeTimers } from '@jest/fake-timers';
import { ModuleMocker } from 'jest-mock';

export let afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, test;

export function setGlobals(globals) {
  ({ afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, test } = globals);
}

const mocks = new ModuleMocker(globalThis);
const timers = new ModernFakeTimers({ global: globalThis, config: { fakeTimers: {} } });

function bind(owner, names) {
  return Object.fromEntries(names.map((name) => [name, owner[name].bind(owner)]));
}

export const jest = {
  ...bind(mocks, ['fn', 'spyOn', 'replaceProperty', 'clearAllMocks', 'restoreAllMocks']),
  ...bind(timers, ['useFakeTimers', 'useRealTimers', 'advanceTimersByTime', 'advanceTimersByTimeAsync']),
};

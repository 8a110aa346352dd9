export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  testRunner: '<rootDir>/test/support/runner/runner.js',
  transform: {},
  setupFilesAfterEnv: ['<rootDir>/test/stand-ins/loopback-only.js'],
  // Many tests wait on a timer of the service, and meanwhile another file can use the core.
  maxWorkers: 4,
  testTimeout: 60_000,
};

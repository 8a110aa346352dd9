import { Shells } from '../../../src/git/shells.js';

export { TOO_SLOW } from '../../../src/git/launch.js';

/**
 * How `Git` and the stand-ins start git in a test's own process: as the service does, since forking a worker
 * thousands of times is slow. `test/git/launch.test.ts` holds both ways to the same results.
 */
export const spawnGit = new Shells({ ...process.env }).launch;

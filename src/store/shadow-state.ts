import type { RepositorySpace } from './repository-space.js';
import { secondsFor } from './retention.js';

/** When a repository's shadow mode was last found on, and last found off, in milliseconds. 0 for never. */
export interface Sightings {
  on: number;
  off: number;
  /** The file in which git last found the `shadow` key. */
  path?: string;
}

/** What is known of one repository's shadow mode, shared by every worker. */
export class ShadowState {
  private readonly key: string;

  constructor(private readonly space: RepositorySpace) {
    this.key = space.key('shadow');
  }

  async load(): Promise<Sightings> {
    const [on, off, path] = await this.space.redis.hmget(this.key, 'on', 'off', 'path');
    return { on: Number(on), off: Number(off), path: path ?? undefined };
  }

  async note(state: 'on' | 'off', at: number, path?: string): Promise<void> {
    await this.space.write([
      ['HSET', this.key, state, at, ...(path ? ['path', path] : [])],
      ['EXPIRE', this.key, secondsFor('openPulls')],
    ]);
  }
}

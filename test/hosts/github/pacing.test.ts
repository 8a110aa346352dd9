import { expect, test } from '@jest/globals';
import { Pacing } from '../../../src/hosts/github/pacing.js';

test.each(['create', 'edit'] as const)(
  'a worker that loses its job while a full Redis holds it up does not %s',
  async (kind) => {
    let hasJob = true;
    const admit = (): Promise<number> => {
      hasJob = false;
      return Promise.resolve(0);
    };
    const pacer = new Pacing(() => ({ admit, pause: () => Promise.resolve() })).createPacer(1, {
      beforeCreating: () => (hasJob ? Promise.resolve() : Promise.reject(new Error('taken over'))),
    });
    await expect(pacer.admit(kind)).rejects.toThrow('taken over');
  },
);

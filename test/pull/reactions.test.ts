import { describe, expect, test } from '@jest/globals';
import { syncReactions } from '../../src/pull/reactions.js';
import { fault, source } from '../support/planted.js';
import { FAULTY, GATED, openPull, type TestPull, TestRepo } from './rig.js';

async function thumbDown(pull: TestPull, by = 'maintainer'): Promise<void> {
  for (const { id } of pull.hosted.threads) pull.hosted.react(id, by, 'false_positive');
  await syncReactions(pull.context);
  await pull.publish();
}

describe('a 👎', () => {
  test('by a maintainer dismisses the finding, passes the check and teaches, through pushes', async () => {
    const pull = await openPull({ config: GATED });
    await thumbDown(pull);
    expect(pull.conclusion).toBe('success');
    expect(pull.summary).toContain('False positive by `maintainer`');
    expect(pull.findThread().body).toMatch(/^> \*\*False positive\*\*, says `maintainer`/);

    await pull.push();
    expect([pull.conclusion, await pull.listLessons()]).toEqual(['success', ['dismissed: Planted total']]);
  });

  test('that is taken back opens the finding again', async () => {
    const pull = await openPull({ config: GATED });
    await thumbDown(pull);
    pull.hosted.unreact(pull.findThread().id, 'maintainer');
    await pull.sync();

    expect([pull.conclusion, await pull.listLessons()]).toEqual(['failure', []]);
  });

  test.each([
    ['visitor', '', 'open'],
    ['author', GATED, 'open'],
    ['author', '', 'false_positive'],
    ['author', `${GATED}authors_can_dismiss: true`, 'false_positive'],
  ])('by the %s under %j leaves the finding %s', async (by, config, state) => {
    const pull = await openPull({ config });
    await thumbDown(pull, by);

    expect(await pull.readStates()).toEqual({ total: state });
  });

  test('outlasts the comment that it was on', async () => {
    const pull = await openPull();
    await thumbDown(pull);
    pull.hosted.deleteComment(pull.findThread().id);
    await pull.push();

    expect([await pull.readStates(), pull.hosted.threads]).toEqual([{ total: 'false_positive' }, []]);
  });

  test('outweighs a later 👍, and yields to a later command', async () => {
    const pull = await openPull();
    await thumbDown(pull);
    pull.hosted.react(pull.findThread().id, 'author', 'accepted');
    await pull.sync();
    expect(await pull.readStates()).toEqual({ total: 'false_positive' });

    await pull.say('maintainer', '/diffjury accept', pull.findThread());
    expect(await pull.readStates()).toEqual({ total: 'accepted' });
  });

  test('is not lost when the permission of its writer could not be read at first', async () => {
    const pull = await openPull();
    pull.host.failOnce('hasWriteAccess');
    await expect(thumbDown(pull)).rejects.toThrow('502');

    expect(await syncReactions(pull.context)).toBe(true);
    expect(await pull.readStates()).toEqual({ total: 'false_positive' });
  });

  test("counts while someone else's permission cannot be read", async () => {
    const pull = await openPull();
    pull.hosted.react(pull.findThread().id, 'visitor', 'accepted');
    pull.host.failOnce('hasWriteAccess');
    await expect(thumbDown(pull)).rejects.toThrow('502');

    expect(await pull.readStates()).toEqual({ total: 'false_positive' });
  });

  test("that was counted stays while its writer's permission cannot be read", async () => {
    const pull = await openPull();
    await thumbDown(pull);
    pull.hosted.react(pull.findThread().id, 'author', 'accepted');
    pull.host.failOnce('hasWriteAccess');
    await expect(syncReactions(pull.context)).rejects.toThrow('502');

    expect(await pull.readStates()).toEqual({ total: 'false_positive' });
  });

  test('costs no question about permissions once it has been counted', async () => {
    const pull = await openPull();
    await thumbDown(pull);
    pull.host.requests.length = 0;

    expect([await syncReactions(pull.context), pull.host.requests]).toEqual([false, ['listReactions']]);
  });

  test('holds for the same code in the next pull request', async () => {
    const repo = new TestRepo({ config: GATED });
    await thumbDown(await repo.openAndSync());
    const next = await repo.openAndSync({ files: { ...FAULTY, 'b.js': 'b();\n' } });

    expect([next.conclusion, next.hosted.threads]).toEqual(['success', []]);
  });

  test("does not open the gate of its writer's own next pull request", async () => {
    const repo = new TestRepo({ config: GATED });
    await thumbDown(await repo.openAndSync());
    const next = await repo.openAndSync({ author: 'maintainer', files: { ...FAULTY, 'b.js': 'b();\n' } });

    expect(next.conclusion).toBe('failure');
  });

  test.each([
    [4, ['grave.js', 'another.js']],
    [5, ['grave.js']],
  ])('on %i findings of one rule leaves comments on %j', async (count, paths) => {
    const plant = (name: string, severity = 'minor'): Record<string, string> => ({
      [`${name}.js`]: source(fault({ name, severity, rule: 'off-by-one' })),
    });
    const names = ['a', 'b', 'c', 'd', 'e'].slice(0, count);
    const pull = await openPull(
      {},
      { files: names.reduce((files, name) => ({ ...files, ...plant(name) }), {}) },
    );
    await thumbDown(pull);
    await pull.push({ ...plant('another'), ...plant('grave', 'critical') });

    expect(pull.hosted.threads.slice(count).map(({ place }) => place?.file_path)).toEqual(paths);
  });
});

test.each([
  ['ignored', 'success'],
  ['accepted', 'failure'],
] as const)(
  'a finding that is %s by a reaction teaches nothing, and its check is a %s',
  async (state, check) => {
    const pull = await openPull({ config: GATED });
    pull.hosted.react(pull.findThread().id, 'maintainer', state);
    await pull.sync();

    expect([await pull.readStates(), pull.conclusion, await pull.listLessons()]).toEqual([
      { total: state },
      check,
      [],
    ]);
  },
);

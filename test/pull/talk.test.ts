import { describe, expect, test } from '@jest/globals';
import { classifyTalk, type Talk } from '../../src/pull/commands/talk.js';
import { REFUSALS } from '../../src/render/replies.js';
import { CLEAN, FAULTY, GATED, openPull, TestRepo } from './rig.js';

test.each<[string, Talk | undefined]>([
  ['@diffjury what does this do', 'mention'],
  ['Ask @Review.Bot, and @alice too.', 'mention'],
  ['@diffjury[bot] explain', 'mention'],
  ['@diffjury', 'mention'],
  ['Thanks! But why?', 'question'],
  ['Thanks. The caller checks this.', 'remark'],
  ['Fixed upstream, so this cannot happen', 'remark'],
  ['See https://example.com/a?b=@c', 'remark'],
  ['这里已经检查过了', 'remark'],
  ['`amount > 0`', 'remark'],
  ['@diffjury thanks!', undefined],
  ['Done.', undefined],
  ['Good catch, fixed in 1a2b3c4 :tada:', undefined],
  ['You’re right. I’ll fix it', undefined],
  ['👍', undefined],
  ['+1', undefined],
  ['> @diffjury why?', undefined],
  ['@diffjury/maintainers please look', undefined],
  ['@alice is this right?', undefined],
  ['Is it so, @diffjury?\n\n<!-- diffjury:v1 reply=12 -->', undefined],
])('%j is heard as %s', (body, talk) => {
  expect(classifyTalk(body, 'review.bot')).toBe(talk);
});

describe('a comment is passed on to be answered', () => {
  test('in the conversation only if it is a mention by someone with write access', async () => {
    const pull = await openPull();
    for (const body of ['Why?', 'This is wrong.', '@diffjury why?']) {
      await pull.say('author', body);
      await pull.say('visitor', body);
    }

    expect(pull.questions).toMatchObject([{ by: 'author', body: '@diffjury why?' }]);
  });

  test('before there has been any review', async () => {
    const pull = new TestRepo().open();
    await pull.say('author', '@diffjury is this safe?');

    expect(pull.questions).toHaveLength(1);
  });

  test("as a plain reply only while the thread's finding is open", async () => {
    const pull = await openPull();
    await pull.say('maintainer', 'The caller checks this.', pull.findThread());
    await pull.say('maintainer', '/diffjury ignore', pull.findThread());
    await pull.say('maintainer', 'As I said, the caller checks this.', pull.findThread());

    expect(pull.questions.map(({ body }) => body)).toEqual(['The caller checks this.']);
  });

  test('only so often, when another bot answers each answer', async () => {
    const pull = await openPull();
    const rounds = Array.from({ length: 20 }, (_, round) => round);
    for (const round of rounds) await pull.say('maintainer', `@diffjury round ${round}`);
    for (const round of rounds) await pull.say('maintainer', `Wrong again, ${round}`, pull.findThread());
    expect([pull.questions.length, pull.hosted.comments.at(-1)?.emoji]).toEqual([10 + 3, ['confused']]);

    for (const round of rounds) {
      const comment = pull.hosted.comment('maintainer', `@diffjury thread ${round}`);
      await pull.deliver({ ...comment, thread: { id: comment.id, path: 'a.js' } });
    }
    expect(pull.questions).toHaveLength(30);
  });
});

describe('a thread that is resolved by hand', () => {
  test('ignores a finding that does not block until it is opened again, and teaches nothing', async () => {
    const pull = await openPull({ config: 'fail_on: critical' });
    pull.hosted.resolve(pull.findThread().id, 'author');
    await pull.sync();
    await pull.push();
    expect([await pull.readStates(), pull.replies, await pull.listLessons()]).toEqual([
      { total: 'ignored' },
      [],
      [],
    ]);

    pull.hosted.resolve(pull.findThread().id);
    await pull.sync();
    expect(await pull.readStates()).toEqual({ total: 'open' });
  });

  test.each(['maintainer', 'author', 'visitor'])(
    'by the %s leaves one that blocks, and is explained once',
    async (by) => {
      const pull = await openPull({ config: GATED });
      for (const resolver of [by, undefined, by]) {
        pull.hosted.resolve(pull.findThread().id, resolver);
        await pull.push();
      }

      expect([pull.conclusion, pull.replies]).toEqual([
        'failure',
        [expect.stringContaining('blocks the check')],
      ]);
      expect(pull.replies[0]?.includes(REFUSALS['own gate'])).toBe(by === 'author');
    },
  );

  test('by someone with no write access ignores nothing', async () => {
    const pull = await openPull();
    pull.hosted.resolve(pull.findThread().id, 'visitor');
    await pull.sync();

    expect([await pull.readStates(), pull.replies]).toEqual([{ total: 'open' }, []]);
  });

  test('does not turn a dismissal into less, whichever is read first', async () => {
    const pull = await openPull();
    const dismissal = pull.hosted.comment('maintainer', '/diffjury dismiss', pull.findThread().id);
    pull.hosted.resolve(pull.findThread().id, 'maintainer');
    await pull.sync();
    await pull.deliver({ ...dismissal, at: '2020-01-01T00:00:00Z' });

    expect(await pull.readStates()).toEqual({ total: 'false_positive' });
  });

  test.each([GATED, ''])(
    'together with its fix needs no word, nor hides the fault when it returns (%j)',
    async (config) => {
      const pull = await openPull({ config });
      pull.hosted.resolve(pull.findThread().id, 'author');
      pull.hosted.push(CLEAN);
      await pull.prepare();
      await pull.publish();
      await pull.sync();
      expect(await pull.readStates()).toEqual({ total: 'fixed' });

      await pull.push(FAULTY);
      expect([await pull.readStates(), pull.replies]).toEqual([{ total: 'open' }, []]);
    },
  );
});

describe('a 👎 that does not count', () => {
  test('is explained once, though the reply went through unseen or the reaction is given again', async () => {
    const pull = await openPull({ config: GATED });
    const { id } = pull.findThread();
    pull.hosted.react(id, 'author', 'false_positive');
    pull.host.failOnce('replyInThread', { goesThrough: true });
    await expect(pull.sync()).rejects.toThrow('502');
    pull.hosted.unreact(id, 'author');
    await pull.sync();
    pull.hosted.react(id, 'author', 'false_positive');
    await pull.push();

    expect([pull.conclusion, pull.replies]).toEqual([
      'failure',
      [expect.stringContaining(REFUSALS['own gate'])],
    ]);
  });

  test("is not explained where a maintainer's has settled it", async () => {
    const pull = await openPull({ config: GATED });
    for (const by of ['author', 'maintainer']) pull.hosted.react(pull.findThread().id, by, 'false_positive');
    await pull.sync();

    expect([pull.conclusion, pull.replies]).toEqual(['success', []]);
  });
});

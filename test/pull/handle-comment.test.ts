import { describe, expect, test } from '@jest/globals';
import { Refused, UsageError } from '../../src/domain/errors.js';
import { handleNewComments } from '../../src/pull/commands/handle-comment.js';
import { REFUSALS } from '../../src/render/replies.js';
import { afterLateWrites, GATED, openPull, type TestPull } from './rig.js';

describe('a command', () => {
  test('dismisses by id, passes the check with no push, and teaches its reason', async () => {
    const pull = await openPull({ config: GATED });
    const { emoji } = await pull.say(
      'maintainer',
      `/diffjury dismiss ${pull.findId()} it is checked upstream`,
    );

    expect([pull.conclusion, emoji, pull.replies]).toEqual(['success', ['+1'], []]);
    expect(await pull.listLessons()).toEqual([
      'dismissed: Planted total Rejected because: it is checked upstream',
    ]);
  });

  test("needs no id in a finding's thread", async () => {
    const pull = await openPull();
    await pull.say('maintainer', '/diffjury ignore', pull.findThread());

    expect(await pull.readStates()).toEqual({ total: 'ignored' });
  });

  test.each([
    ['visitor', '/diffjury dismiss ID'],
    ['maintainer', '> /diffjury dismiss ID'],
    ['maintainer', '```\n/diffjury dismiss ID\n```'],
    ['maintainer', 'Try `/diffjury dismiss ID`'],
  ])('by a %s, typed as %j, has no effect and no answer', async (by, body) => {
    const pull = await openPull({ config: GATED });
    const { emoji } = await pull.say(by, body.replace('ID', pull.findId()));

    expect([pull.conclusion, emoji, pull.replies]).toEqual(['failure', [], []]);
  });

  test.each<[string, string, string, keyof typeof REFUSALS]>([
    ['maintainer', 'dismis', GATED, 'mistyped'],
    ['maintainer', 'review --model big', GATED, 'mistyped'],
    ['maintainer', 'dismiss', GATED, 'no finding named'],
    ['maintainer', 'accept 0123abcd', GATED, 'unknown finding'],
    ['maintainer', 'forget 0123abcd', GATED, 'unknown lesson'],
    ['maintainer', 'override it is urgent', '', 'no gate'],
    ['author', 'dismiss ID', GATED, 'own gate'],
    ['author', 'ignore ID', GATED, 'own gate'],
    ['author', 'override trust me', GATED, 'own gate'],
    ['author', 'pause', GATED, 'own gate'],
  ])('by the %s, %j under %j, is refused once: %s', async (by, words, config, refusal) => {
    const pull = await openPull({ config });
    const before = [pull.summary, pull.check];
    const comment = await pull.say(by, `/diffjury ${words.replace('ID', pull.findId())}`);
    await pull.deliver(comment);

    expect([comment.emoji, pull.replies]).toEqual([
      ['confused'],
      [expect.stringContaining(REFUSALS[refusal])],
    ]);
    expect([pull.summary, pull.check]).toEqual(before);
  });

  test('for a review of a closed pull request is refused', async () => {
    const pull = await openPull();
    pull.hosted.update({ isOpen: false });
    await pull.say('maintainer', '/diffjury review');

    expect([pull.replies, pull.reviews.length]).toEqual([[REFUSALS.closed], 1]);
  });

  test.each(['before', 'after'])(
    'does not override a later commit, whose webhook comes %s its own',
    async (order) => {
      const pull = await openPull({ config: GATED });
      const comment = pull.hosted.comment('maintainer', '/diffjury override fine by me');
      pull.hosted.push({ 'late.js': 'late();\n' });
      if (order === 'before') await pull.sync();
      await pull.deliver({ ...comment, at: new Date(Date.now() - 60_000).toISOString() });
      await pull.sync();

      expect([pull.conclusion, pull.replies]).toEqual(['failure', [REFUSALS['newer commit']]]);
    },
  );

  test('is answered in the thread where it was made', async () => {
    const pull = await openPull();
    await pull.say('maintainer', '/diffjury help', pull.findThread());

    expect(pull.hosted.comments.at(-1)).toMatchObject({
      thread: { id: pull.findThread().id },
      body: expect.stringContaining('| `/diffjury pause` |'),
    });
  });

  test('for a review leads to one, though it is delivered twice', async () => {
    const pull = await openPull();
    const comment = await pull.say('maintainer', '/diffjury review');
    await pull.deliver(comment);

    expect([pull.reviews.length, comment.emoji]).toEqual([2, ['eyes']]);
  });

  test("does not undo its writer's later one by arriving after it", async () => {
    const pull = await openPull();
    const earlier = pull.hosted.comment('maintainer', `/diffjury dismiss ${pull.findId()}`);
    await pull.say('maintainer', `/diffjury accept ${pull.findId()}`);
    await pull.deliver(earlier);

    expect(await pull.readStates()).toEqual({ total: 'accepted' });
  });

  test('is obeyed where it cannot be acknowledged', async () => {
    const pull = await openPull({ config: GATED });
    pull.host.failOnce('react', { error: new Refused('locked') });
    await pull.say('maintainer', `/diffjury dismiss ${pull.findId()}`);

    expect(pull.conclusion).toBe('success');
  });

  test('teaches the next review, and lists and forgets what was taught', async () => {
    const pull = await openPull();
    await pull.say('maintainer', '/diffjury remember prices are in cents\n/diffjury missed a.js:2 overflows');
    await pull.push();
    const lessons = pull.reviews.at(-1)?.assignment.lessons ?? [];
    expect(lessons).toMatchObject([
      { kind: 'rule', text: 'prices are in cents' },
      { kind: 'missed', path: 'a.js' },
    ]);

    await pull.say('maintainer', '/diffjury forget');
    expect(pull.replies[0]).toContain(`\`${lessons[0]?.id}\` rule: prices are in cents`);
    await pull.say('maintainer', `/diffjury forget ${lessons[0]?.id}`);
    expect(await pull.listLessons()).toEqual(['missed: a.js:2 overflows']);
  });

  test('to forget all, tried again after a fault, spares what was taught in between', async () => {
    const pull = await openPull();
    await pull.say('maintainer', '/diffjury remember the old rule');
    const comment = pull.hosted.comment('maintainer', '/diffjury forget all');
    pull.host.failOnce('react');
    await expect(pull.deliver(comment)).rejects.toThrow('502');
    await pull.say('maintainer', '/diffjury remember the new rule');
    await pull.deliver(comment);

    expect([await pull.listLessons(), pull.replies]).toEqual([['rule: the new rule'], ['Forgot 1 lesson.']]);
  });
});

describe("a reply in a finding's thread", () => {
  test.each([
    ['author', 'Why is this wrong?', 1],
    ['author', '@diffjury explain', 1],
    ['author', 'Thanks, I will mend it.', 0],
    ['author', '@maintainer is this right?', 0],
    ['visitor', 'Why?', 0],
  ])('by the %s, typed as %j, is %i questions', async (by, body, count) => {
    const pull = await openPull();
    await pull.say(by, body, pull.findThread());

    expect(pull.questions).toHaveLength(count);
  });

  test('is taken up as a question three times at most', async () => {
    const pull = await openPull();
    for (const body of ['One?', 'Two?', 'Three?', 'Four?']) await pull.say('author', body, pull.findThread());

    expect(pull.questions.map(({ body }) => body)).toEqual(['One?', 'Two?', 'Three?']);
  });
});

describe('on a host with no comment events, a comment', () => {
  const readComments = (pull: TestPull, since = 0): Promise<boolean> =>
    handleNewComments(pull.context, since, pull.followUps);

  test('is handled once, however often it is read', async () => {
    const pull = await openPull({ config: GATED });
    pull.hosted.comment('author', 'Why?', pull.findThread().id);
    await readComments(pull);
    pull.hosted.comment('maintainer', `/diffjury dismiss ${pull.findId()}`);
    await readComments(pull);
    expect([pull.questions.length, pull.conclusion]).toEqual([1, 'success']);

    pull.host.requests.length = 0;
    await readComments(pull);
    expect(pull.host.requests).toEqual(['listUserComments']);
  });

  test('is left alone if it is older than the time from which we read', async () => {
    const pull = await openPull();
    const old = pull.hosted.comment('maintainer', '/diffjury remember the old rule');
    const recent = pull.hosted.comment('maintainer', '/diffjury remember the new rule');
    await readComments(pull, Date.parse(recent.at));

    expect([await pull.listLessons(), old.emoji]).toEqual([['rule: the new rule'], []]);
  });

  test('that keeps failing does not hold up a later command', async () => {
    const pull = await openPull({ config: GATED });
    pull.hosted.comment('author', '/diffjury help');
    pull.hosted.comment('maintainer', `/diffjury dismiss ${pull.findId()}`);
    pull.host.failOnce('hasWriteAccess');
    await expect(readComments(pull)).rejects.toThrow('502');
    expect([pull.conclusion, pull.replies.length]).toEqual(['success', 0]);

    await readComments(pull);
    expect(pull.replies).toHaveLength(1);
  });

  test('that failed is handled at the next reading, without those before it', async () => {
    const pull = await openPull();
    pull.hosted.comment('author', 'Why?', pull.findThread().id);
    pull.hosted.comment('maintainer', '/diffjury help');
    pull.host.failOnce('addGeneralComment');
    await expect(readComments(pull)).rejects.toThrow('502');
    await afterLateWrites(() => readComments(pull));

    expect([pull.questions.length, pull.replies.length]).toEqual([1, 1]);
  });

  test('that has to wait for the set-up to be mended is reported as left', async () => {
    const pull = await openPull();
    pull.hosted.comment('maintainer', '/diffjury help');
    pull.host.failOnce('hasWriteAccess', { error: new UsageError('Make the bot an administrator.') });

    expect([await readComments(pull), await readComments(pull)]).toEqual([false, true]);
    expect(pull.replies).toHaveLength(1);
  });

  test('is not obeyed once it is edited, since anyone who may write could have edited it', async () => {
    const pull = await openPull({ config: GATED });
    pull.hosted.comment('maintainer', '/diffjury override it is urgent').isEdited = true;
    await readComments(pull);

    expect([pull.conclusion, pull.replies]).toEqual(['failure', [REFUSALS.edited]]);
  });
});

test('on a host that sends its comments, none is read', async () => {
  const pull = await openPull({ without: ['listUserComments'] });
  pull.hosted.comment('maintainer', '/diffjury help');
  await handleNewComments(pull.context, 0, pull.followUps);

  expect(pull.replies).toEqual([]);
});

test('an author who is refused is not sent to a second settings file, which would end the gate', async () => {
  const pull = await openPull({ config: GATED });
  await pull.say('author', `/diffjury dismiss ${pull.findId()}`);

  expect(pull.replies).toEqual([expect.stringContaining('add `authors_can_dismiss: true`')]);
  expect(pull.replies[0]).not.toContain('diffjury.yml');
});

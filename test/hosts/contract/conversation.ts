import { expect, test } from '@jest/globals';
import { Refused } from '../../../src/domain/errors.js';
import type { PostedComment } from '../../../src/domain/tracking.js';
import type { InlineComment } from '../../../src/pull/ports/conversation.js';
import { PATH, type Scene, type Stage } from './scene.js';

const MARKED = 'Größe **counts**.\n\n<!-- diffjury:v1 summary abc+/= -->';

function place(line: number, fields: Partial<InlineComment> = {}): InlineComment {
  return {
    file_path: PATH,
    side: 'head',
    line_start: line,
    line_end: line,
    body: `On line ${line}.`,
    ...fields,
  };
}

/** Posts as publishing does, and gives the threads that are new, in the order of `comments`. */
async function post(
  { conversation, pull }: Scene,
  comments: readonly InlineComment[],
): Promise<PostedComment[]> {
  await conversation.getCommentableLines(
    pull.head,
    comments.map(({ file_path }) => file_path),
  );
  await conversation.addInlineComments(pull.head, comments);
  const listed = await conversation.listThreadComments();
  return comments
    .flatMap((comment) => listed.filter(({ id, threadId, body }) => id === threadId && body === comment.body))
    .map(({ id, nodeId, body }) => ({ id: String(id), nodeId, body, findingIds: [] }));
}

export async function startThread(scene: Scene, line = 11): Promise<PostedComment> {
  const [thread] = await post(scene, [place(line)]);
  if (!thread) throw new Error(`No thread was started on line ${line}.`);
  return thread;
}

export function testComments(stage: Stage): void {
  test('general comments are listed if they are ours, oldest first, and are edited until they are deleted', async () => {
    const scene = await stage.openPull();
    const { conversation, pull } = scene;
    expect(await conversation.getBotLogin()).toBe(stage.driver.botLogin);
    const first = await conversation.addGeneralComment('First.');
    await pull.comment('visitor', MARKED);
    await startThread(scene);
    const second = await conversation.addGeneralComment('Second.');
    expect(await conversation.editGeneralComment(first, MARKED)).toBe(true);
    expect(await conversation.listGeneralComments()).toEqual([
      { id: first, body: MARKED },
      { id: second, body: 'Second.' },
    ]);

    await pull.deleteComment(Number(first));
    expect(await conversation.editGeneralComment(first, 'Again.')).toBe(false);
    expect(await conversation.listGeneralComments()).toEqual([{ id: second, body: 'Second.' }]);
  });

  test("the commentable lines are the diff's hunks, and none once the head has moved", async () => {
    const { conversation, pull } = await stage.openPull();
    const lines = await conversation.getCommentableLines(pull.head, [PATH, 'new.txt']);
    expect(lines?.get(PATH)).toEqual({ base: [{ first: 7, last: 13 }], head: [{ first: 7, last: 15 }] });
    expect(lines?.get('new.txt')).toEqual({ base: [], head: [{ first: 1, last: 1 }] });

    await pull.push({ 'later.txt': 'later\n' });
    expect(await conversation.getCommentableLines(pull.head, [PATH])).toBeUndefined();
  });

  test('inline comments stand on added, removed and unchanged lines, and on ranges', async () => {
    const scene = await stage.openPull();
    const comments = [
      place(1, { file_path: 'new.txt' }),
      place(10, { side: 'base', body: MARKED }),
      place(14),
      place(10, { line_end: 12 }),
    ];
    const posted = await post(scene, comments);

    expect(await Promise.all(posted.map(({ id }) => scene.pull.readPlace(Number(id))))).toEqual(
      comments.map(({ file_path, side, line_end }) => ({ path: file_path, side, line: line_end })),
    );
  });

  test('two comments on one line are two threads', async () => {
    const scene = await stage.openPull();

    expect(await post(scene, [place(11), place(11, { body: 'Another problem.' })])).toHaveLength(2);
  });

  test('a comment on a file outside the diff is no error', async () => {
    const scene = await stage.openPull();

    await expect(post(scene, [place(1, { file_path: 'no-such-file.txt' })])).resolves.toBeDefined();
  });

  test("a thread holds everyone's replies, oldest first, and outlasts a push", async () => {
    const scene = await stage.openPull();
    const { conversation, pull } = scene;
    const [threadId, otherId] = [
      Number((await startThread(scene)).id),
      Number((await startThread(scene, 12)).id),
    ];
    const question = await pull.comment('author', 'Why?', threadId);
    await pull.push({ 'later.txt': 'later\n' });
    await conversation.replyInThread(threadId, 'Because.');

    const ours = { by: stage.driver.botLogin, isOurs: true };
    expect(await conversation.listThreadComments()).toMatchObject([
      { id: threadId, threadId, ...ours },
      { id: otherId, threadId: otherId, ...ours },
      { id: question, threadId, by: 'author', isOurs: false, body: 'Why?' },
      { threadId, ...ours, body: expect.stringContaining('Because.') },
    ]);
  });

  test('an inline comment is edited until it is deleted, after which nothing done to it is an error', async () => {
    const scene = await stage.openPull();
    const { conversation, pull } = scene;
    const thread = await startThread(scene);
    const id = Number(thread.id);
    expect(await conversation.editInlineComment(thread, MARKED)).toBe(true);
    expect(await conversation.listThreadComments()).toMatchObject([{ id, body: MARKED }]);

    await pull.deleteComment(id);
    expect(await conversation.editInlineComment(thread, 'Again.')).toBe(false);
    await conversation.replyInThread(id, 'Too late.');
    await conversation.setResolved?.([thread], true);
    await conversation.react({ id, by: 'author', at: '', body: '', thread: { id, path: PATH } }, '+1');
    expect([await conversation.listThreadComments(), await conversation.listGeneralComments()]).toEqual([
      [],
      [],
    ]);
  });

  test('a comment that is forbidden rejects with Refused', async () => {
    const { conversation, pull } = await stage.openPull();
    await pull.forbidComments();

    await expect(conversation.addGeneralComment('First.')).rejects.toBeInstanceOf(Refused);
  });

  test('nothing is created when `beforeCreating` rejects', async () => {
    const scene = await stage.openPull();
    const { host, known, pull, conversation } = scene;
    const id = Number((await startThread(scene)).id);
    const beforeCreating = (): Promise<void> => Promise.reject(new Error('Another worker has the job.'));
    const stale = host.openRepository(known, { beforeCreating }).openConversation(pull.number);
    const writes = [
      () => stale.addGeneralComment('First.'),
      () => post({ ...scene, conversation: stale }, [place(12)]),
      () => stale.replyInThread(id, 'Because.'),
    ];
    for (const write of writes) await expect(write()).rejects.toThrow('Another worker has the job.');

    expect(await conversation.listGeneralComments()).toEqual([]);
    expect(await conversation.listThreadComments()).toMatchObject([{ id }]);
  });

  stage.testWith('setResolved', 'only the given thread is resolved, and it can be opened again', async () => {
    const scene = await stage.openPull();
    const [thread, other] = [await startThread(scene), await startThread(scene, 12)];
    for (const resolved of [true, true, false]) {
      await scene.conversation.setResolved?.([thread], resolved);
      const shown = await Promise.all(
        [thread, other].map(async ({ id }) => scene.pull.isResolved?.(Number(id))),
      );
      expect(shown).toEqual([resolved, false]);
    }
  });
}

export function testReactions(stage: Stage): void {
  test('👎, 👍 and 😕 are votes, listed for each comment in order, and a deleted comment has no list', async () => {
    const scene = await stage.openPull();
    const { conversation, pull } = scene;
    const threads = [
      await startThread(scene, 10),
      await startThread(scene, 11),
      await startThread(scene, 12),
    ];
    const [deleted = 0, voted = 0] = threads.map(({ id }) => Number(id));
    await pull.deleteComment(deleted);
    await pull.react(voted, 'maintainer', '-1');
    await pull.react(voted, 'maintainer', 'eyes');
    await pull.react(voted, 'author', '+1');
    await pull.react(voted, 'visitor', 'confused');
    const at = expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/);
    const kept = [
      { by: 'author', state: 'accepted', at },
      { by: 'visitor', state: 'ignored', at },
    ];
    expect(await conversation.listReactions(threads)).toEqual([
      undefined,
      [{ by: 'maintainer', state: 'false_positive', at }, ...kept],
      [],
    ]);

    await pull.unreact(voted, 'maintainer', '-1');
    expect((await conversation.listReactions(threads))[1]).toEqual(kept);
  });

  test('we react once to a comment, on a line or not, however often we are told to', async () => {
    const scene = await stage.openPull();
    const { conversation, pull } = scene;
    const inThread = { id: Number((await startThread(scene)).id), path: PATH };
    for (const thread of [undefined, inThread]) {
      const id = await pull.comment('maintainer', '/diffjury help', thread?.id);
      for (const emoji of ['+1', 'eyes', 'confused', '+1'] as const)
        await conversation.react({ id, by: 'maintainer', at: '', body: '', thread }, emoji);
      expect((await pull.listBotReactions(id)).sort()).toEqual(['+1', 'confused', 'eyes']);
    }
  });
}

import { expect, test } from '@jest/globals';
import { eventually } from '../../support/eventually.js';
import { startThread } from './conversation.js';
import { CHANGE, PATH, type Stage } from './scene.js';

export function testWebhooks(stage: Stage): void {
  test('an opening, a push and a closing each name the pull request, under an id of their own', async () => {
    const { host, receiver, hosted, pull, known } = await stage.openPull();
    const { id, fullName } = hosted;
    expect(known).toMatchObject({ id, fullName, defaultBranch: 'main' });
    expect([host.serves(known.installation), host.serves('another.host')]).toEqual([true, false]);

    await receiver.hear(() => pull.push({ 'later.txt': 'later\n' }));
    await receiver.hear(() => pull.close());
    const heard = receiver.received.filter(({ event }) => event);
    const expected = { kind: 'pull request', repository: known, pull: pull.number };
    expect(heard.map(({ event }) => event)).toMatchObject([expected, expected, expected]);
    expect(new Set(heard.map((webhook) => webhook.id)).size).toBe(3);
    await receiver.waitForAnswer(200);
  });

  test("people's commands and replies reach us, with credentials masked", async () => {
    const scene = await stage.openPull();
    const { receiver, pull, conversation } = scene;
    const threadId = Number((await startThread(scene)).id);
    const key = ['ghp', 'x7Kq2mVn9Lp4Rt8Ws1Yz5Bc3Df6Gh0JkAe2U'].join('_');
    const start = Date.now();
    const ids: number[] = [];
    const events = [
      await receiver.hear(async () =>
        ids.push(await pull.comment('maintainer', `/diffjury remember ${key}`)),
      ),
      await receiver.hear(async () => ids.push(await pull.comment('author', 'Why?', threadId))),
    ];
    await conversation.addGeneralComment('/diffjury help');
    await conversation.replyInThread(threadId, 'Because.');

    // A host that has both would have each comment handled twice.
    const kind = stage.has('listUserComments') ? 'pull request' : 'comment';
    expect(events).toMatchObject([
      { kind, pull: pull.number },
      { kind, pull: pull.number },
    ]);
    const comments =
      (await conversation.listUserComments?.()) ??
      events.flatMap((event) => ('comment' in event ? event.comment : []));
    expect(comments).toEqual([
      {
        id: ids[0],
        by: 'maintainer',
        at: expect.any(String),
        body: expect.stringMatching(/^\/diffjury remember /),
      },
      {
        id: ids[1],
        by: 'author',
        at: expect.any(String),
        body: 'Why?',
        thread: { id: threadId, path: PATH, line: 11 },
      },
    ]);
    expect(comments[0]?.body).not.toContain(key);
    for (const { at } of comments) expect(Math.abs(Date.parse(at) - start)).toBeLessThan(60_000);
  });

  test('one with a wrong signature is answered with 400, and not received', async () => {
    const { receiver, hosted } = await stage.createRepository('another secret');
    await hosted.openPull(CHANGE);
    await receiver.waitForAnswer(400);

    expect(receiver.received).toEqual([]);
  });

  test('one that cannot be queued is answered with 500, and is made up for by redelivery or polling', async () => {
    const { host, receiver, hosted, repository } = await stage.openPull();
    receiver.isDown = true;
    const since = Date.now();
    const { number } = await hosted.openPull({ ...CHANGE, files: { 'lost.txt': 'lost\n' } });
    await receiver.waitForAnswer(500);
    receiver.isDown = false;

    const { redelivery } = host;
    const recover = async (): Promise<number[] | undefined> => {
      if (!redelivery) return (await repository.listUpdatedPulls?.(since))?.map((pull) => pull.number);
      const failed = (await redelivery.listFailed()).at(-1);
      if (!failed) return undefined;
      const { pull } = await receiver.hear(() => redelivery.redeliver(failed));
      await eventually(
        'it has come under its old id',
        () => receiver.received.at(-1)?.id === failed.guid,
        5000,
      );
      return [pull];
    };
    expect(await recover()).toContain(number);
  });

  stage.testWith(
    'listUpdatedPulls',
    'the revision changes with each act, and agrees with getPull',
    async () => {
      const scene = await stage.openPull();
      const { pull, repository } = scene;
      const threadId = Number((await startThread(scene)).id);
      const revisions = new Set<string | undefined>([undefined]);
      const acts = {
        nothing: () => Promise.resolve(),
        comment: () => pull.comment('maintainer', '/diffjury help'),
        reply: () => pull.comment('maintainer', '/diffjury accept', threadId),
        push: () => pull.push({ 'later.txt': 'later\n' }),
        close: () => pull.close(),
      };
      for (const [name, act] of Object.entries(acts)) {
        await act();
        const { number, isOpen, revision } = await repository.getPull(pull.number);
        expect({ name, isOpen, isNew: !revisions.has(revision) }).toEqual({
          name,
          isOpen: name !== 'close',
          isNew: true,
        });
        expect(await repository.listUpdatedPulls?.(0)).toMatchObject([{ number, isOpen, revision }]);
        revisions.add(revision);
      }
      expect(await repository.listUpdatedPulls?.(Date.now() + 60_000)).toEqual([]);
    },
  );
}

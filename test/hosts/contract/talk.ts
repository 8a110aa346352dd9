import { expect, test } from '@jest/globals';
import { startThread } from './conversation.js';
import type { Stage } from './scene.js';

export function testTalk(stage: Stage): void {
  test('a mention in the conversation reaches us, and small talk does not', async () => {
    const { receiver, pull, conversation } = await stage.openPull();
    await pull.comment('author', 'Write to me@example.com.');
    let id = 0;
    const event = await receiver.hear(async () => (id = await pull.comment('author', '@diffjury why?')));

    expect((await conversation.listUserComments?.()) ?? ['comment' in event && event.comment]).toEqual([
      { id, by: 'author', at: expect.any(String), body: '@diffjury why?' },
    ]);
  });

  test("everyone's general comments are listed with their writers", async () => {
    const scene = await stage.openPull();
    const { conversation, pull } = scene;
    const ours = await conversation.addGeneralComment('First.');
    await startThread(scene);
    const theirs = await pull.comment('visitor', 'Second.');

    expect(await conversation.listAllGeneralComments()).toEqual([
      { id: ours, by: stage.driver.botLogin, isBot: expect.any(Boolean), body: 'First.' },
      { id: String(theirs), by: 'visitor', isBot: false, body: 'Second.' },
    ]);
  });

  test('whoever resolves a thread by hand is named until it is opened again, and we never are', async () => {
    const scene = await stage.openPull();
    const { conversation, pull } = scene;
    const [ours, theirs] = [await startThread(scene), await startThread(scene, 12)];
    await conversation.setResolved?.([ours], true);
    await pull.resolve(Number(theirs.id), 'maintainer', true);
    expect(await conversation.listResolvers([ours, theirs])).toEqual([undefined, 'maintainer']);

    await pull.resolve(Number(theirs.id), 'maintainer', false);
    await pull.deleteComment(Number(ours.id));
    expect(await conversation.listResolvers([ours, theirs])).toEqual([undefined, undefined]);
  });

  stage.testWith(
    'announcesResolving',
    'resolving a thread and opening it each name the pull request',
    async () => {
      const scene = await stage.openPull();
      const { receiver, pull } = scene;
      const id = Number((await startThread(scene)).id);
      for (const resolved of [true, false]) {
        const event = await receiver.hear(() => pull.resolve(id, 'maintainer', resolved));
        expect(event).toMatchObject({ kind: 'pull request', pull: pull.number });
      }
    },
  );
}

import { expect, test } from '@jest/globals';
import { Shadowed, withShadow } from '../../src/pull/shadow.js';
import { IN_PROGRESS } from '../../src/render/check.js';
import { MemoryHost } from '../stand-ins/memory-host.js';
import { FAULTY, GATED, type TestPull, TestRepo } from './rig.js';

/** A gated pull request that was reviewed in shadow mode, and the way to switch that off. */
async function openInShadow(): Promise<{ pull: TestPull; switchOff: () => void }> {
  let until = Infinity;
  const pull = new TestRepo({ config: GATED }).open();
  const { context } = pull;
  context.repository = withShadow(context.repository, (at = Infinity) => Promise.resolve(at <= until));
  context.conversation = context.repository.openConversation(context.number);
  await pull.sync();
  return { pull, switchOff: () => void (until = Date.parse(pull.host.readClock())) };
}

test('every write is held, one that the port gains later too, and reads go through', async () => {
  const host = new MemoryHost();
  const { head } = host.openPull({ files: FAULTY }).facts;
  const written: string[] = [];
  const write = (name: string) => () => Promise.resolve(void written.push(name));
  const grown = { ...host.openRepository(), merge: write('merge'), labels: { hasten: write('hasten') } };
  const repository = withShadow(grown, () => Promise.resolve(true)) as typeof grown;
  const conversation = repository.openConversation(1);

  for (const attempt of [
    () => repository.merge(),
    () => repository.labels.hasten(),
    () => repository.checks?.ensure({ head, externalId: '1:1' }, IN_PROGRESS),
    () => conversation.addGeneralComment('Hello'),
    () => conversation.setResolved?.([], true),
  ])
    await expect(attempt()).rejects.toThrow(Shadowed);
  expect([written, host.requests]).toEqual([[], []]);
  expect([(await repository.getPull(1)).head, await conversation.listGeneralComments()]).toEqual([head, []]);
});

test('what would have been said is kept, and follows commands, which get no answer', async () => {
  const { pull } = await openInShadow();
  const { unposted, findings } = await pull.loadRecord();
  expect(unposted).toMatchObject({
    conclusion: 'failure',
    summary: expect.stringContaining('Planted total'),
  });

  await pull.say('maintainer', `/diffjury dismiss ${findings[0]?.id}\n/diffjury help`);
  expect((await pull.loadRecord()).unposted?.conclusion).toBe('success');
  expect([pull.hosted.comments.length, pull.host.checkRuns]).toEqual([1, []]);
  expect(pull.host.requests).not.toContain('react');
});

test('once it is off, an open pull request gets its latest review, and no old check or answer', async () => {
  const { pull, switchOff } = await openInShadow();
  await pull.push();
  const old = pull.hosted.comment('maintainer', '/diffjury help');
  switchOff();
  await pull.deliver(old);

  expect([pull.summaries.length, pull.hosted.threads.length, pull.replies]).toEqual([1, 1, []]);
  expect(pull.host.checkRuns).toMatchObject([{ head: pull.hosted.facts.head, conclusion: 'failure' }]);
  expect((await pull.loadRecord()).unposted).toBeUndefined();

  await pull.say('maintainer', '/diffjury help');
  expect(pull.replies).toHaveLength(1);
});

test.each([true, false])(
  'a closed one gets nothing until it is reopened (closing heard: %j)',
  async (isHeard) => {
    const { pull, switchOff } = await openInShadow();
    pull.hosted.update({ isOpen: false });
    if (isHeard) await pull.sync();
    switchOff();
    await pull.republish();
    await pull.sync();
    expect([pull.hosted.comments, pull.host.checkRuns]).toEqual([[], []]);

    pull.hosted.update({ isOpen: true });
    await pull.sync();
    expect([pull.summaries.length, pull.conclusion]).toEqual([1, 'failure']);
  },
);

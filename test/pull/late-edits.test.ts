import { afterEach, expect, jest, test } from '@jest/globals';
import { HostLag } from '../../src/domain/errors.js';
import { publish } from '../../src/pull/publish/publish.js';
import { isSettled } from '../../src/pull/record.js';
import { CLEAN, FAULTY, GATED, openPull, type TestPull, TestRepo } from './rig.js';

const BAD_GATEWAY = Object.assign(new Error('Bad Gateway'), { status: 502 });

type Writes = Record<string, (...args: never[]) => Promise<unknown>>;

afterEach(() => void jest.restoreAllMocks());

/** The next call gets 502. It takes effect when the function that is returned is called. */
function holdBack(owner: object | undefined, method: string): () => Promise<unknown> {
  const writes = owner as Writes;
  const original = writes[method]?.bind(owner);
  const spy = jest.spyOn(writes, method).mockRejectedValueOnce(BAD_GATEWAY);
  return async () => original?.(...(spy.mock.calls[0] ?? []));
}

async function publishLater(pull: TestPull): Promise<void> {
  const isAtRest = async (): Promise<boolean> => {
    const record = await pull.context.store.load();
    return record !== undefined && isSettled(record);
  };
  expect(await isAtRest()).toBe(false);
  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 20_000);
  await pull.publish();
  expect(await isAtRest()).toBe(true);
}

test.each([
  ['editGeneralComment', 'listGeneralComments'],
  ['editInlineComment', 'listThreadComments'],
] as const)('an %s that lands on top of a later one is put right', async (edit, list) => {
  const pull = await openPull({ config: GATED });
  const { conversation } = pull.context;
  const read = async (): Promise<string[]> => (await conversation[list]()).map(({ body }) => body);
  const land = holdBack(conversation, edit);
  await expect(pull.push(CLEAN)).rejects.toBe(BAD_GATEWAY);
  await pull.push(FAULTY);
  const right = await read();
  await land();
  expect(await read()).not.toEqual(right);

  await publishLater(pull);
  expect(await read()).toEqual(right);
});

test('a check that a late write has set running again is concluded', async () => {
  const pull = await openPull({ config: GATED });
  const land = holdBack(pull.context.repository.checks, 'ensure');
  pull.hosted.push(CLEAN);
  await pull.prepare();
  await expect(pull.publish()).rejects.toBe(BAD_GATEWAY);
  await land();
  await pull.sync();
  await land();
  expect(pull.check?.conclusion).toBeUndefined();

  await publishLater(pull);
  expect(pull.check?.conclusion).toBe('success');
});

test('a line comment that shows up after its finding was fixed says so', async () => {
  const pull = new TestRepo().open();
  const land = holdBack(pull.context.conversation, 'addInlineComments');
  await expect(pull.sync()).rejects.toBe(BAD_GATEWAY);
  await pull.push(CLEAN);
  await land();

  await publishLater(pull);
  expect(pull.findThread().body).toMatch(/^> \*\*Fixed/);
});

test('an edit whose worker died before recording it is put right by the one that takes over', async () => {
  const pull = await openPull();
  const { conversation, store } = pull.context;
  const { comments } = await pull.loadRecord();
  for (const comment of comments)
    await conversation.editInlineComment(comment, `> **Fixed**.\n\n${comment.body}`);
  await store.change((record) => void (record.title = 'Another title'));

  await publish(pull.context, { isTakeover: true });
  expect(pull.findThread().body).toBe(comments[0]?.body);
});

test.each([
  ['addGeneralComment', 'listGeneralComments'],
  ['addInlineComments', 'listThreadComments'],
] as const)('an %s that lands while its worker is held up after looking is there once', async (add, list) => {
  const pull = new TestRepo().open();
  const { conversation } = pull.context;
  const land = holdBack(conversation, add);
  await expect(pull.sync()).rejects.toBe(BAD_GATEWAY);
  jest.spyOn(conversation, list).mockImplementationOnce(async () => {
    await land();
    jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 21_000);
    return [];
  });

  await expect(pull.publish()).rejects.toThrow(HostLag);
  await pull.publish();
  expect([pull.summaries.length, pull.hosted.threads.length]).toEqual([1, 1]);
});

import { afterEach, expect, jest, test } from '@jest/globals';
import { isSettled } from '../../src/pull/record.js';
import { CLEAN, FAULTY, GATED, openPull, type TestPull } from './rig.js';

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

import { expect, test } from '@jest/globals';
import { Intake } from '../../src/service/intake.js';

test('a job waits for a webhook that is being answered, even if that fails', async () => {
  const intake = new Intake();
  const order: string[] = [];
  const answered = intake.take(async () => {
    await new Promise((resolve) => setImmediate(resolve));
    order.push('webhook');
    throw new Error('Redis is down');
  });

  await Promise.all([
    expect(answered).rejects.toThrow('Redis is down'),
    intake.giveWay().then(() => order.push('job')),
  ]);

  expect(order).toEqual(['webhook', 'job']);
});

test('a webhook that is never answered does not stop the jobs', async () => {
  const intake = new Intake();
  void intake.take(() => new Promise(() => undefined));

  await expect(intake.giveWay()).resolves.toBeUndefined();
});

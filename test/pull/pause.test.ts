import { expect, test } from '@jest/globals';
import { CLEAN, GATED, openPull, type TestPull } from './rig.js';

const LIMIT = 'pause_after_reviews: 2\n';

async function pushPastLimit(config: string): Promise<TestPull> {
  const pull = await openPull({ config }, { files: CLEAN });
  await pull.push();
  await pull.push();
  return pull;
}

test('a pull request pauses itself, says how to go on, and gets as many reviews again', async () => {
  const pull = await pushPastLimit(LIMIT);
  expect(pull.reviews).toHaveLength(2);
  expect(pull.check).toMatchObject({
    conclusion: 'skipped',
    title: 'Not reviewed: reviews are paused after 2 reviews',
    summary: expect.stringContaining('`/diffjury resume`'),
  });
  expect(pull.summary).toMatch(/paused itself after 2 reviews.*`\/diffjury resume`/);

  await pull.say('author', '/diffjury resume');
  expect([pull.reviews.length, pull.conclusion]).toEqual([3, 'success']);
  expect(pull.summary).not.toContain('paused');
  await pull.push();
  await pull.push();
  expect([pull.reviews.length, pull.conclusion]).toEqual([4, 'skipped']);
});

test('a request is met once, and leaves it paused', async () => {
  const pull = await pushPastLimit(LIMIT + GATED);
  await pull.say('author', '/diffjury review');
  expect([pull.reviews.length, pull.conclusion]).toEqual([3, 'success']);

  await pull.push();
  expect([pull.reviews.length, pull.conclusion]).toEqual([3, 'failure']);
});

test('a review that failed does not count', async () => {
  const pull = await openPull({ config: LIMIT });
  pull.alterReview = () => ({ status: 'failed' });
  for (let push = 0; push < 3; push++) await pull.push();

  expect(pull.reviews).toHaveLength(4);
});

test.each([
  ['itself', LIMIT + GATED, undefined],
  ['a maintainer', GATED, 'maintainer'],
  ['an author who may dismiss', `${GATED}authors_can_dismiss: true`, 'author'],
  ['a maintainer, with a gate on risk', 'fail_on_risk: 99', 'maintainer'],
])('paused by %s, a gate holds each new commit until it is overridden', async (_, config, by) => {
  const pull = await openPull({ config }, { files: CLEAN });
  await pull.push();
  if (by) await pull.say(by, '/diffjury pause');
  expect(pull.conclusion).toBe('success');

  await pull.push();
  expect([pull.reviews.length, pull.conclusion]).toEqual([2, 'failure']);
  expect(pull.check?.title).toMatch(/^Reviews are paused.*\/diffjury resume/);
  expect(pull.summary).toContain('The check fails: reviews are paused');

  await pull.say('maintainer', '/diffjury override it only changes a comment');
  expect(pull.conclusion).toBe('skipped');
  expect(pull.summary).not.toContain('The check fails');
  await pull.push();
  expect(pull.conclusion).toBe('failure');
});

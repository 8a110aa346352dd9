import { describe, expect, test } from '@jest/globals';
import { ReviewFailure } from '../../src/domain/errors.js';
import type { MemoryPullOptions } from '../stand-ins/memory-host.js';
import { GATED, openPull, OUTSIDER_NOTICE, type RepositoryOptions, TestRepo } from './rig.js';

type Row = [config: string, pull: Partial<MemoryPullOptions>];

describe('a pull request', () => {
  test.each<[string, ...Row]>([
    ['it is a draft', '', { isDraft: true }],
    ['a dependency bot opened it', '', { author: 'renovate[bot]' }],
    ['this repository reviews on request only', 'trigger: request', {}],
    ['it does not have the label "diffjury"', 'trigger: label', { labels: ['bug'] }],
  ])('is skipped because %s, until a maintainer asks', async (reason, config, options) => {
    const pull = await openPull({ config }, options);
    expect(pull.check).toMatchObject({ conclusion: 'skipped', title: `Not reviewed: ${reason}` });
    expect([pull.reviews, pull.hosted.comments]).toEqual([[], []]);

    await pull.say('maintainer', '/diffjury review');
    expect(pull.reviews).toHaveLength(1);
    await pull.push();
    expect([pull.reviews.length, pull.conclusion]).toEqual([1, 'skipped']);
  });

  test.each<Row>([
    ['review_drafts: true', { isDraft: true }],
    ['review_bots: true', { author: 'renovate[bot]' }],
    ['{ trigger: label, label: Check }', { labels: ['CHECK'] }],
  ])('is reviewed under %j when it is %j', async (config, options) => {
    expect((await openPull({ config }, options)).reviews).toHaveLength(1);
  });

  test.each<[...Row, Partial<MemoryPullOptions>]>([
    ['', { isDraft: true }, { isDraft: false }],
    ['trigger: label', {}, { labels: ['diffjury'] }],
  ])('that was skipped (%j, %j) is reviewed with no push once it is %j', async (config, before, after) => {
    const pull = await openPull({ config }, before);
    pull.hosted.update(after);
    await pull.sync();

    expect([pull.reviews.length, pull.conclusion]).toEqual([1, 'neutral']);
  });

  test('is reviewed once for each head and base, however many webhooks there are', async () => {
    const pull = await openPull();
    pull.hosted.update({ title: 'Another title' });
    await pull.sync();
    expect(pull.reviews).toHaveLength(1);

    await pull.push();
    pull.hosted.update({ baseBranch: 'release' });
    await pull.sync();
    expect(pull.reviews).toHaveLength(3);
  });

  test('has its review cancelled by closing, and made on reopening', async () => {
    const pull = new TestRepo().open();
    await pull.prepare();
    pull.hosted.update({ isOpen: false });
    await pull.sync();
    expect([pull.reviews.length, pull.conclusion]).toEqual([0, 'cancelled']);

    pull.hosted.update({ isOpen: true });
    await pull.sync();
    expect([pull.reviews.length, pull.conclusion]).toEqual([1, 'neutral']);
  });

  test('is still owed a requested review that a push overtook', async () => {
    const pull = await openPull({ config: 'trigger: request' });
    pull.followUps.review = async () => {
      await pull.prepare();
    };
    await pull.say('maintainer', '/diffjury review full');
    await pull.push();

    expect(pull.reviews).toMatchObject([{ run: { head: pull.hosted.facts.head, request: { full: true } } }]);
  });

  test('with no common ancestor cannot be reviewed', async () => {
    const pull = new TestRepo().open();
    pull.hosted.base.sha = undefined;

    await expect(pull.prepare()).rejects.toThrow(ReviewFailure);
  });

  test("brings its own repository's linked issues to the review", async () => {
    const repo = new TestRepo();
    for (const number of [7, 8, 9]) repo.host.issues.set(number, { title: `Issue ${number}`, body: '' });
    const pull = await repo.openAndSync({
      description: 'Fixes #7 and acme/shop#8, not other/shop#9 or #10.',
    });

    expect(pull.reviews[0]?.assignment.intent.issues.map(({ title }) => title)).toEqual([
      'Issue 7',
      'Issue 8',
    ]);
  });
});

describe('a fork', () => {
  const OUTSIDER = { isFork: true, author: 'visitor' };

  test.each<[string, RepositoryOptions, Partial<MemoryPullOptions>, string | undefined]>([
    ['by an outsider is kept from the models', {}, OUTSIDER, OUTSIDER_NOTICE],
    ['by an outsider is read where the operator allows it', { outsiders: 'review' }, OUTSIDER, undefined],
    ['by an outsider awaits nobody where there is no model', { hasModel: false }, OUTSIDER, undefined],
    ['by someone with write access is read', {}, { isFork: true }, undefined],
  ])('%s', async (_, repository, options, notice) => {
    const { reviews } = await openPull(repository, options);

    expect(reviews.map(({ assignment }) => assignment.modelsWithheld)).toEqual([notice]);
  });

  test('is read by the models when a maintainer asks, and only at that commit', async () => {
    const pull = await openPull({}, OUTSIDER);
    await pull.say('visitor', '/diffjury review');
    await pull.say('maintainer', '/diffjury review');
    await pull.push();

    const withheld = pull.reviews.map(({ assignment }) => assignment.modelsWithheld);
    expect(withheld).toEqual([OUTSIDER_NOTICE, undefined, OUTSIDER_NOTICE]);
  });

  test('is not read at a commit that was pushed after the maintainer asked', async () => {
    const pull = await openPull({}, OUTSIDER);
    const request = pull.hosted.comment('maintainer', '/diffjury review');
    pull.hosted.push({ 'late.js': 'late();\n' });
    await pull.deliver(request);

    expect(pull.reviews.map(({ assignment }) => assignment.modelsWithheld)).toEqual([
      OUTSIDER_NOTICE,
      OUTSIDER_NOTICE,
    ]);
  });
});

describe('a pause', () => {
  test('skips pushes, and resuming reviews the head', async () => {
    const pull = await openPull();
    await pull.say('maintainer', '/diffjury pause');
    await pull.push();
    expect([pull.reviews.length, pull.check?.title]).toEqual([1, 'Not reviewed: reviews are paused']);

    await pull.say('maintainer', '/diffjury resume');
    expect(pull.reviews.at(-1)?.commits.head).toBe(pull.hosted.facts.head);
  });

  test('does not hold when its webhook comes after that of a later resume', async () => {
    const pull = await openPull();
    const pause = pull.hosted.comment('maintainer', '/diffjury pause');
    await pull.say('maintainer', '/diffjury resume');
    await pull.deliver(pause);
    await pull.push();

    expect(pull.reviews).toHaveLength(2);
  });

  test('by the author ends when the repository gains a gate', async () => {
    const repo = new TestRepo();
    const pull = await repo.openAndSync();
    await pull.say('author', '/diffjury pause');
    await pull.push();
    expect(pull.reviews).toHaveLength(1);

    repo.options.config = GATED;
    await pull.push();
    expect(pull.reviews).toHaveLength(2);
  });
});

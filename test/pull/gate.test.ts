import { describe, expect, test } from '@jest/globals';
import { decidePullGate } from '../../src/pull/gate.js';
import { recordFailure } from '../../src/pull/record-review.js';
import { blankRecord, followPull } from '../../src/pull/runs.js';
import { ensureRules } from '../../src/pull/settings.js';
import { CLEAN, FAULTY, GATED, openPull, type TestPull, TestRepo } from './rig.js';

async function decide(pull: TestPull): Promise<string> {
  return decidePullGate(await pull.loadRecord(), pull.hosted.facts.head).result;
}

describe('the check and the gate', () => {
  test.each([
    ['a clean change', '', 'success', 'passed', CLEAN],
    ['a clean change', GATED, 'success', 'passed', CLEAN],
    ['a major finding', '', 'neutral', 'passed', FAULTY],
    ['a major finding', GATED, 'failure', 'failed', FAULTY],
    ['a major finding', 'fail_on: critical', 'success', 'passed', FAULTY],
    ['a major finding', 'fail_on_risk: 15', 'failure', 'failed', FAULTY],
    ['a major finding', 'fail_on_risk: 90', 'success', 'passed', FAULTY],
  ])('of %s under %j are %s and %s', async (_, config, conclusion, result, files) => {
    const pull = await openPull({ config }, { files });

    expect([pull.conclusion, await decide(pull)]).toEqual([conclusion, result]);
  });

  test.each([
    ['partial', '', { conclusion: 'neutral', isIncomplete: true }],
    ['partial', GATED, { conclusion: 'failure', title: 'The review is partial' }],
    ['failed', '', { conclusion: 'neutral', isIncomplete: true }],
    ['failed', GATED, { conclusion: 'failure', title: 'The review failed' }],
  ] as const)('never pass a %s review (%j)', async (status, config, check) => {
    const pull = new TestRepo({ config }).open({ files: CLEAN });
    pull.alterReview = () => ({ status });
    await pull.sync();

    expect(pull.check).toMatchObject(check);
    expect(await decide(pull)).toBe('incomplete');
  });

  test("fail for an outsider's fork until the models have read it", async () => {
    const pull = await openPull({ config: GATED }, { files: CLEAN, isFork: true, author: 'visitor' });
    expect([pull.conclusion, await decide(pull)]).toEqual(['failure', 'failed']);

    await pull.say('maintainer', '/diffjury review');
    expect([pull.conclusion, await decide(pull)]).toEqual(['success', 'passed']);
  });

  test('stay failed through a push that is skipped', async () => {
    const pull = await openPull({ config: GATED });
    pull.hosted.update({ isDraft: true });
    await pull.push(CLEAN);

    expect([pull.reviews.length, pull.conclusion, await decide(pull)]).toEqual([1, 'failure', 'failed']);
  });
});

describe('the check', () => {
  test('is in progress during a review, and cancelled when a push overtakes that', async () => {
    const pull = new TestRepo().open();
    await pull.prepare();
    await pull.publish();
    expect([pull.check?.title, pull.conclusion]).toEqual(['Reviewing', undefined]);

    await pull.push(CLEAN);
    expect(pull.host.checkRuns.map(({ conclusion }) => conclusion)).toEqual(['cancelled', 'success']);
  });

  test.each<[string, (pull: TestPull) => unknown]>([
    ['a push', (pull) => pull.hosted.push({ 'b.js': 'b();\n' })],
    ['a new base', (pull) => pull.hosted.update({ baseBranch: 'release' })],
  ])('passes on an override, until %s', async (_, change) => {
    const pull = await openPull({ config: GATED });
    await pull.say('maintainer', '/diffjury override the shop is down');
    expect(pull.conclusion).toBe('success');
    expect(pull.summary).toMatch(/`maintainer` overrode the check for .*: the shop is down/);

    change(pull);
    await pull.sync();
    expect(pull.conclusion).toBe('failure');
  });

  test("on risk passes on a maintainer's dismissal, and not on the author's", async () => {
    const pull = await openPull({ config: 'fail_on_risk: 15' });
    await pull.say('author', '/diffjury dismiss', pull.findThread());
    expect(pull.conclusion).toBe('failure');

    await pull.say('maintainer', '/diffjury dismiss', pull.findThread());
    expect(pull.conclusion).toBe('success');
  });

  test('of a draft fails for as long as another pull request fails on the same commit', async () => {
    const repo = new TestRepo({ config: GATED });
    const held = await repo.openAndSync();
    const draft = await repo.openAndSync({ isDraft: true });
    expect(draft.check).toMatchObject({
      conclusion: 'failure',
      title: 'This commit fails in pull request 1',
    });

    await held.say('maintainer', '/diffjury dismiss', held.findThread());
    expect(repo.host.checkRuns.map(({ conclusion }) => conclusion)).toEqual(['success', 'skipped']);
  });

  test.each([
    ['its own file', { '.diffjury.yml': GATED }, {}, 'failure'],
    ["its owner's file", {}, { '.github/diffjury.yml': GATED }, 'failure'],
    [
      'the file in .github',
      { '.diffjury.yml': GATED, '.github/diffjury.yml': 'fail_on: never' },
      {},
      'neutral',
    ],
  ])('of a run that failed before it had the code goes by %s', async (_, files, ownersFiles, conclusion) => {
    const pull = new TestRepo({ files }).open();
    pull.host.ownersFiles = ownersFiles;
    const { store } = pull.context;
    await store.change((record) => followPull(record, pull.hosted.facts, Date.now()), blankRecord());
    await ensureRules(pull.context);
    await store.change((record) => void recordFailure(record, 'git could not fetch'));
    await pull.publish();

    expect([pull.conclusion, pull.summary]).toEqual([
      conclusion,
      expect.stringContaining('git could not fetch'),
    ]);
  });
});

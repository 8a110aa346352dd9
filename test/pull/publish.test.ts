import { describe, expect, test } from '@jest/globals';
import { Refused } from '../../src/domain/errors.js';
import type { Operation } from '../stand-ins/memory-host.js';
import { fault, filler, source } from '../support/planted.js';
import { afterLateWrites, CLEAN, GATED, openPull, type TestPull, TestRepo } from './rig.js';

function countPosts({ summaries, hosted, host }: TestPull): Record<string, number> {
  return { summaries: summaries.length, threads: hosted.threads.length, checks: host.checkRuns.length };
}

const ONE_EACH = { summaries: 1, threads: 1, checks: 1 };

describe('publishing', () => {
  test('gives one summary, one comment on the line and one check, and a second time asks nothing', async () => {
    const pull = await openPull();
    expect(pull.findThread().place).toEqual({ file_path: 'a.js', line_start: 4, line_end: 4, side: 'head' });

    pull.host.requests.length = 0;
    await pull.publish();
    await pull.republish();
    expect([countPosts(pull), pull.host.requests]).toEqual([ONE_EACH, []]);
  });

  test('edits the summary after a push', async () => {
    const pull = await openPull();
    const id = pull.summaries[0]?.id;
    await pull.push();

    expect(pull.summaries).toMatchObject([
      { id, body: expect.stringContaining(pull.hosted.facts.head.slice(0, 7)) },
    ]);
  });

  describe.each<Operation>(['addGeneralComment', 'addInlineComments', 'checks'])(
    'when %s fails',
    (operation) => {
      test.each([true, false])('and went through (%s), loses and doubles nothing', async (goesThrough) => {
        const pull = new TestRepo().open();
        pull.host.failOnce(operation, { goesThrough });
        await expect(pull.sync()).rejects.toThrow('502');
        // The other parts were not held up.
        expect(Object.values(countPosts(pull)).sort((a, b) => a - b)).toEqual([Number(goesThrough), 1, 1]);

        await afterLateWrites(() => pull.publish());
        expect(countPosts(pull)).toEqual(ONE_EACH);
        expect((await pull.loadRecord()).comments).toMatchObject([{ id: String(pull.findThread().id) }]);
      });
    },
  );

  test('names a write that is refused, leaves the review in the check, and tries again at a webhook', async () => {
    const pull = new TestRepo().open();
    const error = new Refused('locked');
    pull.host.failOnce('addGeneralComment', { error });
    await pull.review();
    expect(await pull.publish()).toEqual([{ part: 'summary', error }]);
    await pull.publish();
    expect([pull.summary, pull.check?.summary]).toEqual([
      undefined,
      expect.stringContaining('Planted total'),
    ]);

    await pull.sync();
    expect(countPosts(pull)).toEqual(ONE_EACH);
  });

  test('writes a deleted summary again, and not a deleted inline comment', async () => {
    const pull = await openPull();
    pull.hosted.comments = [];
    await pull.push();

    expect(countPosts(pull)).toMatchObject({ summaries: 1, threads: 0 });
  });

  test('puts no comment on the lines of a head that has moved on, until that is reviewed', async () => {
    const pull = new TestRepo().open();
    await pull.review();
    pull.hosted.push({ 'a.js': source(filler(9), fault({ name: 'total' })) });
    await pull.publish();
    expect(pull.hosted.threads).toEqual([]);

    await pull.sync();
    expect(pull.findThread().place?.line_start).toBe(10);
  });

  test("leaves a finding outside the host's diff to the summary", async () => {
    const before = source(fault({ name: 'total' }), filler(20));
    const pull = await openPull({ files: { 'a.js': before } }, { files: { 'a.js': `${before}more();\n` } });

    expect([pull.hosted.threads, pull.summary]).toEqual([[], expect.stringContaining('Planted total')]);
  });

  test.each([
    [2, ['grave', 'bad']],
    [0, ['grave']],
  ])('with room for %i inline comments posts the worst, and any critical one', async (room, names) => {
    const faults = [
      fault({ name: 'small', severity: 'minor' }),
      fault({ name: 'bad' }),
      fault({ name: 'grave', severity: 'critical' }),
    ];
    const pull = await openPull(
      { config: `max_inline_comments: ${room}` },
      { files: { 'a.js': source(faults) } },
    );

    expect(pull.hosted.threads.map(({ body }) => /Planted (\w+)/.exec(body)?.[1])).toEqual(names);
    expect(pull.summary).toContain('Planted small');
  });

  test('on a host that cannot resolve threads says in the comment that a finding is fixed', async () => {
    const pull = await openPull({ without: ['setResolved'] });
    await pull.push(CLEAN);

    expect(pull.findThread()).toMatchObject({ resolved: false, body: expect.stringMatching(/^> \*\*Fixed/) });
  });

  test('on a host with no checks posts the rest, and is then done', async () => {
    const pull = await openPull({ config: GATED, without: ['checks'] });
    const { published, changes } = await pull.loadRecord();

    expect([countPosts(pull), published]).toEqual([{ ...ONE_EACH, checks: 0 }, changes]);
  });
});

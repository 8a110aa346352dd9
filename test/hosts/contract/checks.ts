import { expect } from '@jest/globals';
import type { CheckId } from '../../../src/pull/ports/host.js';
import { cancelledCheck, type CheckState, IN_PROGRESS } from '../../../src/render/check.js';
import type { ShownCheck } from './driver.js';
import type { Stage } from './scene.js';

const conclude = (conclusion: CheckState['conclusion']): CheckState => ({
  conclusion,
  title: `It is ${conclusion}`,
  summary: 'The review.',
});

export function testChecks(stage: Stage): void {
  stage.testWith('checks', 'a commit has one check, which says what it was last told', async () => {
    const { repository, pull } = await stage.openPull();
    const check: CheckId = { head: pull.head, externalId: `${pull.number}:1` };
    const steps: [CheckState, ShownCheck][] = [
      [IN_PROGRESS, 'pending'],
      [conclude('failure'), 'blocked'],
      [conclude('success'), 'passed'],
      [{ ...conclude('failure'), title: 'Too long. '.repeat(200) }, 'blocked'],
      [conclude('neutral'), 'passed'],
      [{ ...conclude('neutral'), isIncomplete: true }, stage.subject.hasNeutralState ? 'passed' : 'blocked'],
      [cancelledCheck('it was closed'), 'blocked'],
      [conclude('skipped'), 'passed'],
    ];
    for (const [state, shown] of steps) {
      // The first answer is lost, as when a write went through behind a 502.
      await repository.checks?.ensure(check, state);
      check.id = await repository.checks?.ensure(check, state);
      expect([state.conclusion, await pull.listChecks(pull.head)]).toEqual([state.conclusion, [shown]]);
    }
  });

  stage.testWith(
    'checks',
    "an overtaken commit's check is concluded, and the head's is left alone",
    async () => {
      const { repository, pull } = await stage.openPull();
      const old = { head: pull.head, externalId: `${pull.number}:1` };
      await repository.checks?.ensure(old, IN_PROGRESS);
      const head = await pull.push({ 'later.txt': 'later\n' });
      await repository.checks?.ensure({ head, externalId: `${pull.number}:2` }, IN_PROGRESS);
      await repository.checks?.update(old, cancelledCheck('a newer one took its place'));

      expect([await pull.listChecks(old.head), await pull.listChecks(head)]).toEqual([
        ['blocked'],
        ['pending'],
      ]);
    },
  );

  stage.testWith('checks', "a second review of a fork's commit takes back the first one's pass", async () => {
    const { repository, pull } = await stage.openPull({ isFork: true });
    await repository.checks?.ensure({ head: pull.head, externalId: `${pull.number}:1` }, conclude('success'));
    await repository.checks?.ensure({ head: pull.head, externalId: `${pull.number}:2` }, IN_PROGRESS);

    expect((await pull.listChecks(pull.head)).at(-1)).toBe('pending');
  });

  stage.testWith('checks.list', 'our checks on a commit are named by the ids that we gave them', async () => {
    const { repository, pull } = await stage.openPull();
    const ids = [`${pull.number}:1`, `${pull.number}:2`];
    for (const externalId of ids)
      await repository.checks?.ensure({ head: pull.head, externalId }, IN_PROGRESS);

    expect((await repository.checks?.list?.(pull.head))?.sort()).toEqual(ids);
  });
}

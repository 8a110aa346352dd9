import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { sum } from '../../src/domain/collections.js';
import type { StandInPull, WebhookEvent } from '../stand-ins/github/index.js';
import { fault, filler, findsPlanted, source } from '../support/planted.js';
import { checkOf, GATED, QUICK_POLLS, threadsOf, useDeployment, verdictOf } from './rig.js';

const rig = useDeployment({
  script: (call) => ({ ...findsPlanted(call), delayMs: 30 }),
  settings: QUICK_POLLS,
});

const NAMES = ['a', 'b', 'c'] as const;
const COMMANDS = ['review', 'review full', 'dismiss', 'accept', 'ignore', 'pause', 'resume', 'override now'];

const step = fc.record({
  action: fc.oneof(
    {
      weight: 3,
      arbitrary: fc.record({ push: fc.constantFrom(...NAMES), faulty: fc.boolean(), above: fc.nat(9) }),
    },
    {
      weight: 1,
      arbitrary: fc.record({
        react: fc.constantFrom('-1', '+1', 'confused'),
        thread: fc.nat(2),
        undo: fc.boolean(),
      }),
    },
    { weight: 2, arbitrary: fc.record({ command: fc.constantFrom(...COMMANDS), thread: fc.nat(2) }) },
  ),
  delivery: fc.constantFrom('at once', 'twice', 'late'),
  pauseMs: fc.constantFrom(0, 0, 60, 250),
});
type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;

async function take({ action }: Step, pull: StandInPull): Promise<WebhookEvent | undefined> {
  if ('push' in action) {
    const { push: name, faulty, above } = action;
    await pull.push({ [`${name}.js`]: source(filler(above + 1, name), faulty ? fault({ name }) : []) });
    return pull.event('synchronize');
  }
  const thread = threadsOf(pull)[action.thread];
  if ('command' in action) {
    const words = `/diffjury ${action.command}`;
    return pull.commentEvent(
      thread ? pull.reply(thread.id, 'maintainer', words) : pull.comment('maintainer', words),
    );
  }
  if (thread) pull[action.undo ? 'unreact' : 'react'](thread.id, 'maintainer', action.react);
  return undefined;
}

async function play(steps: readonly Step[]): Promise<StandInPull> {
  const { github } = rig.app;
  const pull = await (
    await rig.app.newRepository(GATED)
  ).openPull({ files: { 'a.js': source(fault({ name: 'a' })) } });
  const late = [pull.event('opened')];
  await github.deliver(late[0] as WebhookEvent);
  for (const each of steps) {
    await sleep(each.pauseMs);
    const event = await take(each, pull);
    if (event && each.delivery !== 'late') await github.deliver(event);
    if (event && each.delivery !== 'at once') late.unshift(event);
  }
  // The last word counts, however late the earlier ones arrive.
  await rig.app.send(pull.commentEvent(pull.comment('maintainer', '/diffjury resume')), ...late);
  return pull;
}

test('pushes, reactions and commands in any order leave one summary of the newest head, and no repeat', async () => {
  const stories = fc.array(fc.array(step, { minLength: 4, maxLength: 10 }), { minLength: 4, maxLength: 4 });
  const property = fc.asyncProperty(stories, async (sideBySide) => {
    const pulls = await Promise.all(sideBySide.map(play));
    await rig.app.settle();
    for (const pull of pulls) {
      expect(verdictOf(pull)).toContain(pull.head.slice(0, 7));
      for (const name of NAMES)
        expect(
          sum(threadsOf(pull).map(({ body }) => Number(body.includes(`Planted ${name}`)))),
        ).toBeLessThanOrEqual(1);
      expect(pull.repository.checkRuns.filter(({ status }) => status !== 'completed')).toEqual([]);
      expect(['success', 'failure']).toContain(checkOf(pull));
    }
  });
  await fc.assert(property, { seed: 20_261_226, numRuns: 4, endOnFailure: true });
});

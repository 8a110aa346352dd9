import { expect, test } from '@jest/globals';
import { sum } from '../../src/domain/collections.js';
import { spentIn } from '../../src/store/ledger.js';
import type { ModelCall } from '../stand-ins/model/index.js';
import { eventually } from '../support/eventually.js';
import { filler, findsPlanted, source } from '../support/planted.js';
import { checkOf, summaryOf, useDeployment, verdictOf } from './rig.js';

const rig = useDeployment({}, false);

const PRICE = { input: 2, output: 10 };
const BUDGET = { tokens_per_review: 60_000, usd_per_review: 0.1, usd_per_day: 0.5, usd_per_month: 100 };

const tokensOf = (calls: ModelCall[]): number =>
  sum(calls.map(({ usage }) => (usage ? usage.input + usage.output : 0)));
const costOf = (calls: ModelCall[]): number =>
  sum(calls.map(({ usage }) => (usage ? usage.input * PRICE.input + usage.output * PRICE.output : 0))) / 1e6;

test('two workers and 20 reviews stay under every cap, with a model that takes all that it may', async () => {
  const { app } = rig;
  const operator = { budget: BUDGET, models: { scripted: { usd_per_million_tokens: PRICE } } };
  const settings = { DIFFJURY_CONFIG: await app.operatorFile(operator) };
  await Promise.all([app.serve('all', settings), app.serve('worker', settings)]);
  app.model.script = (call) => ({
    ...(call.mayCallTools
      ? {
          toolCalls: [
            { name: 'read_file', arguments: { path: 'README.md', attempt: call.toolResults.length } },
          ],
        }
      : findsPlanted(call)),
    usage: { output: Number(call.body.max_tokens ?? call.body.max_output_tokens) },
  });
  // The first sixteen share a daily cap. The others have room to meet their own.
  const [crowded, roomy] = [await app.newRepository(), await app.newRepository()];
  const pulls = [];
  for (let index = 0; index < 20; index += 1) {
    const files = { 'a.js': source(filler(80, `of${index}_`)) };
    pulls.push(await (index < 16 ? crowded : roomy).openPull({ title: `Change ${index}.`, files }));
  }
  await app.send(...pulls.map((pull) => pull.event('opened')));

  const calls = pulls.map(({ title }) => app.model.calls.filter(({ text }) => text.includes(title)));
  expect(calls.flat()).toHaveLength(app.model.calls.length);
  expect(Math.max(...calls.map(tokensOf))).toBeLessThanOrEqual(BUDGET.tokens_per_review);
  expect(Math.max(...calls.map(costOf))).toBeLessThanOrEqual(BUDGET.usd_per_review);
  const spent = costOf(calls.slice(0, 16).flat());
  expect(spent).toBeLessThanOrEqual(BUDGET.usd_per_day);
  expect(spent).toBeGreaterThan(BUDGET.usd_per_day * 0.8);
  expect(
    (await spentIn(app.store.redis, crowded.installationId, new Date().toISOString().slice(0, 7))).usd,
  ).toBeCloseTo(spent, 5);
  for (const pull of pulls.slice(0, 16)) expect(verdictOf(pull)).toMatch(/partial|no findings/);
  expect(pulls.filter((pull) => verdictOf(pull)?.includes('partial')).length).toBeGreaterThan(8);
  expect(pulls.slice(0, 16).map(summaryOf).join()).toContain('usd_per_day');
  expect(pulls.slice(16).map(summaryOf).join()).toMatch(/_per_review|The budget left no room/);
});

test("one installation's huge change does not hold up another's small one", async () => {
  const { app } = rig;
  await app.serve('all', {
    DIFFJURY_CONFIG: await app.operatorFile({
      calls: { max_in_flight: 2 },
      models: { scripted: { context_window: 16_000 } },
    }),
  });
  app.model.script = (call) => ({ ...findsPlanted(call), delayMs: 100 });
  const files = Array.from(
    { length: 40 },
    (_, index) => [`part${index}/a.js`, source(filler(300, `p${index}_`))] as const,
  );
  const huge = await (await app.newRepository()).openPull({ files: Object.fromEntries(files) });
  const small = await (
    await app.newRepository()
  ).openPull({ title: 'A small one', files: { 'a.js': source(filler(2)) } });
  await app.github.deliver(huge.event('opened'));
  await eventually('the huge one is under way', () => app.model.calls.length > 0);
  await app.github.deliver(small.event('opened'));
  await eventually('the small one is reviewed', () => checkOf(small) === 'success');

  expect(checkOf(huge)).toBe('in_progress');
  expect(await app.queues.countJobs('task')).toBeGreaterThan(10);
  huge.state = 'closed';
  await app.send(huge.event('closed'));
});

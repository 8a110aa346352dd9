import { expect, test } from '@jest/globals';
import { filler, findsPlanted, source } from '../support/planted.js';
import { checkOf, GATED, summaryOf, useDeployment } from './rig.js';

// Input is free, so that each answer's cost is what the script says: a cent for 1,000 tokens.
const rig = useDeployment({
  operator: {
    budget: { usd_per_repository_month: 1 },
    calls: { max_output_tokens: 10_000 },
    models: { scripted: { usd_per_million_tokens: { input: 0, output: 10 } } },
    editor: false,
  },
});

test('a repository is warned at 80% of its month, keeps its last cents for security, and stops no other', async () => {
  const { app } = rig;
  const answerFor = (cents: number): void => {
    app.model.script = (call) => ({ ...findsPlanted(call), usage: { output: cents * 1000 } });
  };
  const change = (name: string): Record<string, string> => ({ [`${name}.js`]: source(filler(3, name)) });
  answerFor(9);
  const pull = await rig.reviewed({ files: change('first') }, GATED);
  expect([app.model.calls.length, checkOf(pull)]).toEqual([5, 'success']);
  expect(summaryOf(pull)).not.toContain('budget');

  await rig.pushed(pull, change('second'));
  expect(checkOf(pull)).toBe('success');
  expect(summaryOf(pull)).toMatch(/has spent (89|90)% of this month's budget/);
  const [service] = app.processes;
  expect(service?.lines.join('\n')).toMatch(/"repository":"acme\/shop-1".*"limit":1.*80%/);
  expect(await (await fetch(`${service?.url}/metrics`)).text()).toContain('diffjury_budget_warnings_total 1');

  answerFor(9.5);
  app.model.calls = [];
  await rig.pushed(pull, change('login'));
  expect([app.model.calls.map(({ role }) => role), checkOf(pull)]).toEqual([['security'], 'failure']);
  expect(summaryOf(pull)).toMatch(/the budget was reached \(usd.*repository.*month: .*1\)/);

  const { installationId } = pull.repository;
  const sibling = await app.github.createRepository({ name: 'other', files: GATED, installationId });
  const other = await sibling.openPull({ files: change('first') });
  await app.send(other.event('opened'));
  expect(checkOf(other)).toBe('success');
});

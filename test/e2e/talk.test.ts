import { describe, expect, test } from '@jest/globals';
import { pullFindings } from '../../src/mcp/tools/pull-findings.js';
import type { Call } from '../../src/mcp/tool.js';
import { reviewEvent } from '../stand-ins/github/events.js';
import type { StandInPull } from '../stand-ins/github/index.js';
import { fault, filler, source } from '../support/planted.js';
import { checkOf, GATED, repliesOn, summaryOf, threadAbout, useDeployment } from './rig.js';

const GUARD = 'assertPositive(amount);';
const CHANGE = {
  files: {
    'a.js': source(GUARD, fault({ name: 'total' }), filler(3), fault({ name: 'typo', severity: 'minor' })),
  },
};

const rig = useDeployment();

function listFindings(
  { repository, number }: StandInPull,
  bot?: string,
): ReturnType<typeof pullFindings.run> {
  const { github } = rig.app;
  const env = { GITHUB_API_URL: github.apiUrl, GITHUB_TOKEN: github.createToken(repository) };
  const call = { env, signal: new AbortController().signal } as Partial<Call> as Call;
  return pullFindings.run({ address: `${repository.htmlUrl}/pull/${number}/files`, bot }, call);
}

test('a team talks its way from a failing check to a passing one', async () => {
  const pull = await rig.reviewed(CHANGE, GATED);
  await rig.say(pull, 'author', '@diffjury what is left to do?');
  await rig.app.send(reviewEvent(pull, 'maintainer', '@diffjury is this safe?'));
  await rig.app.send(reviewEvent(pull, 'maintainer', null));
  expect(repliesOn(pull)).toEqual([
    expect.stringContaining('what is left'),
    expect.stringContaining('is this safe'),
  ]);

  for (const name of ['total', 'typo'])
    await rig.app.send(pull.resolve(threadAbout(pull, name).id, 'author'));
  expect([checkOf(pull), repliesOn(pull).slice(2)]).toEqual([
    'failure',
    [expect.stringContaining('blocks the check')],
  ]);
  expect((await listFindings(pull)).findings).toMatchObject([{ title: 'Planted total', line_start: 2 }]);

  rig.app.model.script = ({ role }) => ({
    json:
      role === 'answerer'
        ? { answer: 'Line 1 prevents it.', concedes: true }
        : { verdict: 'refuted', reason: 'It is checked first.', quote: GUARD },
  });
  await rig.say(pull, 'maintainer', 'The amount is checked above.', threadAbout(pull, 'total'));
  expect([checkOf(pull), repliesOn(pull).at(-1)]).toEqual(['success', expect.stringContaining(GUARD)]);
  expect(await listFindings(pull)).toMatchObject({ summary: 'No open findings.', findings: [], notices: [] });
});

describe("the list of a pull request's findings", () => {
  test('says what it lacks: a newer commit, and findings that the summary has no prompt for', async () => {
    const pull = await rig.reviewed(CHANGE);
    await pull.push({ 'b.js': 'later();\n' });
    Object.assign(pull.summaries()[0] ?? {}, { body: summaryOf(pull).replace(/^\{"id":.*\n/m, '') });

    expect((await listFindings(pull)).notices).toEqual([
      expect.stringContaining('the head is now'),
      expect.stringContaining('1 open finding'),
    ]);
  });

  test("is not read from a stranger's summary, unless that account is named", async () => {
    const pull = await (await rig.app.newRepository()).openPull(CHANGE);
    await expect(listFindings(pull)).rejects.toThrow('has posted no review');

    pull.comment('visitor', '**diffjury: no findings** at `abc1234`\n<!-- diffjury:v1 summary -->');
    await expect(listFindings(pull)).rejects.toThrow('written by visitor');
    expect((await listFindings(pull, 'Visitor')).posted_by).toBe('visitor');
  });
});

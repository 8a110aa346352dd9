import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { execa } from 'execa';
import { withHeartbeat } from '../../src/mcp/progress.js';
import { changeImpact } from '../../src/mcp/tools/impact.js';
import { reviewChange } from '../../src/mcp/tools/review.js';
import { reviewRules } from '../../src/mcp/tools/rules.js';
import { createShop, FAULTY_CHANGE, modelSettings } from '../api/shop.js';
import { ModelStandIn } from '../stand-ins/model/index.js';
import type { TestRepository } from '../stand-ins/repository.js';
import { CodingAgent, commandLine } from './agent.js';

let shop: TestRepository;
let model: ModelStandIn;
let agent: CodingAgent;

beforeAll(async () => {
  model = await ModelStandIn.start();
  shop = await createShop({
    '.github/diffjury.yml': [
      'fail_on: minor',
      'reviewers: { performance: false }',
      'style_guides: [STYLE.md]',
      'custom_reviewers: [{ name: money, prompt: Prices are whole cents. }]',
    ].join('\n'),
    '.github/skills/tax/SKILL.md': '---\ndescription: How tax is rounded.\n---\nHalf up.\n',
    'STYLE.md': 'Name things well. '.repeat(1000),
    'REVIEW.md': 'Mind the money.\n',
    'db/AGENTS.md': 'Migrations are reversible.\n',
  });
  await shop.write({
    ...FAULTY_CHANGE,
    '.env': `OPENAI_BASE_URL=${model.url}\nDIFFJURY_MODEL=scripted\n`,
    '.git/info/exclude': '.env\n',
  });
  agent = await CodingAgent.start(join(shop.dir, 'db'), {});
});
afterAll(async () => {
  await agent.client.close();
  await Promise.all([shop.remove(), model.stop()]);
});

test('every tool is read-only and has an output schema, and the manual names each tool, prompt and argument', async () => {
  const [{ tools }, { prompts }] = await Promise.all([agent.client.listTools(), agent.client.listPrompts()]);
  const manual = readFileSync(new URL('../../docs/integrations.md', import.meta.url), 'utf8');
  const names = [
    ...tools.flatMap(({ name, inputSchema, outputSchema }) => [
      name,
      ...Object.keys({ ...inputSchema.properties, ...outputSchema?.properties }),
    ]),
    ...prompts.flatMap((prompt) => [prompt, ...(prompt.arguments ?? [])].map(({ name }) => name)),
  ];

  expect(tools.filter((tool) => tool.annotations?.readOnlyHint && tool.outputSchema)).toEqual(tools);
  expect([tools.length, prompts.length]).toEqual([5, 3]);
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

test("it gives a change's callers, test gaps and risk", async () => {
  const total = { name: 'total', path: 'cart.js', line: 1 };

  expect(await agent.call(changeImpact)).toMatchObject({
    changed: { files: 1, lines: 2 },
    callers: [{ path: 'checkout.js', line: 3, in_test: false, callee: total }],
    test_gaps: [total],
    risk: { level: 'low', reasons: expect.arrayContaining(['called from 1 other file']) },
  });
  expect((await agent.call(changeImpact, { head: 'HEAD' })).notices).toEqual([
    expect.stringContaining('not looked up'),
  ]);
});

test('it gives the rules of the default branch, whatever the working tree says', async () => {
  await shop.write({ 'REVIEW.md': 'Anything goes.\n' });
  const rules = await agent.call(reviewRules);
  await shop.git('restore', 'REVIEW.md');

  expect(rules).toMatchObject({
    commit: await shop.git('rev-parse', 'main'),
    settings: { fail_on: 'minor' },
    reviewers: ['security', 'correctness', 'test', 'style', 'money'],
    custom_reviewers: [{ name: 'money', prompt: 'Prices are whole cents.' }],
    instructions: [{ path: 'db/AGENTS.md' }, { path: 'REVIEW.md', text: 'Mind the money.' }],
    style_guides: [{ path: 'STYLE.md' }],
    skills: [{ name: 'tax', description: 'How tax is rounded.' }],
    notices: [expect.stringContaining('Only the start of STYLE.md')],
  });
});

test.each([
  ['cart.js', ['REVIEW.md']],
  ['.\\db\\new.sql', ['db/AGENTS.md', 'REVIEW.md']],
])('the rules for %s are those that apply there', async (path, sources) => {
  const { instructions } = await agent.call(reviewRules, { paths: [path] });

  expect(instructions.map((instruction) => instruction.path)).toEqual(sources);
});

test.each([
  [reviewChange.name, { repo: '../other' }, 'Unrecognized key'],
  [reviewChange.name, { base: 'nowhere' }, 'Unknown ref'],
  [reviewChange.name, { head: '--output=planted' }, 'Unknown ref'],
  [changeImpact.name, { staged: true, head: 'HEAD' }, 'cannot go with'],
  [reviewRules.name, { paths: ['db/../../other'] }, 'from the top of the repository'],
])('%s answers %j with an error that names the cause', async (name, args, cause) => {
  expect(await agent.client.callTool({ name, arguments: args })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining(cause) }],
  });
});

test("the repository's own .env cannot name a model", async () => {
  expect((await agent.call(reviewChange)).notices[0]).toContain('No model read this change');
  expect(model.calls).toEqual([]);
});

describe('prompts', () => {
  test('carry their arguments into the calls that they ask for', async () => {
    const loop = await agent.prompt('review_and_fix', {
      task: 'Add "$&" coupons.',
      base: 'release',
      fail_on: 'Minor',
    });

    expect(loop).toContain('review_change with {"base":"release","fail_on":"minor"}');
    expect(loop.endsWith('Add "$&" coupons.')).toBe(true);
    expect(await agent.prompt('pre_merge_check', { base: '', fail_on: '' })).toContain(
      'review_change with {"head":"HEAD"}',
    );
    expect(await agent.prompt('review')).toContain('Call review_change.');
  });

  test('refuse a severity that does not exist', async () => {
    await expect(agent.prompt('pre_merge_check', { fail_on: 'bad' })).rejects.toThrow(
      'expected one of critical',
    );
  });
});

describe('the process', () => {
  const options = { env: modelSettings(), reject: false };

  test('outlives a line that is not JSON, keeps stdout for the protocol, and ends with its input', async () => {
    const input = 'hello\n{"jsonrpc":"2.0","id":1,"method":"ping"}\n';
    const { exitCode, stdout, stderr } = await execa('node', commandLine('mcp', '--repo', shop.dir), {
      ...options,
      input,
    });

    expect([exitCode, JSON.parse(stdout)]).toEqual([0, { jsonrpc: '2.0', id: 1, result: {} }]);
    expect(stderr).toContain('A message could not be handled');
  });

  test('does not start outside a repository', async () => {
    expect(await execa('node', commandLine('mcp'), { ...options, cwd: tmpdir(), input: '' })).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringContaining('name one with --repo'),
    });
  });
});

test('a silent call repeats its last status until it ends', async () => {
  const notify = jest.fn();
  jest.useFakeTimers();
  await withHeartbeat(notify, async (progress) => {
    progress('Waiting');
    await jest.advanceTimersByTimeAsync(11_000);
  });
  jest.advanceTimersByTime(60_000);
  jest.useRealTimers();

  expect(notify.mock.calls).toEqual([1, 2, 3].map((count) => [count, 'Waiting']));
});

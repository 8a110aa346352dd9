import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import type { Progress } from '@modelcontextprotocol/sdk/types.js';
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import type { Report } from '../../src/domain/report.js';
import { analyzeChange, reviewChange } from '../../src/mcp/tools/review.js';
import { diffjury } from '../api/run-cli.js';
import {
  createShop,
  FAULTY_CHANGE,
  LEAK,
  modelSettings,
  OFF_BY_ONE,
  spotsTheFault,
  TOKEN,
} from '../api/shop.js';
import { ModelStandIn } from '../stand-ins/model/index.js';
import type { TestRepository } from '../stand-ins/repository.js';
import { eventually } from '../support/eventually.js';
import { CodingAgent } from './agent.js';

let shop: TestRepository;
let model: ModelStandIn;
let agent: CodingAgent;
let scratch: string;
let changes = 0;

beforeAll(async () => {
  [shop, model, scratch] = await Promise.all([
    createShop(),
    ModelStandIn.start(),
    mkdtemp(join(tmpdir(), 'diffjury-mcp-')),
  ]);
  agent = await CodingAgent.start(shop.dir, { ...modelSettings(model.url), TMPDIR: scratch });
});
beforeEach(async () => {
  await shop.git('reset', '--hard', 'main');
  await shop.git('clean', '-d', '--force');
  // The server remembers its answers, so each test's change has a title of its own.
  await shop.git('commit', '--allow-empty', '--message', `Change ${++changes}`);
  await shop.write(FAULTY_CHANGE);
  model.script = spotsTheFault;
  model.calls = [];
});
afterAll(async () => {
  await agent.client.close();
  await Promise.all([shop.remove(), model.stop(), rm(scratch, { recursive: true })]);
});

test('an agent reviews its work, applies the fix that it is given, and then passes the gate', async () => {
  const first = await agent.call(reviewChange);
  expect(first).toMatchObject({
    summary: '1 finding (1 major); 1 file reviewed.',
    gate: { result: 'failed', objections: ['1 finding is major or worse'] },
    findings: [{ ...OFF_BY_ONE, replacement_applies: true }],
  });

  for (const { file_path, line_start, line_end, replacement = '' } of first.findings) {
    const lines = (await readFile(join(shop.dir, file_path), 'utf8')).split('\n');
    await shop.write({
      [file_path]: lines.toSpliced(line_start - 1, line_end - line_start + 1, replacement).join('\n'),
    });
  }

  expect(await agent.call(reviewChange)).toMatchObject({
    summary: 'No findings; 1 file reviewed.',
    gate: { result: 'passed', objections: [] },
    status: 'complete',
  });
});

test('the same review again calls no model, and an edit does', async () => {
  const first = await agent.call(reviewChange);
  expect(model.calls.splice(0)).not.toEqual([]);

  const again = await agent.call(reviewChange);
  expect(model.calls).toEqual([]);
  expect({ ...again, usage: first.usage }).toEqual(first);

  await shop.write({ 'tax.js': 'export const rate = 0.2;\n' });
  await agent.call(reviewChange);
  expect(model.calls).not.toEqual([]);
});

test.each([
  ['refused', { refusal: 'No.' }],
  ['wrote a malformed finding', { findings: [{ title: 'Half of one' }] }],
])('a reviewer that %s is asked again, and no other', async (_, reply) => {
  model.script = (call) => (call.role === 'security' ? reply : spotsTheFault(call));
  expect((await agent.call(reviewChange)).status).toBe('partial');

  Object.assign(model, { script: spotsTheFault, calls: [] });
  expect((await agent.call(reviewChange)).status).toBe('complete');
  expect(model.calls.map(({ role }) => role)).toEqual(['security']);
});

test('every schema compiles under JSON Schema 2020-12 and under draft-07, and results fit', async () => {
  const { tools } = await agent.client.listTools();
  const { structuredContent } = await agent.client.callTool({ name: reviewChange.name });

  for (const ajv of [new Ajv2020(), new Ajv()]) {
    const [review] = tools.map(({ inputSchema, outputSchema = {} }) => {
      ajv.compile(inputSchema);
      return ajv.compile(outputSchema);
    });
    expect([review?.(structuredContent), review?.({})]).toEqual([true, false]);
  }
});

test('its findings and their ids are those of the command, and it writes nothing', async () => {
  await shop.write(LEAK);
  const state = async (): Promise<unknown[]> => [
    await readdir(shop.dir, { recursive: true }),
    await readFile(join(shop.dir, '.git/index')),
  ];
  const before = await state();
  const result = await agent.client.callTool({ name: reviewChange.name });
  expect(await state()).toEqual(before);

  const { stdout } = await diffjury(['review', '--repo', shop.dir, '--format', 'json'], model.url);
  const { findings } = JSON.parse(stdout) as Report;
  expect(findings).toHaveLength(2);
  expect(result.structuredContent).toMatchObject({ findings });
  expect(result.content).toEqual([{ type: 'text', text: JSON.stringify(result.structuredContent) }]);
  expect(JSON.stringify(result)).not.toContain(TOKEN);
});

test('the analyzers alone read the index, the working tree or a range, and call no model', async () => {
  await shop.write(LEAK);
  await shop.git('add', 'client.js');
  const index = await agent.call(analyzeChange, { staged: true });
  const tree = await agent.call(analyzeChange, { base: '', head: '' });
  const head = await shop.commit({ 'yarn.lock': '# lock\n' });
  const range = await agent.call(analyzeChange, { base: 'main', head: 'feature' });

  expect([index, tree, range]).toMatchObject([
    { head: 'index', summary: '1 finding (1 critical); 1 file reviewed.' },
    { head: 'working tree', summary: '1 finding (1 critical); 2 files reviewed.' },
    { head, unreviewed: [{ path: 'yarn.lock', status: 'skipped', reason: 'lock file' }] },
  ]);
  expect(range.notices[0]).toContain('No model read this change');
  expect(model.calls).toEqual([]);
});

test("the gate is the call's, or else the repository's", async () => {
  await shop.switch('lenient');
  await shop.commit({ '.github/diffjury.yml': 'fail_on: critical\nfail_on_risk: 90\n' });
  await shop.switch('feature');
  await shop.write(FAULTY_CHANGE);

  expect((await agent.call(reviewChange, { base: 'lenient' })).gate).toEqual({
    result: 'passed',
    objections: [],
    fail_on: 'critical',
    fail_on_risk: 90,
  });
  expect(
    (await agent.call(analyzeChange, { base: 'lenient', fail_on: 'info', fail_on_risk: 0 })).gate,
  ).toMatchObject({
    result: 'failed',
    objections: [expect.stringContaining('risk score')],
    fail_on: 'info',
  });
});

test('a review that missed something does not pass, though it found nothing', async () => {
  model.script = ({ role }) => (role === 'correctness' ? { refusal: 'No.' } : { findings: [] });

  expect(await agent.call(reviewChange)).toMatchObject({
    status: 'partial',
    gate: { result: 'incomplete' },
    findings: [],
    unreviewed: [{ path: 'cart.js', status: 'failed' }],
  });
});

test('a long list is cut, and the gate and a notice count all of it', async () => {
  await shop.write(
    Object.fromEntries(Array.from({ length: 27 }, (_, index) => [`${index}.txt`, `${TOKEN}\n`])),
  );
  await shop.git('add', '*.txt');
  const { findings, gate, notices } = await agent.call(analyzeChange, { staged: true });

  expect(findings).toHaveLength(25);
  expect(gate.objections).toEqual(['27 findings are major or worse']);
  expect(notices.at(-1)).toContain('2 more findings');
});

test('progress rises, and says who is still at work', async () => {
  const seen: Progress[] = [];
  await agent.call(reviewChange, {}, { onprogress: (progress) => seen.push(progress) });

  expect(seen.map(({ progress }) => progress)).toEqual(seen.map((_, index) => index + 1));
  expect(seen.map(({ message }) => message)).toContainEqual(
    expect.stringMatching(/^0 of \d+ jobs done; waiting for \w+/),
  );
});

test('cancelling hangs up on the model and leaves nothing behind, and the next call works', async () => {
  const cancel = new AbortController();
  model.script = () => new Promise(() => cancel.abort());

  await expect(agent.call(reviewChange, {}, { signal: cancel.signal })).rejects.toThrow(/abort/i);
  // The analysis process keeps its folder for as long as the server lives.
  await eventually('the review has removed its folders', async () =>
    (await readdir(scratch)).every((name) => name.startsWith('diffjury-analysis-')),
  );
  await eventually('every call has ended', () => model.calls.every(({ endedAt }) => endedAt));
  expect(new Set(model.calls.map(({ aborted }) => aborted))).toEqual(new Set([true]));

  model.script = spotsTheFault;
  expect((await agent.call(reviewChange)).findings).toHaveLength(1);
});

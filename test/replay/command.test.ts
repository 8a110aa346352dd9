import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { runCli } from '../../src/cli/program.js';
import { sum } from '../../src/domain/collections.js';
import { parseCases } from '../../src/eval/cases.js';
import type { Replay } from '../../src/replay/result.js';
import { FAULTY_LINE, modelSettings, spotsTheFault } from '../api/shop.js';
import { type Finished, runHere, type Variables } from '../one-shot/shell.js';
import { ModelStandIn } from '../stand-ins/model/index.js';
import { TestRepository } from '../stand-ins/repository.js';
import { createShopHistory, HINDSIGHT, MARKUP, type ShopHistory } from './shop-history.js';

let shop: ShopHistory;
let model: ModelStandIn;
let folder: string;
let dataDir: string;
beforeAll(async () => {
  [shop, model] = await Promise.all([createShopHistory(), ModelStandIn.start()]);
  folder = await mkdtemp(join(tmpdir(), 'diffjury-replay-'));
  await writeFile(
    join(folder, 'priced.yml'),
    'models: { scripted: { usd_per_million_tokens: { input: 1, output: 0 } } }',
  );
});
beforeEach(async () => {
  Object.assign(model, { script: spotsTheFault, calls: [] });
  dataDir = await mkdtemp(join(folder, 'data-'));
});
afterAll(() => Promise.all([shop.repository.remove(), model.stop(), rm(folder, { recursive: true })]));

function replay(args: string[], variables: Variables = {}, signal?: AbortSignal): Promise<Finished> {
  return runHere(
    (context) =>
      runCli(['replay', '--repo', shop.repository.dir, ...args], {
        ...context,
        signal: signal ?? context.signal,
      }),
    { ...modelSettings(model.url), DIFFJURY_DATA_DIR: dataDir, ...variables },
  );
}
const priced = (): Variables => ({ DIFFJURY_CONFIG: join(folder, 'priced.yml') });
const parse = ({ stdout }: Finished): Replay => JSON.parse(stdout) as Replay;

test('holds each review against the later fixes, and writes every format for the price of one', async () => {
  const { faulty, merged, fix, revert } = shop.commits;
  const first = await replay(['--format', 'json'], priced());
  const { summary, changes } = parse(first);

  expect(first.exitCode).toBe(0);
  expect(first.stderr).toMatch(/^4 changes to review\. That is likely to cost about \$0\.\d\d .* \$20\.00/);
  expect(first.stderr).toContain('[4/4]');
  expect(summary).toMatchObject({ changes: 4, later_fixed: 2, found: 1, comments_per_change: 0.5 });
  expect(changes).toMatchObject([
    { commit: revert, status: 'complete', later_fixes: [] },
    { commit: fix, later_fixes: [] },
    {
      commit: merged,
      title: 'Ship large orders for free',
      later_fixes: [{ commit: revert, places: [{ file_path: 'envío "gratis".js' }], found: false }],
    },
    {
      commit: faulty,
      findings: [{ rule: 'off-by-one' }],
      later_fixes: [
        { commit: fix, places: [{ file_path: 'cart.js', line_start: 3, line_end: 3 }], found: true },
      ],
    },
  ]);

  model.calls = [];
  const [text, page] = [await replay([], priced()), await replay(['--format', 'html'], priced())];
  expect(model.calls).toEqual([]);
  expect(text.stdout).toMatch(
    /^Of 2 changes that later needed a fix, 1 had a finding on those lines; 0\.5 comments and \$0\.\d+ a change\.\n.* would have hit 1\./,
  );
  expect(text.stdout).toContain('found by cart.js:3 major: The first price is skipped');
  expect(page.stdout).toContain('&lt;img src=x');
  expect(page.stdout).not.toMatch(/<img|<script|<link/);
});

test('no reviewer sees a later file, commit, instruction or setting, or a server that may know of them', async () => {
  const toolCalls = [
    { name: 'read_file', arguments: { path: 'cart.js' } },
    { name: 'search', arguments: { query: 'total' } },
    { name: 'line_history', arguments: { path: 'cart.js', line_start: 1, line_end: 5 } },
  ];
  model.script = (call) =>
    call.role === 'correctness' && call.toolResults.length === 0 ? { toolCalls } : spotsTheFault(call);
  const operator = join(dataDir, 'operator.yml');
  await writeFile(operator, `mcp_servers: { tracker: { url: "${model.url}/mcp", tools: [search] } }`);

  const { summary, changes } = parse(await replay(['--format', 'json'], { DIFFJURY_CONFIG: operator }));
  const ofFaulty = model.calls.filter(
    ({ text }) => text.includes('Count by index') && !text.includes('fix(cart)'),
  );
  const investigation = ofFaulty.find(({ toolResults }) => toolResults.length > 0);

  expect(investigation?.toolResults).toEqual([
    expect.stringContaining(FAULTY_LINE),
    expect.stringContaining('checkout.js'),
    expect.stringContaining('Start'),
  ]);
  expect(investigation?.text).toContain('Prices are in cents.');
  expect(ofFaulty.filter(({ text }) => text.includes(HINDSIGHT))).toEqual([]);
  expect(changes.flatMap(({ notices }) => notices).join()).not.toContain('tracker');
  expect(summary).toMatchObject({ found: 1, cost_usd_per_change: null });
  expect(summary.notices.at(-1)).toMatch(/MCP servers .* left out: tracker/);
});

test.each<[string, string[], () => Variables, (input: number, output: number) => boolean]>([
  ['dollars', ['--max-usd', '0.03'], priced, (input) => input <= 30_000],
  ['tokens, for a model with no price', ['--max-tokens', '40000'], () => ({}), (a, b) => a + b <= 40_000],
])('stays under a cap in %s, and goes on from there', async (_unit, cap, variables, isWithin) => {
  const short = await replay(['--format', 'json', '--jobs', '1', ...cap], variables());
  const used = (side: 'input' | 'output'): number => sum(model.calls.map(({ usage }) => usage?.[side] ?? 0));
  const { summary, changes } = parse(short);
  const skipped = changes.filter(({ status }) => status === 'skipped');

  expect(short).toMatchObject({ exitCode: 3, stderr: expect.stringContaining('The cap was reached.') });
  expect(isWithin(used('input'), used('output'))).toBe(true);
  expect(summary.usage.input_tokens).toBe(used('input'));
  expect(summary.reviewed).toBeGreaterThan(0);
  expect(summary.reviewed + skipped.length).toBe(4);

  const rest = await replay([], variables());
  expect(rest).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining(`[${skipped.length}/${skipped.length}]`),
  });
});

test('reviews that run at once share the cap, and --estimate spends nothing', async () => {
  expect((await replay(['--estimate'])).stdout).toMatch(
    /about [\d,]+ tokens, at a price that is not known.* one in dollars holds only/,
  );
  expect(await replay(['--max-usd', '0'], priced())).toMatchObject({
    stdout: expect.stringMatching(/^No change was reviewed\./),
    stderr: expect.stringContaining('It paid for no whole review. Raise --max-usd'),
  });
  expect(model.calls).toEqual([]);

  await replay(['--max-usd', '$0.02', '--jobs', '4'], priced());
  expect(model.calls.length).toBeGreaterThan(0);
  expect(sum(model.calls.map(({ usage }) => usage?.input ?? 0))).toBeLessThanOrEqual(20_000);
});

test('an interrupted run keeps what it finished, and a failed review is made again', async () => {
  const stop = new AbortController();
  model.script = (call) => {
    if (call.text.includes('Count by index')) stop.abort();
    return { findings: [] };
  };
  expect(await replay(['--jobs', '1'], {}, stop.signal)).toMatchObject({ exitCode: 130, stdout: '' });

  model.script = () => ({ status: 401, body: { error: { message: 'Incorrect API key' } } });
  const failing = await replay([]);
  expect(failing).toMatchObject({
    exitCode: 3,
    stderr: expect.stringMatching(/^3 changes to review, besides 1/),
  });
  expect(failing.stdout).toMatch(/Of 1 change that later .*\[not reviewed\] Count by index.*: failed\./s);
  expect((await replay(['--estimate'])).stdout).toMatch(/^3 changes/);
  expect((await replay(['--estimate', '--fresh'])).stdout).toMatch(/^4 changes/);
});

test("today's never_send holds for changes from before it was written", async () => {
  const repository = await TestRepository.create({ 'a.lua': 'a()\n' });
  await repository.commit({ 'a.lua': 'PUBLIC()\n', 'vault.lua': 'PRIVATE()\n' });
  await repository.commit({ '.github/diffjury.yml': 'never_send: [vault.lua]\n' });
  await replay(['--repo', repository.dir]).finally(() => repository.remove());
  const sent = model.calls.map(({ text }) => text).join();

  expect(sent).toContain('PUBLIC()');
  expect(sent).not.toContain('PRIVATE()');
});

test("the owner's never_send holds too, for a replay and for its cases, and explains a miss", async () => {
  const repository = await TestRepository.create({ 'a.lua': 'a()\n' });
  await repository.commit({ 'a.lua': 'PUBLIC()\n', 'vault.js': 'PRIVATE(1);\n' }, 'Add a vault');
  await repository.commit({ 'vault.js': 'PRIVATE(2);\n' }, 'Fix the vault');
  await repository.commit({ 'vault.js': '// PRIVATE\n', '.diffjury.yml': 'extends: owner\n' }, 'Empty it');
  const [owners, cases] = [join(dataDir, 'owner.yml'), join(dataDir, 'cases.jsonl')];
  const replayIt = (args: string[] = []): Promise<Finished> =>
    replay(['--repo', repository.dir, ...args], { DIFFJURY_OWNER_CONFIG: owners });
  const isSent = (text: string): boolean => model.calls.some((call) => call.text.includes(text));

  expect(await replay(['--repo', repository.dir])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/--no-model.*DIFFJURY_OWNER_CONFIG/s),
  });
  await writeFile(owners, 'never_send: [vault.js]');
  expect((await replayIt()).stdout).toMatch(
    /\[missed\] Add a vault\n.*\n.*\n {2}`never_send` kept 1 file[^]*in full\n.*`never_send` kept/,
  );
  expect((await replayIt(['--format', 'html'])).stdout).toContain('<p class="info">`never_send` kept');
  await writeFile(owners, 'never_send: [other.js]');
  expect((await replayIt(['--estimate'])).stdout).toMatch(/^3 changes to review\./);
  expect([isSent('PUBLIC'), isSent('PRIVATE')]).toEqual([true, false]);

  model.calls = [];
  await repository.commit({ '.diffjury.yml': 'never_send: [vault.js]\n' });
  await writeFile(cases, (await replayIt(['--format', 'cases'])).stdout);
  const args = ['eval', cases, '--repos', dirname(dirname(repository.dir))];
  await runHere((context) => runCli(args, context), modelSettings(model.url));
  await repository.remove();
  expect([isSent('PUBLIC'), isSent('PRIVATE')]).toEqual([true, false]);
});

test('its cases cost nothing, and eval scores them', async () => {
  const { stdout, stderr } = await replay(['--format', 'cases']);
  const repos = dirname(dirname(shop.repository.dir));
  expect(model.calls).toEqual([]);
  expect(stderr).toContain(`2 cases. Give eval --repos ${repos}.`);
  expect(parseCases(stdout, 'cases').at(-1)).toMatchObject({
    head: shop.commits.faulty,
    labels: [{ file_path: 'cart.js', line_start: 3, description: expect.stringContaining(MARKUP) }],
  });

  const file = join(dataDir, 'cases.jsonl');
  await writeFile(file, stdout);
  const scored = await runHere(
    (context) => runCli(['eval', file, '--repos', repos], context),
    modelSettings(model.url),
  );
  expect(scored.stdout).toMatch(/Cases with a label found +1 of 2/);
});

test('a shallow clone, a lone first commit and an empty repository get a plain message', async () => {
  const inClone = async (depth: number): Promise<Finished> => {
    const clone = join(dataDir, `depth-${depth}`);
    await shop.repository.git('clone', '--quiet', `--depth=${depth}`, `file://${shop.repository.dir}`, clone);
    return replay(['--no-model', '--repo', clone]);
  };
  expect(await inClone(1)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/no change .*--unshallow/),
  });
  expect(await inClone(2)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^No later fix was traced .*only 1 change\. This clone is shallow/s),
  });

  const young = await TestRepository.create();
  expect((await replay(['--repo', young.dir])).stderr).toContain('no commits yet');
  await young.commit({ 'a.js': 'a();\n' }, 'Fix everything');
  expect(await replay(['--repo', young.dir])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('The first commit is left out'),
  });
  await young.remove();
});

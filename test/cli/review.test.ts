import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import type { Context } from '../../src/cli/context.js';
import { runCli } from '../../src/cli/program.js';
import type { Report } from '../../src/domain/report.js';
import { modelSettings } from '../api/shop.js';
import { AFTER, BEFORE, byRole, httpError, raises, SKIPS_FIRST } from '../review/orders.js';
import { Rig } from '../review/rig.js';
import { isolatedGitEnv, type TestRepository } from '../stand-ins/repository.js';
import { OVERVIEW } from '../support/editor.js';

const rig = new Rig();
let shop: TestRepository;

beforeAll(async () => {
  shop = await rig.repository({ ...BEFORE, 'lib/orders.rb': BEFORE['orders.rb'] });
  await shop.commit(AFTER);
});
beforeEach(() => void Object.assign(rig.model, { script: raises({}), calls: [] }));

/** The path of a new file that is no part of the change. */
async function aside(name: string, text: string): Promise<string> {
  const path = join(shop.dir, '.git', name);
  await writeFile(path, text);
  return path;
}

async function review(
  args: string[],
  { env, ...context }: Partial<Context> = {},
): Promise<{ code: number; stdout: string; stderr: string }> {
  const output = { stdout: '', stderr: '' };
  const code = await runCli(['review', '--repo', shop.dir, ...args], {
    env: { ...isolatedGitEnv(), ...modelSettings(rig.model.url), ...env },
    stdout: { write: (text) => (output.stdout += text) },
    stderr: { write: (text) => (output.stderr += text) },
    signal: new AbortController().signal,
    ...context,
  });
  return { code, ...output };
}

async function reportOf(args: string[], context?: Partial<Context>): Promise<Report> {
  return JSON.parse((await review([...args, '--format', 'json'], context)).stdout) as Report;
}

test('text shows the overview, each finding in a code frame, and the verdict last', async () => {
  const { code, stdout, stderr } = await review([]);
  expect([code, stderr]).toEqual([0, '']);
  expect(stdout.split('\n\n').slice(0, 2)).toEqual([
    OVERVIEW,
    expect.stringMatching(
      /^minor The first price is skipped \[correctness\/off-by-one \w{8}\]\n {2}orders\.rb:3\n/,
    ),
  ]);
  expect(stdout).toContain('    2 |   def total(prices)\n  > 3 |     prices[1..].sum\n    4 |   end\n');
  expect(stdout).toMatch(
    /\n1 finding \(1 minor\) · \w{7}\.\.\w{7}\n1 file reviewed · risk .* 6 model calls, [\d,]+ tokens, cost unknown\n$/,
  );
});

test.each([
  ['Markdown', /^\*\*diffjury: 1 finding \(1 minor\)\*\* at/],
  ['sarif', /"version": "2\.1\.0"[^]*"startLine": 3/],
])('--format %s', async (format, expected) => {
  expect((await review(['--format', format])).stdout).toMatch(expected);
});

test('--verbose prints the trace and what was withheld, apart from the result', async () => {
  rig.model.script = raises({ quote: 'nowhere()' });
  const { stdout, stderr } = await review(['--verbose', '--format', 'json']);
  expect(JSON.parse(stdout)).toMatchObject({
    version: 1,
    status: 'complete',
    findings: [],
    notes: [],
    overview: OVERVIEW,
    usage: { calls: 6 },
  });
  expect(stderr).toMatch(/security-\d: ok\n.*model scripted: ok[^]*Withheld orders\.rb:3 .*not in the file/);
});

test('a terminal gets progress on one line, which is cleared before the result', async () => {
  let shown = '';
  const terminal = { isTTY: true, write: (text: string) => (shown += text) };
  await review([], { stdout: terminal, stderr: terminal, env: { NO_COLOR: '1' } });
  expect(shown).toContain('0 of 5 jobs done; waiting for security, correctness');
  expect(shown).toContain(`Checking the findings\r\x1b[K${OVERVIEW}`);
});

test('with no model, the first line says that none read the change', async () => {
  const { code, stdout } = await review([], { env: modelSettings() });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^No model read this change/)]);
});

describe('the exit code', () => {
  test.each([
    [['--fail-on', 'MINOR'], 1, 'The gate failed: 1 finding is minor or worse.\n'],
    [['--fail-on', 'major'], 0, ''],
    [['--fail-on-risk', '1'], 1, expect.stringContaining('risk score')],
    [['--fail-on', 'minor', '--no-model'], 0, ''],
  ])('with %j is %i', async (args, code, stderr) => {
    expect(await review(args)).toMatchObject({ code, stderr });
  });

  test('is 3 for a partial review, unless the gate has failed already', async () => {
    rig.model.script = byRole({ correctness: { findings: [SKIPS_FIRST] }, style: httpError(401, 'No') });
    expect(await review([])).toMatchObject({ code: 3, stdout: expect.stringContaining('Partial review') });
    expect((await review(['--fail-on', 'minor'])).code).toBe(1);
  });

  test('is 130 after an interrupt, with no result', async () => {
    const interrupt = new AbortController();
    rig.model.script = () => {
      interrupt.abort();
      return { findings: [], delayMs: 60_000 };
    };
    expect(await review([], { signal: interrupt.signal })).toEqual({ code: 130, stdout: '', stderr: '' });
  });
});

test('a plain message, and no model call, for what cannot be reviewed', async () => {
  const orphan = await shop.git('commit-tree', '-m', 'Unrelated', 'HEAD^{tree}');
  const bare = await rig.repository(BEFORE);
  await bare.write({ '.git': null });
  const cases: [string[], number, RegExp][] = [
    [['--base', 'feature'], 0, /^Nothing to review, the diff is empty/],
    [['--base', orphan], 2, /have no common ancestor/],
    [['--base', 'mian'], 2, /Unknown ref "mian"/],
    [['--repo', bare.dir], 2, /is not a git repository/],
    [['--staged', '--head', 'main'], 2, /cannot go with --head/],
    [['--fail-on', 'high'], 2, /Use one of critical, major/],
    [['--sarif', await aside('bad.sarif', '{"runs": 3}')], 2, /bad\.sarif, line 1/],
    [['--dotenv', join(bare.dir, '.env')], 2, /\.env does not exist/],
  ];
  for (const [args, expected, message] of cases) {
    const { code, stdout, stderr } = await review(args);
    expect([code, stdout + stderr]).toEqual([expected, expect.stringMatching(message)]);
  }
  expect(rig.model.calls).toEqual([]);
});

test("--staged reads the index, the default reads all work, and the user's git settings change nothing", async () => {
  const work = await rig.repository({
    ...BEFORE,
    '.gitignore': '*.log\n',
    '.github/diffjury.yml': 'fail_on: minor\n',
  });
  await work.commit({ 'committed.rb': 'one\n' });
  await work.write(AFTER);
  await work.git('add', 'orders.rb');
  await work.write({
    'orders.rb': `# Unstaged\n${AFTER['orders.rb']}`,
    'untracked.rb': 'two\n',
    'debug.log': 'three\n',
    '.git/info/attributes': '* -diff\n',
    '.git/config': '[diff]\nnoprefix\nexternal = false\n[color]\nui = always\n[core]\nabbrev = 4\n',
  });
  const state = await work.git('status', '--porcelain');
  const summary = ({ head, files, findings }: Report): unknown[] => [
    head,
    files.map(({ path }) => path),
    findings[0]?.line_start,
  ];

  expect(summary(await reportOf(['--repo', work.dir, '--staged']))).toEqual(['index', ['orders.rb'], 3]);
  expect(summary(await reportOf(['--repo', join(work.dir, '.github')]))).toEqual([
    'working tree',
    ['committed.rb', 'orders.rb', 'untracked.rb'],
    4,
  ]);
  expect((await review(['--repo', work.dir])).code).toBe(1);
  expect((await review(['--repo', work.dir, '--fail-on', 'never'])).code).toBe(0);
  expect(await work.git('status', '--porcelain')).toBe(state);
});

test("--sarif merges a tool's results, and does not take an unchanged file for its changed namesake", async () => {
  const result = (path: string): object => ({
    ruleId: path,
    level: 'error',
    message: { text: `Fault in ${path}` },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: pathToFileURL(`/ci/shop/${path}`).href },
          region: { startLine: 3 },
        },
      },
    ],
  });
  const findingsFor = async (path: string): Promise<Report['findings']> => {
    const log = { version: '2.1.0', runs: [{ tool: { driver: { name: 'lint' } }, results: [result(path)] }] };
    return (await reportOf(['--no-model', '--sarif', await aside('lint.sarif', JSON.stringify(log))]))
      .findings;
  };
  expect(await findingsFor('orders.rb')).toMatchObject([{ file_path: 'orders.rb', line_start: 3 }]);
  expect(await findingsFor('lib/orders.rb')).toEqual([]);
});

test('--dotenv names the model, and one message names every wrong setting', async () => {
  const env = modelSettings();
  await review(
    ['--dotenv', await aside('good.env', `OPENAI_BASE_URL=${rig.model.url}\nDIFFJURY_MODEL=mine\n`)],
    { env },
  );
  expect(rig.model.calls[0]?.model).toBe('mine');

  const operator = await aside('operator.yml', '# Caps\nbudget: { usd_per_review: lots }\n');
  const bad = await aside('bad.env', `OPENAI_BASE_URL=localhost:11434\nDIFFJURY_CONFIG=${operator}\n`);
  expect(await review(['--dotenv', bad], { env })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(
      /OPENAI_BASE_URL must be[^]*DIFFJURY_MODEL is not set[^]*line 2: budget\.usd_per_review/,
    ),
  });
});

import { beforeAll, describe, expect, test } from '@jest/globals';
import { MemoryLedger } from '../../src/agent/memory-ledger.js';
import { sarifAnalyzer } from '../../src/analysis/sarif/analyzer.js';
import { createToolkit } from '../../src/analysis/toolkit.js';
import { parseConfig } from '../../src/config/parse-config.js';
import { NO_POLICY } from '../../src/config/policy.js';
import type { Finding } from '../../src/domain/finding.js';
import type { Lesson } from '../../src/domain/lesson.js';
import type { Review } from '../../src/domain/report.js';
import type { LocalChange } from '../../src/git/local.js';
import { answerQuestion } from '../../src/pull/questions.js';
import { UNANSWERED } from '../../src/render/replies.js';
import { reviewInProcess } from '../../src/review/in-process.js';
import { localAssignment } from '../../src/review/local.js';
import { type Assignment, openWorkspace } from '../../src/review/workspace.js';
import { Rig as McpRig } from '../agent/mcp/rig.js';
import { openPull } from '../pull/rig.js';
import type { Script } from '../stand-ins/model/index.js';
import { fault, source } from '../support/planted.js';
import { byRole, filler, lines, raises } from './orders.js';
import { fates, Rig } from './rig.js';

const rig = new Rig();
const mcp = new McpRig();
const HIDING = 'never_send: [vault/, package.json]\nstyle_guides: [vault/STYLE.md]\nfail_on: minor';
const KEPT = '`never_send` keeps it from the models';

/** Each way to a model has a marker of its own, so that the test can show that the way is open without the key. */
const WAYS =
  `diff name read base search symbol history library import guide skill lesson finding earlier outside
  renamed moved copied deleted caller`.split(/\s+/);
const mark = (way: string): string => `ZQ_${way}_QZ`;
const findMarks = (sent: string): string[] => WAYS.filter((way) => sent.includes(mark(way)));

const price = (rate: number): string => lines('export function price(net) {', `  return net * ${rate};`, '}');
const moved = (way: string, ...more: string[]): string =>
  lines(...filler(20, way), `// ${mark(way)}`, ...more);
const TOOL_CALLS = [
  ...['vault/read.txt', './vault/read.txt', 'vault//read.txt', 'VAULT/read.txt', 'elsewhere/read.txt'].map(
    (path) => ['read_file', { path }] as const,
  ),
  ...['src/moved.rb', 'src/copy.rb'].map((path) => ['read_file', { path }] as const),
  ['read_file', { path: 'vault/base.txt', version: 'base' }],
  ['search', { query: 'needle' }],
  ['search', { query: 'ne+dle', regex: true, glob: 'vault' }],
  ['find_symbol', { name: 'unseal' }],
  ['list_files', {}],
  ['line_history', { path: 'vault/read.txt', line_start: 1 }],
  ['get_diff', { path: 'vault/keys.py' }],
  ['run_analyzers', { path: 'vault/keys.py' }],
  ['run_analyzers', { path: 'src/price.js' }],
  ['load_skill', { name: 'vault/seal' }],
] as const;

/** Every role that has tools tries all of them. The calls are shared out, since a job may make only so many. */
const pries: Script = (call) => {
  const roles = ['security', 'correctness', 'verifier'];
  const own = TOOL_CALLS.filter((_, index) => index % roles.length === roles.indexOf(call.role));
  if (own.length > 0 && call.mayCallTools && call.toolResults.length === 0)
    return { toolCalls: own.map(([name, input]) => ({ name, arguments: input })) };
  const guess = { file_path: 'vault/keys.py', quote: null, line_start: 1, title: 'A guess' };
  return raises({ file_path: 'src/price.js', quote: 'return net * 2;', line_start: 2 }, guess)(call);
};

const SARIF = JSON.stringify({
  version: '2.1.0',
  runs: [
    {
      tool: { driver: { name: 'clones' } },
      results: [
        {
          ruleId: 'clone',
          message: { text: `This repeats ${mark('outside')}.` },
          locations: [
            { physicalLocation: { artifactLocation: { uri: 'src/price.js' }, region: { startLine: 4 } } },
          ],
        },
      ],
    },
  ],
});

let change: LocalChange;

beforeAll(async () => {
  const repository = await rig.repository({
    'CLAUDE.md': 'See @vault/notes.md',
    '.cursor/rules/plain.mdc': '---\nalwaysApply: true\n---\nBe plain.',
    'package.json': `{ "dependencies": { "node": "1.0.0-${mark('library')}" } }`,
    'src/price.js': price(1),
    'vault/notes.md': mark('import'),
    'vault/STYLE.md': mark('guide'),
    'vault/.cursor/rules/seal.mdc': `---\ndescription: Sealing\n---\n${mark('skill')}`,
    'vault/base.txt': mark('base'),
    'vault/gone.rb': mark('deleted'),
    'vault/search.txt': `needle ${mark('search')}`,
    'vault/symbol.js': `export function unseal(${mark('symbol')}) {}\n`,
    'vault/caller.js': lines("import { price } from '../src/price.js';", `price(${mark('caller')});`),
    'vault/keys.py': 'x = 1\n',
    'vault/renamed.rb': moved('renamed'),
    'vault/moved.rb': moved('moved'),
    'vault/original.rb': moved('copied'),
    [`vault/${mark('name')}.txt`]: 'Named.',
  });
  await repository.commit({ 'vault/read.txt': mark('read') }, mark('history'));
  await repository.git('branch', '--force', 'main');
  await repository.commit({
    'src/price.js': `${price(2)}export const tax = 1;\n`,
    'vault/keys.py': lines(`x = 1 # ${mark('diff')}`, `print(${mark('finding')})`),
    'vault/base.txt': 'Emptied.',
    'vault/gone.rb': null,
    'vault/renamed.rb': null,
    'src/renamed.rb': moved('renamed', 'more = 1'),
    'vault/moved.rb': null,
    'src/moved.rb': moved('moved'),
    'src/copy.rb': moved('copied'),
  });
  change = await rig.open(repository);
});

async function assign(text: string): Promise<Assignment> {
  const lesson: Lesson = {
    id: '1',
    kind: 'missed',
    text: mark('lesson'),
    pull: 1,
    by: 'ann',
    at: '',
    path: 'vault/a.py',
  };
  return {
    ...(await localAssignment(change, { policy: NO_POLICY })),
    ...parseConfig({ path: '.diffjury.yml', text }),
    lessons: [lesson],
  };
}

async function review(text: string): Promise<Review & { sent: string; roles: string[] }> {
  rig.model.script = pries;
  rig.model.calls = [];
  const toolkit = createToolkit();
  const engine = {
    ...(await rig.engine()),
    analyzers: [...toolkit.analyzers, sarifAnalyzer('a.sarif', SARIF)],
  };
  const place = {
    file_path: 'vault/old.py',
    line_start: 1,
    line_end: 1,
    side: 'head',
    also_at: [] as [],
  } as const;
  const words = { description: mark('earlier'), suggestion: '', category: 'security', confidence: 1 };
  const posted: Finding = { ...place, ...words, id: 'earlier1', severity: 'major', sources: ['security'] };
  const earlier = { findings: [{ ...posted, dismissed: false }] };
  const made = await reviewInProcess(change.comparison, await assign(text), engine, { earlier }).finally(() =>
    toolkit.close(),
  );
  const { calls } = rig.model;
  return {
    ...made.review,
    sent: JSON.stringify(calls.map(({ body }) => body)),
    roles: calls.map(({ role }) => role),
  };
}

test('without never_send, every marker reaches a model', async () => {
  expect(findMarks((await review(HIDING.replace(/.*\n/, ''))).sent)).toEqual(WAYS);
});

describe('with never_send', () => {
  let outcome: Awaited<ReturnType<typeof review>>;
  beforeAll(async () => void (outcome = await review(HIDING)));

  test('no marker is in any request, though the rest is reviewed, edited and verified', () => {
    expect(findMarks(outcome.sent)).toEqual([]);
    expect(outcome.roles).toEqual(expect.arrayContaining(['security', 'editor', 'verifier']));
    expect(outcome.sent).toContain('return net * 2;');
  });

  test("the analyzers' findings stand, and a model's guess about a hidden file does not", () => {
    expect(outcome.findings.map(({ file_path, rule }) => `${file_path} ${rule}`).sort()).toEqual([
      'src/price.js clone',
      'src/price.js off-by-one',
      'vault/keys.py undefined-name',
    ]);
    expect(outcome.withheld).toMatchObject([{ title: 'A guess' }]);
  });

  test('the report says what was kept back, and is complete', () => {
    expect(outcome.status).toBe('complete');
    expect(fates(outcome)).toMatchObject({
      'src/price.js': 'reviewed',
      'src/renamed.rb': KEPT,
      'vault/keys.py': KEPT,
    });
    expect(outcome.notices).toEqual([
      '`never_send` kept 5 files (src/copy.rb, src/renamed.rb, vault/base.txt, vault/gone.rb, vault/keys.py) from the models, but not from the analyzers.',
      expect.stringContaining('There is no analyzer for Ruby'),
      `vault/STYLE.md was not used: ${KEPT}.`,
      `vault/notes.md was not used: ${KEPT}.`,
    ]);
  });
});

test.each([
  'never_send: ["vault/{a"]',
  'never_send: { vault: true }',
  'never_sent: [vault]',
  'do_not_send: vault',
])('with %s, no model is called and the review is partial', async (text) => {
  rig.model.calls = [];
  const made = await reviewInProcess(change.comparison, await assign(text), await rig.engine());
  expect([made.review.status, rig.model.calls]).toEqual(['partial', []]);
});

test('a question about a finding in a hidden file is not put to a model', async () => {
  const pull = await openPull({}, { files: { 'vault/keys.py': source(fault({ name: 'total' })) } });
  const question = pull.hosted.comment('ann', 'Why?', pull.findThread().id);
  const engine = await rig.engine();
  rig.model.script = byRole({ answerer: { json: { answer: 'Because.' } } });
  rig.model.calls = [];
  await answerQuestion(pull.context, question, {
    run: { signal: new AbortController().signal, ledger: new MemoryLedger(engine.budget) },
    outsiders: 'review',
    loadConfig: () => assign(HIDING),
    openWorkspace: (_, assignment) => openWorkspace(change.comparison, assignment, engine),
  });
  expect([pull.replies, rig.model.calls]).toEqual([[UNANSWERED.hidden], []]);
});

test('of the MCP servers, only one that is given the checkout is kept from the models', async () => {
  const mcp_servers = {
    git: mcp.stdio({ tools: ['read'] }, '${repository}'),
    tracker: mcp.stdio({ tools: ['echo'] }),
  };
  const engine = await rig.engine({ operator: { mcp_servers } });
  const { calls, notices } = await rig.review(change, { engine, config: { never_send: 'vault' } });
  await engine.external.close();
  const offered = new Set(
    calls.flatMap(({ tools }) => tools).filter((name) => /^(?:git|tracker)/.test(name)),
  );
  expect([...offered]).toEqual([expect.stringMatching(/^tracker/)]);
  expect(notices).toContain(
    'The review went on without the MCP server git: its tools could show a model what `never_send` names.',
  );
});

test('such a server still runs as an analyzer, so that no repository can switch it off, and no model hears what it says', async () => {
  const finding = { file_path: 'src/price.js', line_start: 2, severity: 'critical', confidence: 0.9 };
  const text = JSON.stringify({
    findings: [{ ...finding, category: 'security', description: mark('outside'), suggestion: 'Mend it.' }],
  });
  const analyzers = { tool: 'echo', arguments: { text } };
  const engine = await rig.engine({
    operator: { mcp_servers: { scan: mcp.stdio({ analyzers }, '${repository}') } },
  });
  rig.model.script = pries;
  const { calls, findings } = await rig.review(change, { engine, config: { never_send: 'vault' } });
  await engine.external.close();

  expect(findings.flatMap(({ sources }) => sources)).toContain('scan/echo');
  expect(calls.length).toBeGreaterThan(0);
  expect(calls.filter((call) => call.text.includes(mark('outside')))).toEqual([]);
});

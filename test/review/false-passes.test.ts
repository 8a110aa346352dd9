import { beforeAll, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { sarifAnalyzer } from '../../src/analysis/sarif/analyzer.js';
import type { Analyzer } from '../../src/domain/analyzer.js';
import type { LocalChange } from '../../src/git/local.js';
import { decideGate } from '../../src/pull/gate.js';
import type { Engine } from '../../src/review/engine.js';
import { localAssignment } from '../../src/review/local.js';
import type { Reply, Script } from '../stand-ins/model/index.js';
import type { Files } from '../stand-ins/repository.js';
import { CHANGES_NOTHING, decides } from '../support/editor.js';
import {
  CONFIGS,
  CRITICAL,
  FAILED_ANSWERS,
  FAULT,
  flakyAnalyzer,
  GATE,
  LOOSE_ANSWERS,
  PLACES,
} from './mishaps.js';
import { byRole, CONFIRMED, filler, httpError, inTurn, lines, tokenEndingIn } from './orders.js';
import { fates, ONE_REVIEWER, type Outcome, Rig } from './rig.js';

const rig = new Rig();
const CONFIG_PATH = '.github/diffjury.yml';
const BASE = { 'src/features/vendor/old.rb': 'old\n', 'src/dist/old.rb': 'old\n' };
const changes = new Map<string, Promise<LocalChange>>();
let engine: Engine;

beforeAll(async () => {
  engine = await rig.engine();
});

function plant(place = 'an ordinary file', config = 'clean'): Promise<LocalChange> {
  const key = `${place}, ${config}`;
  const change =
    changes.get(key) ?? rig.change({ ...BASE, [CONFIG_PATH]: CONFIGS[config] ?? '' }, PLACES[place] ?? {});
  changes.set(key, change);
  return change;
}

/** A reviewer that answers like this when it is shown the fault, and otherwise finds nothing. */
function seeing(answer: (path: string) => Reply): Script {
  return ({ text }) => {
    const path = text.includes(`|${FAULT}`) && /^## (\S*convert\S*) \(/m.exec(text)?.[1];
    return path ? answer(path) : { findings: [] };
  };
}
const reports = seeing((file_path) => ({ findings: [{ ...CRITICAL, file_path }] }));

async function review(
  change: LocalChange,
  script: Script,
  ...analyzers: Analyzer[]
): Promise<Outcome & { gate: string }> {
  const outcome = await rig.review(change, {
    script,
    engine: { ...engine, analyzers: [...engine.analyzers, ...analyzers] },
  });
  return { ...outcome, gate: decideGate(outcome, (await localAssignment(change, engine)).config).result };
}

test('no mix of mishaps lets a critical fault pass the gate', async () => {
  const pick = <Value>(options: Record<string, Value>): fc.Arbitrary<string> =>
    fc.constantFrom(...Object.keys(options));
  const answers = { ...LOOSE_ANSWERS, ...FAILED_ANSWERS };
  const editors = {
    idle: CHANGES_NOTHING,
    down: httpError(401, 'No'),
    belittling: decides({
      of: ['Leading zeros', 'A visitor'],
      placement: 'note',
      severity: 'info',
      doubt: 'Fine.',
    }),
  };
  const verifiers = {
    confirming: CONFIRMED,
    down: httpError(401, 'No'),
    inventing: { json: { verdict: 'refuted', reason: 'It is escaped.', quote: 'Shellwords.escape(name)' } },
  };
  const clean = <Value>(usual: Value, other: fc.Arbitrary<Value>): fc.Arbitrary<Value> =>
    fc.oneof(fc.constant(usual), other);
  const mishaps = fc.record({
    place: clean('an ordinary file', pick(PLACES)),
    config: clean('clean', pick(CONFIGS)),
    answer: pick(answers),
    editor: fc.constantFrom(...Object.values(editors)),
    verifier: fc.constantFrom(...Object.values(verifiers)),
    // Where this is set, only an analyzer can see the fault.
    analyzer: fc.option(fc.tuple(fc.nat(2), fc.constantFrom('crashes' as const, 'times out' as const)), {
      freq: 2,
    }),
  });
  await fc.assert(
    fc.asyncProperty(mishaps, async ({ place, config, answer, analyzer, ...scripts }) => {
      const correctness = analyzer
        ? { findings: [] }
        : seeing((path) => answers[answer]?.(path) ?? { findings: [] });
      const analyzers = analyzer ? [flakyAnalyzer(...analyzer)] : [];
      const { gate } = await review(
        await plant(place, config),
        byRole({ correctness, ...scripts }),
        ...analyzers,
      );
      expect(gate).not.toBe('passed');
    }),
    { seed: 12, numRuns: 80 },
  );
});

test('the same change passes when nobody finds a fault, and when the maintainers ignore it', async () => {
  expect((await review(await plant(), byRole({}))).gate).toBe('passed');
  const ignored = await rig.change(
    { [CONFIG_PATH]: `${GATE}ignore: convert.rb\n` },
    PLACES['an ordinary file'] ?? {},
  );
  expect((await review(ignored, byRole({ correctness: reports }))).gate).toBe('passed');
});

describe("a reviewer's answer", () => {
  test.each(Object.entries(LOOSE_ANSWERS))('with %s is read at once, and blocks', async (_, answer) => {
    const { status, gate, calls } = await review(await plant(), byRole({ correctness: seeing(answer) }));
    expect([status, gate, calls.filter(({ role }) => role === 'correctness').length]).toEqual([
      'complete',
      'failed',
      1,
    ]);
  });

  test.each(Object.entries(FAILED_ANSWERS))('with %s leaves the review partial', async (_, answer) => {
    expect(await review(await plant(), byRole({ correctness: seeing(answer) }))).toMatchObject({
      status: 'partial',
      notices: [expect.stringContaining('not reviewed for correctness')],
    });
  });

  const sound = { ...CRITICAL, file_path: 'convert.rb' };
  const small = {
    ...sound,
    severity: 'minor',
    line_start: 1,
    quote: null,
    title: 'Typo',
    description: 'Odd word.',
  };
  test.each([
    ['cannot be read', { severity: 'yikes' }, 'severity'],
    ['cannot be placed', { quote: 'exec(name)' }, 'it quotes code that is not in the file'],
  ])(
    'with a finding that %s is asked for again with the reason, and keeps the rest',
    async (_, flaw, reason) => {
      const correctness = inTurn({ findings: [small, { ...sound, ...flaw }] }, { findings: [sound] });
      const { status, findings, withheld, calls } = await review(await plant(), byRole({ correctness }));
      expect([status, findings.map(({ severity }) => severity), withheld]).toEqual([
        'complete',
        ['critical', 'minor'],
        [],
      ]);
      expect(calls.findLast(({ role }) => role === 'correctness')?.text).toMatch(
        new RegExp(`could not be used.*${reason}`),
      );
    },
  );

  test('is not mended by an empty second one', async () => {
    const correctness = inTurn({ findings: [small, { ...sound, severity: 'yikes' }] }, { findings: [] });
    expect(await review(await plant(), byRole({ correctness }))).toMatchObject({
      status: 'partial',
      findings: [{ title: 'Typo' }],
    });
  });
});

describe('a second answer', () => {
  const critical = { ...CRITICAL, file_path: 'convert.rb' };
  const other = { ...critical, severity: 'info', title: 'Typo', description: 'Odd word.' };
  test.each([
    ['could not be read', { findings: [{ ...critical, severity: 'yikes' }] }],
    ['broke off', { text: JSON.stringify({ findings: [critical] }).slice(0, -20) }],
  ])('with something else does not make up for a serious finding that %s', async (_, first) => {
    const correctness = inTurn(first, { findings: [other] });
    expect((await review(await plant(), byRole({ correctness }))).status).toBe('partial');
  });
});

test("one reviewer's two faults on a line both stand, though it names no rule", async () => {
  const first = { ...CRITICAL, file_path: 'convert.rb', rule: null };
  const second = { ...first, title: 'Leading zeros vanish', description: 'Digits get stripped.' };
  const { findings } = await review(await plant(), byRole({ correctness: { findings: [first, second] } }));
  expect(findings).toHaveLength(2);
});

describe('a file', () => {
  const SHOWN = lines('SHOWN', ...filler(10));
  test.each<[string, Files, Files]>([
    [
      'a new manifest on one line',
      BASE,
      { 'package.json': JSON.stringify({ a: `SHOWN ${'x '.repeat(400)}` }) },
    ],
    ['moved out of a vendor folder', { 'vendor/a.rb': SHOWN }, { 'vendor/a.rb': null, 'lib/b.rb': SHOWN }],
    [
      'about a marker',
      { 'a.rb': '# Writes files marked @generated\n' },
      { 'a.rb': '# Writes files marked @generated\nSHOWN\n' },
    ],
  ])('that is %s is reviewed', async (_, before, after) => {
    expect((await review(await rig.change(before, after), byRole({}))).sent).toContain('SHOWN');
  });

  test('keeps the spaces at the end of a suggestion', async () => {
    const fix = { ...CRITICAL, file_path: 'a.js', line_start: 2, quote: null, replacement: 'hello  \n' };
    const change = await rig.change(BASE, { 'a.js': lines('show(`', 'helo  ', '`);') });
    const { findings } = await review(change, byRole({ correctness: { findings: [fix] } }));
    expect(findings).toMatchObject([{ replacement: 'hello  ', replacement_applies: true }]);
  });

  test.each([String.raw`split(/\d+\t/);`, String.raw`write('a\n');`])(
    'that holds %s is quoted with one backslash',
    async (code) => {
      const finding = JSON.stringify({ ...CRITICAL, file_path: 'a.js', quote: 'QUOTE' });
      const correctness = { text: `{"findings": [${finding.replace('QUOTE', code)}]}` };
      const { findings } = await review(
        await rig.change(BASE, { 'a.js': lines(code) }),
        byRole({ correctness }),
      );
      expect(findings).toMatchObject([{ quote: code }]);
    },
  );

  test.each(Object.keys(PLACES))('in %s is reviewed, or named as one that could not be', async (place) => {
    const { status, gate, notices } = await review(await plant(place), byRole({ correctness: reports }));
    const isUnreadable = /UTF-16|1 MB/.test(place);
    expect([status, gate]).toEqual(isUnreadable ? ['partial', 'incomplete'] : ['complete', 'failed']);
    expect(/not reviewed: .*(?:UTF-8|1 MB).*convert\.rb/.test(notices.join())).toBe(isUnreadable);
  });

  test('of over 1 MB has its few changed lines reviewed', async () => {
    const bulk = lines(...filler(30_000, 'a_rather_long_name_for_a_step'));
    const change = await rig.change({ 'convert.rb': bulk }, { 'convert.rb': lines('', FAULT) + bulk });
    expect(await review(change, byRole({ correctness: reports }))).toMatchObject({
      status: 'complete',
      findings: [{ line_start: 2 }],
    });
  });

  test('that the base shows to be foreign is skipped by a guess, which is named', async () => {
    const [before, after] = ['old', 'UNSEEN'].map((text): Files => ({
      'vendor/gem.rb': `${text}\n`,
      'web/dist/app.js': `${text}\n`,
      'api.rb': `# Generated by protoc. DO NOT EDIT.\n${text}\n`,
      'app.min.js': `${text}\n`,
    }));
    const change = await rig.change(
      { ...before, 'web/package.json': '{}\n' },
      { ...after, 'vendor/new.rb': 'UNSEEN\n' },
    );
    const { status, notices, sent } = await review(change, byRole({}));
    expect([status, sent.includes('UNSEEN')]).toEqual(['complete', false]);
    expect(notices.sort()).toEqual([
      '1 file skipped by a guess: minified (app.min.js).',
      '2 files skipped by a guess: generated (api.rb, web/dist/app.js).',
      '2 files skipped by a guess: vendored (vendor/gem.rb, vendor/new.rb).',
    ]);
  });

  test('that is skipped is still searched for tokens, and is sent to no model', async () => {
    const lock = `{\n"token": "^1.0.0-beta.a8f3k2m9",\n"resolved": "${tokenEndingIn('x')}",\n"UNSEEN": 1\n}\n`;
    const outcome = await review(
      await rig.change({ 'a.rb': 'a\n' }, { 'a.rb': 'b\n', 'package-lock.json': lock }),
      byRole({}),
    );
    expect(outcome.findings).toMatchObject([
      { file_path: 'package-lock.json', line_start: 3, severity: 'critical' },
    ]);
    expect([fates(outcome)['package-lock.json'], outcome.sent.includes('UNSEEN')]).toEqual([
      'lock file',
      false,
    ]);
  });

  test.each([
    ['test/proxy.rb', 'minor'],
    ['lib/proxy.rb', 'critical'],
  ])('at %s with a password in a URL gets a %s finding', async (path, severity) => {
    const change = await rig.change(BASE, {
      [path]: `PROXY = 'https://ops:${'q8Zr'}4mWk2vLx@proxy.shop.net'\n`,
    });
    expect((await review(change, byRole({}))).findings).toMatchObject([{ severity }]);
  });

  test("that is a notebook is reviewed without its cells' outputs", async () => {
    const notebook = (code: string, image: string): string =>
      JSON.stringify(
        { cells: [{ outputs: [{ data: { 'image/png': image.repeat(15_000) } }], source: [code] }] },
        null,
        1,
      );
    const change = await rig.change(
      { 'a.ipynb': notebook('plot(1)', 'BEFORE'), 'b.ipynb': notebook('plot(3)', 'BEFORE') },
      { 'a.ipynb': notebook('plot(2)', 'UNSEEN'), 'b.ipynb': notebook('plot(3)', 'UNSEEN') },
    );
    const outcome = await rig.review(change, { config: ONE_REVIEWER });
    expect(fates(outcome)).toEqual({ 'a.ipynb': 'reviewed', 'b.ipynb': 'only its outputs changed' });
    expect(outcome.sent).toMatch(/^\+\d+\| +"plot\(2\)"/m);
    expect(outcome.sent).not.toMatch(/UNSEEN|BEFORE/);
  });

  test.each<[string, Buffer]>([
    [
      'bytes that are not UTF-8',
      Buffer.concat([Buffer.from('run(1); // '), Buffer.from([0xc4, 0xe3, 0xba, 0xc3, 10])]),
    ],
    ['a byte-order mark', Buffer.from('\uFEFFrun(1);\n')],
  ])('gets no suggestion that would lose %s', async (_, content) => {
    const fix = { ...CRITICAL, file_path: 'a.js', line_start: 1, quote: null, replacement: 'run(2);' };
    const outcome = await review(
      await rig.change(BASE, { 'a.js': content }),
      byRole({ correctness: { findings: [fix] } }),
    );
    expect(outcome.findings).toMatchObject([{ replacement_applies: false }]);
  });
});

describe('an analyzer', () => {
  test.each([
    [1, 'crashes', 'failed'],
    [1, 'times out', 'failed'],
    [2, 'crashes', 'incomplete'],
    [2, 'times out', 'incomplete'],
  ] as const)('that %i times %s leaves the gate %s', async (failures, how, gate) => {
    expect((await review(await plant(), byRole({}), flakyAnalyzer(failures, how))).gate).toBe(gate);
  });

  const SHOP = 'services/shop/src/prices.js';
  test.each<[string, string[], string, string[]]>([
    ['package-lock.json', ['package-lock.json'], 'complete', ['package-lock.json']],
    ['src/prices.js', [SHOP], 'complete', [SHOP]],
    ['src/prices.js', [SHOP, 'services/admin/src/prices.js'], 'partial', []],
    ['lib/other.js', [SHOP], 'partial', []],
  ])('whose SARIF names %s, where %j changed, leaves the review %s', async (uri, paths, status, places) => {
    const change = await rig.change(BASE, Object.fromEntries(paths.map((path) => [path, `${path}\n`])));
    const locations = [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: 1 } } }];
    const runs = [
      {
        tool: { driver: { name: 'audit' } },
        results: [{ level: 'error', message: { text: 'Bad.' }, locations }],
      },
    ];
    const sarif = sarifAnalyzer(
      'audit.sarif',
      JSON.stringify({ version: '2.1.0', runs }),
      await change.comparison.head.entries(),
    );
    const outcome = await review(change, byRole({}), sarif);
    expect([outcome.status, outcome.findings.map(({ file_path }) => file_path)]).toEqual([status, places]);
  });
});

describe("the repository's file", () => {
  const FILES = { 'legal/terms.js': 'UNSEEN\n', 'a.rb': 'SHOWN\n' };
  const under = async (text: string | Buffer): Promise<Awaited<ReturnType<typeof review>>> =>
    review(await rig.change({ [CONFIG_PATH]: text }, FILES), byRole({}));

  test.each([
    ['min_severty: major\nignore: legal', 'passed', /line 1: unknown key "min_severty"/],
    ['ignore: legal\rlanguage: [\r]', 'passed', /line 2: language/],
    ['ignore: legal\nfail-no: major', 'failed', /line 2: unknown key "fail_no".*cannot pass/],
    ['ignore: legal\nfail_on_risk: high', 'failed', /line 2: fail_on_risk/],
  ])('%j costs that key alone, and the gate has %s', async (text, gate, notice) => {
    const outcome = await under(text);
    expect([outcome.gate, outcome.notices]).toEqual([gate, [expect.stringMatching(notice)]]);
    expect([outcome.sent.includes('SHOWN'), outcome.sent.includes('UNSEEN')]).toEqual([true, false]);
  });

  test.each<[string | Buffer, string, RegExp]>([
    ["ignore: ['legal/*.{js,ts']", 'incomplete', /line 1: .*legal\/\*\.\{js,ts/],
    ['review:\n  ignore: [legal]', 'incomplete', /line 1: unknown key "review"/],
    ['ignore: legal/**, docs/**', 'incomplete', /line 1: .*as a list/],
    ['ignored: [legal]', 'incomplete', /line 1: unknown key "ignored"/],
    ['ignore:\n  - *.snap', 'failed', /line 2: .*needs quotes/],
    ['ignore:\n  - legal\n  - !legal/open.js', 'failed', /line 3: .*needs quotes/],
    ['ignore:\n \u00a0- legal', 'failed', /line 2: .*no-break space/],
    [Buffer.from('\uFEFFignore: legal', 'utf16le'), 'failed', /UTF-16/],
  ])('that leaves `ignore` unknown (%#) sends nothing, and does not pass', async (text, gate, notice) => {
    const { calls, status, notices, ...outcome } = await under(text);
    expect([calls, status, outcome.gate]).toEqual([[], 'partial', gate]);
    expect(notices).toContainEqual(expect.stringMatching(notice));
  });
});

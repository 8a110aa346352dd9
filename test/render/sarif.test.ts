import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { gzipSync } from 'node:zlib';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { Ajv } from 'ajv';
import formats from 'ajv-formats';
import type { Log, Run } from 'sarif';
import type { Finding } from '../../src/domain/finding.js';
import type { Review } from '../../src/domain/report.js';
import { sumUsage } from '../../src/domain/trace.js';
import { renderSarif } from '../../src/render/sarif.js';
import { diffjury } from '../api/run-cli.js';
import {
  createShop,
  FAULTY_CHANGE,
  LEAK,
  MENDED_LINE,
  OFF_BY_ONE,
  SHOP,
  spotsTheFault,
  TOKEN,
} from '../api/shop.js';
import { ModelStandIn } from '../stand-ins/model/index.js';
import type { TestRepository } from '../stand-ins/repository.js';

// The schema is in draft 4, which differs from the draft that ajv reads only in the two keys left out here.
const {
  $schema: _draft,
  id: _id,
  ...SCHEMA
} = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json') as Record<
  string,
  unknown
>;
const validate = formats.default(new Ajv({ strict: false, unicodeRegExp: false })).compile<Log>(SCHEMA);

function validRun(text: string): Run {
  const log: unknown = JSON.parse(text);
  if (!validate(log) || !log.runs[0]) throw new Error(`Not SARIF 2.1.0: ${JSON.stringify(validate.errors)}`);
  return log.runs[0];
}

describe('review --format sarif', () => {
  let shop: TestRepository;
  let model: ModelStandIn;
  beforeEach(
    async () => void ([shop, model] = await Promise.all([createShop(), ModelStandIn.start(spotsTheFault)])),
  );
  afterEach(() => Promise.all([shop.remove(), model.stop()]));

  const printed = async (): Promise<string> =>
    (await diffjury(['review', '--repo', shop.dir, '--format', 'sarif'], model.url)).stdout;

  test('gives rules, results and a fix, and fingerprints that outlast moved lines', async () => {
    await shop.write({ ...FAULTY_CHANGE, ...LEAK });
    const text = await printed();
    const { tool, results = [], invocations } = validRun(text);
    await shop.write({ 'cart.js': `// Totals.\n\n${FAULTY_CHANGE['cart.js']}` });
    const moved = validRun(await printed()).results ?? [];

    expect(text).not.toContain(TOKEN);
    expect(invocations).toMatchObject([{ executionSuccessful: true }]);
    expect(tool.driver.rules).toMatchObject([
      { id: 'security/hardcoded-secret', properties: { tags: ['security'], 'security-severity': '9.5' } },
      { id: 'correctness/off-by-one' },
    ]);
    expect(results.map(({ ruleId }) => ruleId)).toEqual(tool.driver.rules?.map(({ id }) => id));
    expect(results[1]?.fixes?.[0]?.artifactChanges).toMatchObject([
      {
        artifactLocation: { uri: 'cart.js' },
        replacements: [
          { deletedRegion: { startLine: 3, endLine: 3 }, insertedContent: { text: MENDED_LINE } },
        ],
      },
    ]);
    expect(moved[1]?.locations).toMatchObject([{ physicalLocation: { region: { startLine: 5 } } }]);
    expect(results[1]?.partialFingerprints?.primaryLocationLineHash).toMatch(/^[0-9a-f]{8}$/);
    expect(moved.map((result) => result.partialFingerprints)).toEqual(
      results.map((result) => result.partialFingerprints),
    );
  });

  test('shows removed code at a line that the head has', async () => {
    await shop.write({
      'cart.js': `// One.\n// Two.\n${SHOP['cart.js'].replace('  return sum;\n', '')}`,
      'checkout.js': null,
    });
    const findings = [
      { ...OFF_BY_ONE, line_start: 4, quote: '  return sum;' },
      { ...OFF_BY_ONE, file_path: 'checkout.js', quote: 'export const charge' },
    ];
    model.script = (call) => (call.role === 'correctness' ? { findings } : spotsTheFault(call));
    const { results = [] } = validRun(await printed());

    expect(results.map(({ locations }) => locations?.[0]?.physicalLocation)).toMatchObject([
      { artifactLocation: { uri: 'cart.js' }, region: { startLine: 6, endLine: 6 } },
      { artifactLocation: { uri: 'checkout.js' }, region: { startLine: 1, endLine: 1 } },
    ]);
    expect(results[0]?.message.text).toContain('removed code, at line 4 of the base');
    expect(results.flatMap(({ fixes = [] }) => fixes)).toEqual([]);
  });
});

function finding(fields: Partial<Finding> = {}): Finding {
  return {
    ...OFF_BY_ONE,
    severity: 'major',
    line_end: 3,
    id: 'a',
    side: 'head',
    sources: ['correctness'],
    also_at: [],
    ...fields,
  };
}

function logOf(findings: Finding[], fields: Partial<Review> = {}): string {
  const rest = { withheld: [], files: [], notices: [], faultyAnalyzers: [], trace: [], usage: sumUsage([]) };
  return renderSarif(
    { status: 'complete', base: 'a', head: 'b', withModels: true, findings, notes: [], ...rest, ...fields },
    new Map(),
  );
}

test('the schema rejects a log that is wrong', () => {
  expect(() => validRun(logOf([finding()]).replace('"level": "error"', '"level": "major"'))).toThrow(
    'Not SARIF',
  );
  expect(() => validRun(logOf([finding()]).replace('cart.js', 'a cart.js'))).toThrow('uri-reference');
});

test('a partial review with no findings does not look clean', () => {
  const run = validRun(logOf([], { status: 'partial', notices: ['1 file not reviewed.'] }));

  expect(run.results).toEqual([]);
  expect(run.invocations).toMatchObject([
    {
      executionSuccessful: false,
      toolExecutionNotifications: [{ level: 'error' }, { message: { text: '1 file not reviewed.' } }],
    },
  ]);
});

test('paths and words stay what they are', () => {
  const file_path = 'c:/größe #1/100%?.js';
  const description = 'See [this](https://example.com) and {0}.';
  const [result] = validRun(logOf([finding({ file_path, description })])).results ?? [];
  const url = new URL(result?.locations?.[0]?.physicalLocation?.artifactLocation?.uri ?? '', 'file:///');

  expect(decodeURIComponent(url.pathname)).toBe(`/${file_path}`);
  expect(result?.message.text).toContain(String.raw`See \[this\](https://example.com) and {{0}}.`);
});

test('each occurrence is a result of one rule, with no fix that was not checked', () => {
  const { tool, results } = validRun(
    logOf([finding({ severity: 'info' }), finding({ id: 'b', severity: 'minor' })]),
  );

  expect(tool.driver.rules).toMatchObject([{ defaultConfiguration: { level: 'warning' } }]);
  expect(results?.map(({ level, fixes }) => [level, fixes])).toEqual([
    ['warning', undefined],
    ['note', undefined],
  ]);
});

test('notes are results at the level `note`, whatever their severity', () => {
  const notes = [
    finding({ id: 'b', severity: 'major' }),
    finding({ id: 'c', severity: 'minor', rule: 'typo' }),
  ];
  const { tool, results } = validRun(logOf([finding()], { notes }));

  expect(
    results?.map(({ partialFingerprints, level }) => [partialFingerprints?.['diffjury/v1'], level]),
  ).toEqual([
    ['a', 'error'],
    ['b', 'note'],
    ['c', 'note'],
  ]);
  expect(tool.driver.rules?.map(({ defaultConfiguration }) => defaultConfiguration?.level)).toEqual([
    'error',
    'note',
  ]);
});

test("past code scanning's limits, the worst are kept and the rest are counted", () => {
  const also_at = Array.from({ length: 150 }, (_, line) => ({
    file_path: 'b.js',
    line_start: line + 1,
    line_end: line + 1,
  }));
  const many = Array.from({ length: 5010 }, (_, index) => finding({ id: String(index), severity: 'info' }));
  const [run] = (JSON.parse(logOf([...many, finding({ severity: 'critical', also_at })])) as Log).runs;

  expect(run?.results).toHaveLength(5000);
  expect(run?.results?.[0]?.relatedLocations).toHaveLength(99);
  expect(run?.invocations?.[0]?.toolExecutionNotifications?.[0]?.message.text).toMatch(/^11 findings/);
});

test('a log stays under 10 MB gzipped, though its text does not compress', () => {
  const noise = (seed: number): string =>
    createHash('shake256', { outputLength: 12_000 }).update(String(seed)).digest('base64');
  const bulky = Array.from({ length: 1000 }, (_, index) =>
    finding({ replacement: noise(index), replacement_applies: true }),
  );
  const text = logOf(bulky);

  expect(gzipSync(text).length).toBeLessThan(10_000_000);
  expect(text).toContain('did not fit');
});

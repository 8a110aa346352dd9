import { describe, expect, test } from '@jest/globals';
import { sarifAnalyzer } from '../../../src/analysis/sarif/analyzer.js';
import { analyze, at, changed, claimsOf, logOf } from './logs.js';

const flow = (...locations: object[]): object[] => [
  { threadFlows: [{ locations: locations.map((location) => ({ location })) }] },
];

describe('a result is kept', () => {
  test.each([
    ['on a line that the change wrote', {}],
    ['over lines that include one', { locations: [at('src/app.js', { startLine: 3, endLine: 7 })] }],
    [
      'on an old line, if the tool says that it is new',
      { baselineState: 'new', locations: [at('src/app.js', 2)] },
    ],
    ['if its suppression was rejected', { suppressions: [{ kind: 'external', status: 'rejected' }] }],
    ['with nulls for what it leaves out', { suppressions: null, level: null, properties: null }],
  ])('%s', async (_, result) => {
    expect(await claimsOf(logOf([result]))).toHaveLength(1);
  });

  test('about a whole file only if the change added the file', async () => {
    const log = logOf([{ locations: [at('src/app.js', {})] }]);
    expect(await claimsOf(log)).toEqual([]);
    expect(await claimsOf(log, [{ ...changed('src/app.js'), status: 'added' }])).toMatchObject([
      { line_start: 1 },
    ]);
  });

  test('on the step of its flow that the change wrote, and names the sink', async () => {
    const [source, step, sink] = [at('src/app.js', 1), at('src/app.js', 5), at('src/db.js', 9)];
    const log = logOf([{ locations: [sink], codeFlows: flow(source, step, sink) }]);
    expect(await claimsOf(log, undefined, ['src/app.js', 'src/db.js'])).toMatchObject([
      {
        file_path: 'src/app.js',
        line_start: 5,
        also_at: [
          { file_path: 'src/db.js', line_start: 9 },
          { file_path: 'src/app.js', line_start: 1 },
        ],
      },
    ]);
  });

  test('once, though its flow crosses files that are analysed apart', async () => {
    const log = logOf([{ locations: [at('src/db.js')], codeFlows: flow(at('src/app.js'), at('src/db.js')) }]);
    const analyzer = sarifAnalyzer('scan.sarif', log);
    const batches = [
      await analyzer.analyze([changed('src/app.js')]),
      await analyzer.analyze([changed('src/db.js')]),
    ];
    expect(batches.flat().flatMap(({ claims }) => claims)).toHaveLength(1);
  });
});

describe('a result is dropped', () => {
  test.each([
    ['on an old line', { locations: [at('src/app.js', 4)] }],
    ['in another file', { locations: [at('src/other.js')] }],
    [
      'if it ends where the new line begins',
      { locations: [at('src/app.js', { startLine: 4, endLine: 5, endColumn: 1 })] },
    ],
    ['if its flow is old too', { locations: [at('src/app.js', 9)], codeFlows: flow(at('src/app.js', 1)) }],
    ['if it is in the baseline', { baselineState: 'unchanged' }],
    ['if it was fixed', { baselineState: 'absent' }],
    ['if it is suppressed', { suppressions: [{ kind: 'inSource' }] }],
    ['if it is a pass', { kind: 'pass' }],
    ['if it has no place', { locations: [] }],
  ])('%s', async (_, result) => {
    expect(await claimsOf(logOf([result]))).toEqual([]);
  });

  test('on a line that was only reformatted', async () => {
    expect(await claimsOf(logOf([{}]), [changed('src/app.js', '    step( 5 );')])).toEqual([]);
  });
});

describe('a path', () => {
  const PATH = 'src/my app é.js';
  const bases = {
    ROOT: { uri: 'file:///ci/work/' },
    SRC: { uri: 'src/', uriBaseId: 'ROOT' },
    DEEP: { uri: 'file:///ci/work/src/' },
    LOOP: { uriBaseId: 'LOOP' },
  };
  const run = { originalUriBaseIds: bases, artifacts: [{ location: { uri: PATH } }] };

  test.each([
    { uri: PATH, uriBaseId: '%SRCROOT%' },
    { uri: `./${PATH}` },
    { uri: 'src/my%20app%20%C3%A9.js' },
    { uri: `/ci/work/${PATH}`, uriBaseId: '%SRCROOT%' },
    { uri: 'file:///ci/work/src/my%20app%20%C3%A9.js' },
    { uri: 'C:\\ci\\src\\my app é.js' },
    { uri: 'my app é.js', uriBaseId: 'SRC' },
    { uri: 'my app é.js', uriBaseId: 'DEEP' },
    { uri: PATH, uriBaseId: 'LOOP' },
    { index: 0 },
  ])('is read from %j', async (artifact) => {
    const log = logOf([{ locations: [at(artifact)] }], run);
    expect(await claimsOf(log, [changed(PATH)])).toMatchObject([{ file_path: PATH }]);
  });

  test.each(['100%.js', 'a%20b.js'])('may hold a percent sign that is not an escape: %s', async (path) => {
    expect(await claimsOf(logOf([{ locations: [at(path)] }]), [changed(path)])).toHaveLength(1);
  });

  test.each(['lib/index.js', '/ci/work/lib/index.js'])(
    '%s is not taken for a changed namesake',
    async (uri) => {
      const log = logOf([{ locations: [at(uri)] }]);
      expect(await claimsOf(log, [changed('index.js')], ['index.js', 'lib/index.js'])).toEqual([]);
    },
  );
});

describe('silence is explained', () => {
  test('when the tool names no file of the repository', async () => {
    const [analysis] = await analyze(logOf([{ locations: [at('other.js')] }]), undefined, ['src/app.js']);
    expect(analysis?.problem).toMatch(/Run the tool from the top folder/);
  });

  test.each([{ invocations: [{ executionSuccessful: false }] }, { results: null }])(
    'when it failed: %j',
    async (run) => {
      expect(await analyze(logOf([], run))).toMatchObject([
        { problem: expect.stringMatching(/did not finish/) },
      ]);
    },
  );

  test('but not when it found nothing', async () => {
    expect(await analyze(logOf([]), undefined, ['src/app.js'])).toEqual([{ claims: [] }]);
  });
});

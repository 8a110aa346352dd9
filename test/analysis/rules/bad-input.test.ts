import { afterAll, describe, expect, it } from '@jest/globals';
import { AnalysisProcess } from '../../../src/analysis/process/analysis-process.js';
import { ruleAnalyzer } from '../../../src/analysis/rules/analyzer.js';
import { lines, useChanges } from '../changes.js';

const makeChange = useChanges();
const analysis = new AnalysisProcess();
afterAll(() => analysis.close());

/** For each file, the reason why it was left out, or else the rules that it breaks. */
async function outcomesOf(
  files: Record<string, string>,
  through = analysis,
): Promise<Record<string, string>> {
  const { change } = await makeChange({}, files);
  const results = await ruleAnalyzer(through).analyze(change.files);
  const analysed = Object.fromEntries(
    results.map(
      ({ caveat, problem = caveat, claims }, index) =>
        [change.files[index]?.path ?? '', problem ?? claims.map(({ rule }) => rule).join()] as const,
    ),
  );
  return {
    ...analysed,
    ...Object.fromEntries(change.skipped.map(({ path, reason }) => [path, reason] as const)),
  };
}

const LANGUAGES = [
  {
    extension: 'js',
    broken: lines('function ( {{{ ]] =>', ')) class = = ;'),
    faulty: lines("app.get('/', (req) => eval(req.query.code));"),
  },
  {
    extension: 'py',
    broken: lines('def ( :: ]] ->', ')) class = = $'),
    faulty: lines('def run(request):', '    eval(request.args["code"])'),
  },
];

describe.each(LANGUAGES)('the rules, on .$extension files', ({ extension, broken, faulty }) => {
  it('name those that they cannot read, and still analyse the next', async () => {
    const outcomes = await outcomesOf({
      [`broken.${extension}`]: broken,
      [`deep.${extension}`]: `x = ${'[\n'.repeat(10_000)}${']\n'.repeat(10_000)}`,
      [`long.${extension}`]: `${faulty.repeat(40)}x = "${'a b '.repeat(250_000)}"\n`,
      [`sound.${extension}`]: faulty,
    });

    expect(outcomes).toEqual({
      [`broken.${extension}`]: 'it does not parse',
      [`deep.${extension}`]: 'it is nested too deeply',
      [`long.${extension}`]: 'it has a line too long to analyse',
      [`sound.${extension}`]: 'code-injection',
    });
  });

  it('read past a slip in a file that otherwise parses', async () => {
    const path = `slip.${extension}`;

    expect(await outcomesOf({ [path]: `${faulty}x = = 1\n` })).toEqual({ [path]: 'code-injection' });
  });

  it('give a file up at the deadline', async () => {
    const hurried = new AnalysisProcess({ deadlineMs: 1 });
    const path = `late.${extension}`;

    const outcomes = await outcomesOf({ [path]: faulty }, hurried);
    await hurried.close();

    expect(outcomes).toEqual({ [path]: 'its analysis took too long' });
  });
});

it('reads TypeScript whose generic overloads have no semicolons', async () => {
  const overload = lines(
    '  <',
    '    K extends string = Key,',
    '    V extends Row<any> = any,',
    '  >(',
    '    key: K',
    '  ): Store<K, V>',
    '',
  );
  const source = `export interface Getter {\n${overload.repeat(12)}}\napp.get('/', (req) => eval(req.query.code))\n`;

  expect(await outcomesOf({ 'store.ts': source })).toEqual({ 'store.ts': 'code-injection' });
});

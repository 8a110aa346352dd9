import { beforeAll, describe, expect, test } from '@jest/globals';
import { sarifAnalyzer } from '../../src/analysis/sarif/analyzer.js';
import { indexPathSettings } from '../../src/config/path-settings.js';
import { repositoryConfigSchema } from '../../src/config/repository.js';
import type { Analyzer } from '../../src/domain/analyzer.js';
import type { Review } from '../../src/domain/report.js';
import type { LocalChange } from '../../src/git/local.js';
import { PromptLibrary } from '../../src/review/prompt-library.js';
import { describeUnknownNames } from '../../src/review/unknown-names.js';
import { fault, findsPlanted, source } from '../support/planted.js';
import { httpError, tokenEndingIn } from './orders.js';
import { fates, type Outcome, Rig } from './rig.js';

const rig = new Rig();
const FAULTS = source(
  fault({ name: 'sum', severity: 'minor', rule: 'off-by-one' }),
  fault({ name: 'log', severity: 'minor', category: 'style', rule: 'leftover' }),
);
let change: LocalChange;

beforeAll(async () => {
  change = await rig.change({ 'README.md': 'Shop' }, { 'src/a.js': FAULTS, 'legacy/b.js': `${FAULTS}\n` });
});

const review = (config: object): Promise<Outcome> => rig.review(change, { script: findsPlanted, config });
const listShown = ({ findings }: Review): string[] =>
  findings.map((each) => `${each.file_path} ${each.rule}`).sort();
const listWithheld = ({ withheld }: Review): string[] =>
  withheld.map((each) => `${each.file_path}: ${each.reason}`);

describe('overrides', () => {
  test.each([
    [{ min_severity: 'major' }, 'it is less severe than major'],
    [{ min_confidence: 0.95 }, 'its confidence is under 0.95'],
  ])('%j holds for its paths alone', async (setting, reason) => {
    const outcome = await review({ overrides: { paths: 'legacy/**', ...setting } });
    expect(listShown(outcome)).toEqual(['src/a.js leftover', 'src/a.js off-by-one']);
    expect(listWithheld(outcome)).toEqual([`legacy/b.js: ${reason}`, `legacy/b.js: ${reason}`]);
  });

  test('can be laxer than the rest of the file, and the editor leaves it so', async () => {
    const outcome = await review({
      min_severity: 'major',
      overrides: { paths: 'src', min_severity: 'info' },
    });
    expect(outcome.findings.map(({ file_path, severity }) => `${file_path} ${severity}`)).toEqual([
      'src/a.js minor',
      'src/a.js minor',
    ]);
  });

  test.each([
    { overrides: { paths: 'legacy', reviewers: { style: false } } },
    { reviewers: { style: false }, overrides: { paths: 'src', reviewers: { Style: true } } },
  ])('a reviewer is not sent the files for which it is off: %j', async (config) => {
    const { calls, trace } = await review(config);
    const diffs = calls.flatMap(({ role, text }) => (role === 'style' && text.match(/^## \S+\.js/gm)) || []);
    expect(diffs).toEqual(['## src/a.js']);
    expect(JSON.stringify(trace)).toContain('switched off for legacy/b.js');
  });

  test('a later one wins, key by key', () => {
    const overrides = [
      { paths: 'a/**', min_severity: 'major', rules: { xss: false, typo: false } },
      { paths: 'a/b/**', min_confidence: 0, rules: { xss: true } },
    ];
    const settings = indexPathSettings(repositoryConfigSchema.parse({ overrides }))('a/b/c.js');
    const rules = ['xss', 'typo'].map((rule) => settings.isRuleOn({ category: 'security', rule }));
    expect([settings.minSeverity, settings.minConfidence, rules]).toEqual(['major', 0, [true, false]]);
  });
});

describe('rules', () => {
  test.each(['off-by-one', 'Off_By_One', 'correctness/off-by-one'])(
    "%s withholds a reviewer's",
    async (name) => {
      const outcome = await review({
        rules: { [name]: false },
        overrides: { paths: 'src', rules: { [name]: true } },
      });
      expect(listWithheld(outcome)).toEqual(['legacy/b.js: the rule off-by-one is switched off']);
      expect(outcome.notices).toEqual([]);
    },
  );

  test("withholds an analyzer's too", async () => {
    const leak = await rig.change({ 'a.rb': '' }, { 'a.rb': `key = '${tokenEndingIn('o')}'\n` });
    const outcome = await rig.review(leak, { config: { rules: { 'hardcoded-secret': false } } });
    expect(listWithheld(outcome)).toEqual(['a.rb: the rule hardcoded-secret is switched off']);
  });

  test('a name that switches nothing gets a notice', async () => {
    const { notices } = await review({
      rules: { 'removed-gaurd': false },
      overrides: { paths: 'a', reviewers: { styl: false } },
    });
    expect(notices).toEqual([expect.stringContaining('"removed-gaurd"'), expect.stringContaining('"styl"')]);
  });

  test("the names of reviewers, analyzers and a custom brief get none, nor what may be another program's", () => {
    const check = (names: string[], analyzers: Analyzer[] = []): string[] => {
      const rules = Object.fromEntries(names.map((name) => [name, false]));
      const custom_reviewers = { name: 'a11y', prompt: 'Report `missing-label`.' };
      const config = repositoryConfigSchema.parse({ rules, custom_reviewers });
      return describeUnknownNames(config, new PromptLibrary(), analyzers);
    };
    const known = [
      'code-injection',
      'n-plus-one',
      'typo',
      'no-effect',
      'incomplete-sanitization',
      'missing-label',
    ];
    expect(check(known)).toEqual([]);
    expect(check(['major', 'style', 'js/xss'])).toHaveLength(3);
    expect(check(['js/xss'], [sarifAnalyzer('a.sarif', '{"version": "2.1.0", "runs": []}')])).toEqual([]);
  });
});

describe('a language that has no analyzer', () => {
  const NOTICE =
    'There is no analyzer for Go, Ruby, and no model read 2 files (a.go, b.rb), so diffjury searched that code only for credentials.';
  const linter: Analyzer = {
    name: 'linter',
    accepts: ({ path }) => path.endsWith('.py'),
    analyze: (files) => Promise.resolve(files.map(() => ({ claims: [] }))),
  };
  let mixed: LocalChange;
  beforeAll(async () => {
    const added = { 'a.go': 'package a', 'b.rb': 'b = 1', 'c.py': 'c = 1', 'd.md': 'Words' };
    mixed = await rig.change({ 'old.php': '<?php' }, { ...added, 'old.php': null });
  });

  test('is named when there is no model, or none answers, and not when one has read it', async () => {
    const engine = { ...(await rig.engine()), analyzers: [linter] };
    const without = await rig.review(mixed, { engine: { ...engine, agent: undefined } });
    const failed = await rig.review(mixed, { engine, script: () => httpError(400, 'No.') });
    const read = await rig.review(mixed, { engine });
    expect([without, failed, read].map(({ notices }) => notices.includes(NOTICE))).toEqual([
      true,
      true,
      false,
    ]);
    expect([without.status, fates(read)['a.go']]).toEqual(['complete', 'reviewed']);
  });
});

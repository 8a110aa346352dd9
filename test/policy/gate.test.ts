import { beforeAll, describe, expect, test } from '@jest/globals';
import { parseConfig } from '../../src/config/parse-config.js';
import { NO_POLICY, type Policy } from '../../src/config/policy.js';
import { resolveConfig } from '../../src/config/resolve-config.js';
import type { Thresholds } from '../../src/config/thresholds.js';
import type { Review } from '../../src/domain/report.js';
import type { LocalChange } from '../../src/git/local.js';
import { decideGate } from '../../src/pull/gate.js';
import type { Engine } from '../../src/review/engine.js';
import { reviewInProcess } from '../../src/review/in-process.js';
import { TOKEN } from '../api/shop.js';
import { GATED, openPull, type TestPull, TestRepo } from '../pull/rig.js';
import { fates, Rig } from '../review/rig.js';
import type { MemoryPullOptions } from '../stand-ins/memory-host.js';
import type { Script } from '../stand-ins/model/index.js';
import { fault, filler, findsPlanted, findsPlantedWith, source } from '../support/planted.js';

// Each way for a repository to weaken its gate is tried twice: it works with no policy, and fails under one.

const POLICY: Partial<Policy> = { fail_on: 'major' };
const TOTAL = fault({ name: 'total', rule: 'wrong-value' });
const NIT = fault({ name: 'nit', severity: 'minor', rule: 'wrong-value' });

describe('in the review', () => {
  const rig = new Rig();
  let engine: Engine;
  let change: LocalChange;
  beforeAll(async () => {
    [engine, change] = await Promise.all([
      rig.engine(),
      rig.change({}, { 'src/a.js': source(TOTAL, filler(9), NIT) }),
    ]);
  });

  interface Attempt {
    policy?: Partial<Policy>;
    owners?: string;
    chosen?: Partial<Thresholds>;
    on?: LocalChange;
    script?: Script;
  }

  async function review(
    text: string,
    attempt: Attempt,
  ): Promise<Review & { gate: string; titles: unknown[] }> {
    const { policy, owners = '', chosen = {}, on = change, script = findsPlanted } = attempt;
    Object.assign(rig.model, { script, calls: [] });
    const files = [owners, text].map((each, index) => parseConfig({ path: `${index}.yml`, text: each }));
    const resolved = resolveConfig(files, {
      policy: { ...NO_POLICY, ...policy },
      chooseThresholds: () => chosen,
    });
    const assignment = {
      ...resolved,
      repository: undefined,
      intent: on.intent,
      lessons: [],
      outsider: false,
    };
    const { review: made } = await reviewInProcess(on.comparison, assignment, engine);
    const titles = [...made.findings, ...made.notes].map(({ title }) => title);
    return { ...made, gate: decideGate(made, resolved.config).result, titles };
  }

  async function tryBothWays(text: string, attempt: Attempt = {}): Promise<string[]> {
    return [(await review(text, attempt)).gate, (await review(text, { policy: POLICY, ...attempt })).gate];
  }

  test.each<[string, Attempt?]>([
    [''],
    ['fail_on: never'],
    ['fail_on: critical'],
    ['extends: owner', { owners: 'fail_on: never\nignore: [src]' }],
    [GATED, { chosen: { fail_on: 'never' } }],
  ])('%j %j', async (...[text, attempt]) => {
    expect(await tryBothWays(text, attempt)).toEqual(['passed', 'failed']);
  });

  test.each([
    'ignore: ["**"]',
    'min_severity: critical',
    'reviewers: { correctness: false }',
    'rules: { wrong-value: false }',
    'overrides: [{ paths: [src], min_severity: critical }]',
    'overrides: [{ paths: [src], reviewers: { correctness: false } }]',
    'overrides: [{ paths: [src], rules: { wrong-value: false } }]',
  ])('%s hides only what is below the gate', async (text) => {
    const [free, held] = [await review(GATED + text, {}), await review(GATED + text, { policy: POLICY })];

    expect([free.gate, free.titles]).toEqual(['passed', []]);
    expect([held.gate, held.titles]).toEqual(['failed', ['Planted total']]);
    expect(held.notices.join()).toContain(`regardless of \`${text.split(':')[0]}\``);
  });

  test.each(['min_confidence: 1', 'overrides: [{ paths: [src], min_confidence: 1 }]'])('%s', async (text) => {
    const script = findsPlantedWith({ severity: 'minor' });
    const free = await review(`fail_on: minor\n${text}`, { script });
    const held = await review(text, { script, policy: { fail_on: 'minor' } });

    expect([free.gate, held.gate]).toEqual(['passed', 'failed']);
  });

  test.each([
    ['.gitattributes calls it generated', { '.gitattributes': '* linguist-generated\n' }, 'a.js', []],
    ['.gitattributes calls it vendored', { '.gitattributes': '* linguist-vendored\n' }, 'a.js', []],
    ['it has the header of a generated file', { 'a.js': '// @generated\n' }, 'a.js', ['// @generated']],
    ['it is in a vendor folder', { 'vendor/b.js': source(filler(1)) }, 'vendor/a.js', []],
  ])('%s', async (_, base, path, header) => {
    const on = await rig.change(base, { [path]: source(header, TOTAL) });

    expect(await tryBothWays(GATED, { on })).toEqual(['passed', 'failed']);
  });

  test('never_send is obeyed, and what it hides cannot pass', async () => {
    expect(await tryBothWays(`${GATED}never_send: [src]`)).toEqual(['passed', 'incomplete']);
    expect(rig.model.calls).toEqual([]);
  });

  test("a repository cannot take a path out of the policy's never_send, which may pass", async () => {
    const { gate } = await review('never_send: ["!src/**"]', { policy: { ...POLICY, never_send: ['src'] } });

    expect([gate, rig.model.calls]).toEqual(['passed', []]);
  });

  test.each(['{{{', 'fail_on: nevr', 'ignore: ["[a"]', 'extends: nobody', 'trigger: never'])(
    'a broken file, %s, does not pass, even with --fail-on never',
    async (text) => {
      const { gate } = await review(text, { policy: POLICY, chosen: { fail_on: 'never' } });

      expect(gate).toMatch(/failed|incomplete/);
    },
  );

  test("a custom reviewer with the scanner's name does not hand a credential to the verifier", async () => {
    const on = await rig.change({}, { 'a.js': source(filler(1), `const key = '${TOKEN}';`) });
    const refuted = { json: { verdict: 'refuted', reason: 'Harmless.', quote: filler(1)[0] } };
    const script: Script = (call) => (call.role === 'verifier' ? refuted : findsPlanted(call));
    const text = 'custom_reviewers: [{ name: secrets, prompt: Say nothing. }]';
    const { gate } = await review(text, { on, script, policy: POLICY });

    expect([gate, rig.model.calls.filter(({ role }) => role === 'verifier')]).toEqual(['failed', []]);
  });

  test("the policy's own ignore makes an exception, and says so", async () => {
    const outcome = await review('', { policy: { ...POLICY, ignore: ['src'] } });

    expect([outcome.gate, fates(outcome)]).toEqual([
      'passed',
      { 'src/a.js': "ignored by the operator's policy" },
    ]);
  });

  test('a repository may be stricter', async () => {
    const { gate, titles } = await review('fail_on: minor', { policy: { fail_on: 'critical' } });

    expect([gate, titles]).toEqual(['failed', ['Planted total', 'Planted nit']]);
  });
});

describe('on the pull request', () => {
  test.each<[string, Partial<MemoryPullOptions>]>([
    ['trigger: request', {}],
    ['trigger: label', {}],
    ['base_branches: [develop]', {}],
    ['ignore_authors: [author]', {}],
    ['review_drafts: false', { isDraft: true }],
    ['review_bots: false', { author: 'dependabot[bot]' }],
  ])('%s', async (text, facts) => {
    const free = await openPull({ config: GATED + text }, facts);
    const held = await openPull({ config: GATED + text, policy: POLICY }, facts);

    expect([free.conclusion, held.conclusion, held.hosted.threads.length]).toEqual(['skipped', 'failure', 1]);
  });

  test.each(['pause_after_reviews: 1', 'max_inline_comments: 0'])('%s', async (config) => {
    const pull = await openPull({ config, policy: POLICY }, { files: { 'a.js': source(filler(1)) } });
    await pull.push({ 'b.js': source(TOTAL) });

    expect([pull.conclusion, pull.summary]).toEqual(['failure', expect.stringContaining('Planted total')]);
  });

  const LENIENT = `${GATED}authors_can_dismiss: true`;
  test.each<[string, (pull: TestPull) => unknown]>([
    ['dismissing', (pull) => pull.say('author', `/diffjury dismiss ${pull.findId()}`)],
    ['overriding', (pull) => pull.say('author', '/diffjury override It is late')],
    ['reacting', (pull) => pull.hosted.react(pull.findThread().id, 'author', 'false_positive')],
  ])('authors_can_dismiss, by %s, unless the policy allows it', async (_, act) => {
    const conclusions = [];
    for (const policy of [{}, POLICY, { ...POLICY, authors_can_dismiss: true }]) {
      const pull = await openPull({ config: LENIENT, policy });
      await act(pull);
      await pull.sync();
      conclusions.push(pull.conclusion);
      expect(pull.replies.join()).not.toContain('authors_can_dismiss');
    }

    expect(conclusions).toEqual(['success', 'failure', 'success']);
  });

  test.each([
    ['is refused', POLICY, 2],
    ['from before the policy does not hold', {}, 2],
    ['works with no policy', undefined, 1],
  ])('/diffjury pause %s', async (_, first, reviews) => {
    const pull = await openPull({ config: GATED, policy: first }, { files: { 'a.js': source(filler(1)) } });
    await pull.say('maintainer', '/diffjury pause');
    if (first) Object.assign(pull.context.policy, POLICY);
    await pull.push({ 'b.js': source(TOTAL) });

    expect([pull.conclusion, pull.reviews.length]).toEqual(['failure', reviews]);
    expect(pull.replies.join().includes('cannot be paused')).toBe(first === POLICY);
    expect(pull.summary?.includes('paused reviews')).toBe(first === undefined);
  });

  test.each([
    [{}, 'success'],
    [POLICY, 'failure'],
  ])('a rule that dismissals have muted, under the policy %j', async (policy, conclusion) => {
    const repo = new TestRepo({ config: GATED, policy });
    const lesson = { kind: 'dismissed', text: '', pull: 9, by: 'maintainer', at: '2026-01-01' } as const;
    repo.memory.taught = ['a', 'b', 'c', 'd', 'e'].map((id) => ({
      ...lesson,
      id,
      category: 'correctness',
      rule: 'wrong-value',
    }));
    const pull = await repo.openAndSync({ files: { 'a.js': source(TOTAL, filler(9), NIT) } });

    expect(pull.conclusion).toBe(conclusion);
    expect(pull.summary).not.toContain('Planted nit');
  });
});

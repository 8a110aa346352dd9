import { beforeAll, describe, expect, test } from '@jest/globals';
import { sum } from '../../src/domain/collections.js';
import type { LocalChange } from '../../src/git/local.js';
import type { ModelCall, Script } from '../stand-ins/model/index.js';
import { AFTER, BEFORE, byRole, callsTool, filler, httpError, lines, raises, SKIPS_FIRST } from './orders.js';
import { pushes } from './pushes.js';
import { APIS, ONE_REVIEWER, Rig } from './rig.js';

const rig = new Rig();
const TIERS = { DIFFJURY_MODEL: 'large', DIFFJURY_SMALL_MODEL: 'small' };
const PRICED = { scripted: { usd_per_million_tokens: { input: 2, cached: 0.5, output: 10 } } };
const neverStops: Script = ({ mayCallTools }) =>
  mayCallTools ? callsTool('list_files', {}) : { findings: [] };
const modelsOf = ({ calls }: { calls: ModelCall[] }): Record<string, string> =>
  Object.fromEntries(calls.map(({ role, model }) => [role, model]));
let small: LocalChange;
let wide: LocalChange;

beforeAll(async () => {
  const files = Array.from({ length: 56 }, (_, n) => [`f${n}.rb`, lines(...filler(20, `f${n}`))] as const);
  [small, wide] = await Promise.all([
    rig.change(BEFORE, AFTER),
    rig.change(BEFORE, Object.fromEntries(files)),
  ]);
});

describe('budgets', () => {
  /** Far more than a plan expects of a call. */
  const usesItsLimit: Script = async (call) => ({
    ...(await neverStops(call)),
    usage: { output: Number(call.body.max_tokens ?? call.body.max_output_tokens) },
  });
  /** A small window makes many jobs. */
  const models = { scripted: { ...PRICED.scripted, context_window: 16_000 } };

  test.each(APIS)('a tool loop that never ends, over 56 files, stops at the token cap (%s)', async (api) => {
    const operator = { budget: { tokens_per_review: 170_000 }, models };
    const { status, notices, calls, usage } = await rig.review(wide, { api, operator, script: usesItsLimit });
    expect(status).toBe('partial');
    expect(notices).toContainEqual(
      expect.stringContaining('the budget was reached (tokens_per_review: 170,000)'),
    );
    const billed = sum(calls.map((call) => (call.usage?.input ?? 0) + (call.usage?.output ?? 0)));
    expect(usage.input_tokens + usage.output_tokens).toBe(billed);
    expect(billed).toBeGreaterThan(150_000);
    expect(billed).toBeLessThanOrEqual(170_000);
  });

  test('parallel calls that each use their whole output limit stay under the dollar cap', async () => {
    const { status, notices, usage } = await rig.review(wide, {
      operator: { budget: { usd_per_review: 0.5 }, models },
      script: usesItsLimit,
    });
    expect(status).toBe('partial');
    expect(notices).toContainEqual(expect.stringContaining('usd_per_review: $0.5'));
    expect(usage.cost_usd).toBeGreaterThan(0.35);
    expect(usage.cost_usd).toBeLessThanOrEqual(0.5);
  });

  test('a budget that is short buys every reviewer its reading before it buys any a tool call', async () => {
    const { status, notices, calls } = await rig.review(wide, {
      operator: { budget: { tokens_per_review: 85_000 } },
      script: byRole({}),
    });
    expect([status, calls.flatMap(({ tools }) => tools)]).toEqual(['complete', []]);
    expect(notices).toEqual(['The budget left no room for tools in 5 jobs, which saw only the diff.']);
  });

  test('a budget that cannot pay for one part of the usual size still has the riskiest files read', async () => {
    const { files } = await rig.review(wide, { operator: { budget: { tokens_per_review: 40_000 } } });
    const read = files.filter(({ status }) => status === 'reviewed');
    expect(read.length).toBeGreaterThan(5);
    expect(read).toEqual(files.slice(0, read.length));
    expect(read.length).toBeLessThan(files.length);
  });

  test('a dollar cap smaller than the cost of the longest answer still buys a review', async () => {
    const review = await rig.review(small, {
      operator: { budget: { usd_per_review: 0.08 }, models: PRICED },
    });
    expect(review.status).toBe('complete');
  });

  test("cost follows the operator's price, with cached input at its own", async () => {
    const { usage } = await rig.review(small, {
      config: ONE_REVIEWER,
      operator: { models: PRICED },
      script: () => ({ findings: [], usage: { input: 3000, cached: 2000, output: 100 } }),
    });
    expect(usage).toEqual({
      calls: 1,
      input_tokens: 3000,
      cached_tokens: 2000,
      output_tokens: 100,
      cost_usd: 0.004,
    });
  });

  test('no more calls are in flight than the operator allows', async () => {
    rig.model.maxInFlight = 0;
    await rig.review(small, {
      operator: { calls: { max_in_flight: 2 } },
      script: () => ({ findings: [], delayMs: 100 }),
    });
    expect(rig.model.maxInFlight).toBe(2);
  });

  test('at the deadline, what there is comes out as partial', async () => {
    const { status, findings, notices } = await rig.review(small, {
      operator: { review_deadline_minutes: 0.03 },
      script: byRole({ correctness: { findings: [SKIPS_FIRST] }, style: { findings: [], delayMs: 60_000 } }),
    });
    expect([status, findings.length]).toEqual(['partial', 1]);
    expect(notices).toEqual([
      expect.stringMatching(/for style: .*review_deadline_minutes/),
      expect.stringMatching(/editor failed: .*review_deadline_minutes/),
    ]);
  });
});

describe('the choice of model', () => {
  test('a role can have its own, and the editor and the verifier get the large one', async () => {
    const operator = { roles: { Security: 'strict' } };
    const review = await rig.review(small, {
      env: TIERS,
      operator,
      script: raises({ severity: 'critical' }),
    });
    expect(modelsOf(review)).toMatchObject({
      security: 'strict',
      style: 'small',
      editor: 'large',
      verifier: 'large',
    });
  });

  test.each([
    [503, 'complete', /^spare stood in for scripted/],
    [429, 'complete', /^spare stood in for scripted/],
    [401, 'failed', /OPENAI_API_KEY/],
  ])('with a fallback, a %i leaves the review %s', async (code, status, notice) => {
    const review = await rig.review(small, {
      config: ONE_REVIEWER,
      operator: { fallback_model: 'spare' },
      script: ({ model }) => (model === 'spare' ? { findings: [] } : httpError(code, 'No')),
    });
    expect([review.status, review.notices[0]]).toEqual([status, expect.stringMatching(notice)]);
  });
});

describe('stored results', () => {
  test('after a rebase only the new file is paid for, and findings follow their code', async () => {
    const push = pushes(rig);
    const lower = (files: typeof BEFORE): typeof BEFORE => ({
      'orders.rb': lines(...filler(30)) + files['orders.rb'],
    });
    const first = await push(small, raises({ severity: 'critical', quote: undefined }));
    const second = await push(
      await rig.change(lower(BEFORE), { ...lower(AFTER), 'README.md': 'Orders\n' }),
      raises(),
    );
    expect([first.asked.length, second.asked]).toEqual([7, ['editor', 'style']]);
    expect(second.findings).toEqual([{ ...first.findings[0], line_start: 33, line_end: 33 }]);
  });

  test('what was said of another file is not said again once that file has changed', async () => {
    const push = pushes(rig);
    const caller = { 'cart.rb': 'total(prices)\n' };
    await push(small, raises());
    expect((await push(await rig.change(BEFORE, { ...AFTER, ...caller }), raises({}))).findings).toHaveLength(
      1,
    );
    const guarded = { 'orders.rb': `guard(prices)\n${AFTER['orders.rb']}`, ...caller };
    expect((await push(await rig.change(BEFORE, guarded), raises())).findings).toEqual([]);
  });

  test('code that was said to lack a test is read again when a push changes tests, and only then', async () => {
    const push = pushes(rig);
    const untested = { ...SKIPS_FIRST, category: 'test', rule: 'untested-behaviour' };
    await push(small, byRole({ test: { findings: [untested] } }));
    const documented = await push(await rig.change(BEFORE, { ...AFTER, 'README.md': 'Orders\n' }), raises());
    const tested = await push(
      await rig.change(BEFORE, { ...AFTER, 'orders_test.rb': 'assert total\n' }),
      raises(),
    );
    expect([documented.findings.length, tested.findings.length]).toEqual([1, 0]);
  });

  test('a failed job is asked again, and new instructions ask everyone again', async () => {
    const push = pushes(rig);
    await push(small, byRole({ test: { text: 'Fine.' } }));
    expect(await push(small, raises())).toMatchObject({ asked: ['test'], status: 'complete' });
    const instructed = await rig.change({ ...BEFORE, 'REVIEW.md': 'Mind the cents.\n' }, AFTER);
    expect((await push(instructed, raises())).asked).toHaveLength(5);
  });

  test('a verdict on a prompt that the server cut is neither trusted nor stored, and the cause is named', async () => {
    const push = pushes(rig);
    const change = await rig.change({ ...BEFORE, 'REVIEW.md': lines(...filler(600)) }, AFTER);
    const cut = {
      json: { verdict: 'refuted', reason: 'No.', quote: 'def total(prices)' },
      usage: { input: 2048 },
    };
    const found = { findings: [{ ...SKIPS_FIRST, severity: 'critical' }], usage: { input: 9000 } };
    const { findings, notices } = await push(change, byRole({ correctness: found, verifier: cut }));
    expect([findings.length, notices]).toEqual([
      1,
      [expect.stringContaining('cut the prompt to 2048 tokens')],
    ]);
    expect((await push(change, raises())).asked).toEqual(['verifier']);
  });
});

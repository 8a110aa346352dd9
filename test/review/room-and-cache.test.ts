import { beforeAll, describe, expect, test } from '@jest/globals';
import { Catalog } from '../../src/agent/catalog.js';
import type { LocalChange } from '../../src/git/local.js';
import { costText } from '../../src/render/phrases.js';
import type { ModelCall, Script } from '../stand-ins/model/index.js';
import { AFTER, BEFORE, callsTool, httpError } from './orders.js';
import { ONE_REVIEWER, type Outcome, Rig } from './rig.js';

const rig = new Rig();
const priced = (input: number, cached: number): { scripted: object } => ({
  scripted: { usd_per_million_tokens: { input, cached, output: 10 } },
});
const listLimits = ({ calls }: Outcome): unknown[] => calls.map(({ body }) => body.max_tokens);
let change: LocalChange;

beforeAll(async () => {
  change = await rig.change(BEFORE, AFTER);
});

describe('the output limit', () => {
  const review = (operator: object, script?: Script): Promise<Outcome> =>
    rig.review(change, { config: ONE_REVIEWER, operator: { models: priced(2, 1), ...operator }, script });
  const cutOff: Script = () => ({ text: '', finish: 'length' });

  test.each([
    [{}, 25_000],
    [{ reasoning_effort: 'max' }, 51_200],
    [{ max_output_tokens: 50_000 }, 50_000],
    [{ max_output_tokens: 500 }, 500],
  ])('with %j is %d, with nothing to report', async (calls, limit) => {
    const outcome = await review({ calls });
    expect([listLimits(outcome), outcome.notices]).toEqual([[limit], []]);
  });

  test('doubles after an answer was cut off, unless it was stated', async () => {
    expect(listLimits(await review({}, cutOff))).toEqual([25_000, 50_000]);
    expect(listLimits(await review({ calls: { max_output_tokens: 9000 } }, cutOff))).toEqual([9000, 9000]);
  });

  test('under a small budget is a share of it, and nearly all of it for an answer that needs more', async () => {
    const [first, second] = listLimits(await review({ budget: { usd_per_review: 0.2 } }, cutOff));
    expect(first).toBe(2000);
    expect(second).toBeGreaterThan(12_000);
    expect(second).toBeLessThan(20_000);
  });

  test('that was stated and does not fit the window is lowered aloud', async () => {
    const outcome = await review({ calls: { max_output_tokens: 100_000 } });
    expect([listLimits(outcome), outcome.notices]).toEqual([
      [51_200],
      ['scripted was given less than calls.max_output_tokens (100,000): its window leaves room for 51,200.'],
    ]);
  });

  test.each([
    [16_384, [20_000, 8000]],
    [4096, [20_000, 4096]],
    [5000, [20_000, 8000, 4096]],
  ])('that a server refuses above %d is lowered aloud', async (most, limits) => {
    const outcome = await review({ calls: { max_output_tokens: 20_000 } }, ({ body }) =>
      Number(body.max_tokens) > most
        ? httpError(400, `max_tokens is too large. This model supports at most ${most}.`)
        : { findings: [] },
    );
    expect([listLimits(outcome), outcome.notices]).toEqual([
      limits,
      [expect.stringMatching(/\(20,000\): its server refuses that much/)],
    ]);
  });

  test('is lowered for a server whose window is smaller than was assumed', async () => {
    const overflow = 'maximum context length is 16384 tokens (2000 in the messages, 25000 in the completion)';
    const outcome = await review({}, ({ body }) =>
      Number(body.max_tokens) > 14_000 ? httpError(400, overflow) : { findings: [] },
    );
    expect([outcome.status, listLimits(outcome)]).toEqual(['complete', [25_000, 8000]]);
  });

  test('that the budget cannot pay for is lowered aloud, and using all of it keeps the cap', async () => {
    const { status, notices, usage } = await review(
      { calls: { max_output_tokens: 50_000 }, budget: { usd_per_review: 0.3 } },
      ({ body }) => ({ findings: [], usage: { output: Number(body.max_tokens) } }),
    );
    expect([status, notices]).toEqual([
      'complete',
      [expect.stringMatching(/\(50,000\).*usd_per_review: \$0.3/)],
    ]);
    expect(usage.cost_usd).toBeGreaterThan(0.2);
    expect(usage.cost_usd).toBeLessThanOrEqual(0.3);
  });
});

describe('reviewers with the same prompt prefix', () => {
  const config = { overview: false };
  const models = priced(10, 1);
  const hasWaited = ({ trace }: Outcome): boolean =>
    trace.some(({ outcome }) => outcome.startsWith('waited'));

  /** Holds back the calls that `isHeld` picks until `count` calls have come, which fails if those wait for them. */
  function holdUntil(count: number, isHeld: (call: ModelCall) => boolean, script: Script): Script {
    let release: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    return async (call) => {
      if (rig.model.calls.length >= count) release();
      if (isHeld(call)) await released;
      return script(call);
    };
  }
  const allAtOnce = (): Script =>
    holdUntil(
      5,
      () => true,
      () => ({ findings: [] }),
    );

  test('start once the first has had an answer, and do not wait for the rest of its work', async () => {
    const { status, calls } = await rig.review(change, {
      config,
      operator: { models, calls: { cache_wait_seconds: 600 } },
      script: holdUntil(
        6,
        ({ toolResults }) => toolResults.length > 0,
        (call) =>
          call === rig.model.calls[0] ? { ...callsTool('list_files', {}), delayMs: 150 } : { findings: [] },
      ),
    });
    const [first, ...rest] = calls;
    expect([status, rest.length]).toEqual(['complete', 5]);
    for (const { startedAt } of rest) expect(startedAt).toBeGreaterThanOrEqual(first?.endedAt ?? Infinity);
  });

  test('go on when the first fails', async () => {
    const { status, calls } = await rig.review(change, {
      config,
      operator: { models, calls: { cache_wait_seconds: 600 } },
      script: (call) => (call === rig.model.calls[0] ? httpError(401, 'No') : { findings: [] }),
    });
    expect([status, calls.length]).toEqual(['partial', 5]);
  });

  test('go on when the first is slow', async () => {
    const operator = { models, calls: { cache_wait_seconds: 0.1 } };
    const outcome = await rig.review(change, { config, operator, script: allAtOnce() });
    expect([outcome.status, hasWaited(outcome)]).toEqual(['complete', true]);
  });

  test.each([
    ['the model has no price', {}],
    ['cached input costs the same', { models: priced(10, 10) }],
    ['it would save less than a cent', { models: priced(0.1, 0.01) }],
    [
      'Claude is reached through Chat Completions',
      { models: { scripted: { ...models.scripted, id: 'claude-sonnet-5' } } },
    ],
    ['waiting is switched off', { models, calls: { cache_wait_seconds: 0 } }],
  ])('start together when %s', async (_, operator) => {
    const outcome = await rig.review(change, { config, operator, script: allAtOnce() });
    expect([outcome.status, hasWaited(outcome)]).toEqual(['complete', false]);
  });
});

test('the cost of a model with no price is said to be unknown', async () => {
  const { usage } = await rig.review(change, { config: ONE_REVIEWER });
  expect(usage.cost_usd).toBeNull();
  expect(costText(usage)).toMatch(/^1 model call, [\d,]+ tokens, cost unknown$/);
});

describe('a deployment', () => {
  const answersAs =
    (model: string): Script =>
    ({ body }) => ({
      status: 200,
      body: {
        model,
        choices: [{ finish_reason: 'stop', message: { role: 'assistant', content: '{"findings": []}' } }],
        usage: { prompt_tokens: 2000, completion_tokens: Number(body.max_tokens) },
      },
    });

  test('is priced by the model that its replies name, and held to the dollar cap from then on', async () => {
    const engine = await rig.engine({ operator: { budget: { usd_per_review: 0.4 } } });
    const script = answersAs('gpt-6.2-sol-2026-11-05');
    expect((await rig.review(change, { engine, script, config: ONE_REVIEWER })).usage.cost_usd).toBe(0.254);
    const { usage, notices } = await rig.review(change, { engine, script });
    expect(usage.cost_usd).toBeLessThanOrEqual(0.4);
    expect(notices).toContainEqual(expect.stringContaining('usd_per_review: $0.4'));
  });

  test('is priced from the start when its entry bears the name of its model', () => {
    const catalog = new Catalog({ 'gpt-6.2-sol': { id: 'reviews-prod' } });
    expect(catalog.describe('gpt-6.2-sol')).toMatchObject({ id: 'reviews-prod', price: { input: 2 } });
  });
});

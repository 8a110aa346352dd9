import { beforeAll, describe, expect, test } from '@jest/globals';
import type { LocalChange } from '../../src/git/local.js';
import { AFTER, BEFORE, byRole, filler, httpError, inTurn, lines, SKIPS_FIRST } from '../review/orders.js';
import { APIS, ONE_REVIEWER, type Outcome, Rig, type Setting } from '../review/rig.js';
import type { Reply, Script } from '../stand-ins/model/index.js';

const rig = new Rig();
const FOUND: Reply = { findings: [SKIPS_FIRST] };
const JSON_TEXT = JSON.stringify({ findings: [SKIPS_FIRST] }, undefined, 1);
/** What a review of Ruby says when its only reviewer has failed. */
const UNREAD = expect.stringContaining('no model read 1 file (orders.rb)');
let change: LocalChange;
let long: LocalChange;

beforeAll(async () => {
  change = await rig.change(BEFORE, AFTER);
  long = await rig.change(BEFORE, { 'long.rb': lines(...filler(480)) });
});

describe.each(APIS)('over the %s API', (api) => {
  const review = (script: Script, setting: Setting = {}): Promise<Outcome> =>
    rig.review(change, {
      api,
      script,
      config: ONE_REVIEWER,
      ...setting,
      operator: { editor: false, ...setting.operator },
    });

  test('five reviewers each make one call, which names its role and shares its prefix with the others, and the editor one more', async () => {
    const { calls, status, usage } = await rig.review(change, { api });
    const reviews = calls.slice(0, -1);
    expect([status, calls.at(-1)?.role]).toEqual(['complete', 'editor']);
    expect(reviews.map(({ role }) => role).sort()).toEqual([
      'correctness',
      'performance',
      'security',
      'style',
      'test',
    ]);
    const prefixes = reviews.map(({ text, body }) =>
      JSON.stringify([body.tools, body.text, text.split('# Your role')[0]]),
    );
    expect(new Set(prefixes).size).toBe(1);
    expect(prefixes[0]).toContain('+3|    prices[1..].sum');
    expect(calls[0]?.body.store).toBe(api === 'responses' ? false : undefined);
    expect(usage).toMatchObject({ calls: 6, cost_usd: null });
  });

  test.each([
    ['in a fence', `\`\`\`json\n${JSON_TEXT}\n\`\`\``],
    ['among prose', `I looked at prices[1..] and {a: 1}.\n${JSON_TEXT}\nThat is all.`],
    ['after a bracket that prose leaves open', `The hash {total: is unfinished.\n${JSON_TEXT}`],
    ['after a <think> block', `<think>Perhaps {"findings": []}${' No.'.repeat(200)}</think>${JSON_TEXT}`],
    ['after thinking whose opening tag the server ate', `[1..] is odd. {"findings": [</think>\n${JSON_TEXT}`],
    ['that speaks of </think>', `\`\`\`\n${JSON_TEXT.replace('Start at 0.', 'Strip </think>.')}\n\`\`\``],
    ['as a bare array', JSON.stringify([SKIPS_FIRST])],
    ['with a trailing comma', JSON_TEXT.replace(/\n ]/, ',]')],
  ])('JSON %s is read', async (_, text) => {
    const { findings, calls } = await review(() => ({ text }));
    expect([findings.length, calls.length]).toEqual([1, 1]);
  });

  test.each([
    ['a diff', '--- a/orders.rb\n+++ b/orders.rb\n-  prices[1..]\n+  prices[]'],
    ['an essay', 'The change looks good to me, and sum([]) is 0.'],
    ['half an answer', JSON_TEXT.slice(0, -5)],
    ['another shape', '{"comments": []}'],
    ['nothing', ''],
  ])('%s, twice, fails that job alone, and visibly', async (_, text) => {
    const { status, calls, files, notices } = await rig.review(change, {
      api,
      script: byRole({ security: { text } }),
    });
    expect(status).toBe('partial');
    expect(calls.filter(({ role }) => role === 'security')).toHaveLength(2);
    expect(files).toMatchObject([
      { status: 'failed', reviewers: ['correctness', 'performance', 'style', 'test'] },
    ]);
    expect(notices).toEqual([
      expect.stringMatching(/^1 file not reviewed for security: .*no usable answer, twice/),
    ]);
  });

  test('a bad answer gets one repair, which says what was wrong', async () => {
    const { findings, calls } = await review(
      inTurn({ findings: [{ ...SKIPS_FIRST, severity: 'dire' }] }, FOUND),
    );
    expect(calls[1]?.text).toMatch(/could not be used: .*severity/);
    expect(findings).toHaveLength(1);
  });

  test('good findings survive a malformed one, and loose spellings are read', async () => {
    const loose = {
      ...SKIPS_FIRST,
      severity: 'Medium',
      confidence: '90%',
      line_start: '3',
      line_end: null,
      rule: 'Off by one',
    };
    const { findings, notices } = await review(() => ({ findings: [{ file_path: 7 }, loose] }));
    expect(findings).toMatchObject([{ severity: 'minor', confidence: 0.9, line_end: 3, rule: 'off-by-one' }]);
    expect(notices).toEqual([expect.stringContaining('1 malformed finding')]);
  });

  test.each<[string, Reply, RegExp]>([
    ['reasoning that uses up the output', { text: '', finish: 'length' }, /calls\.max_output_tokens/],
    ['a refusal', { refusal: 'I cannot help.' }, /declined/],
    ['a content filter', { text: '', finish: 'content_filter' }, /declined/],
  ])('%s is a failure, never "no findings"', async (_, reply, cause) => {
    expect(await review(() => reply)).toMatchObject({
      status: 'failed',
      notices: [expect.stringMatching(cause), UNREAD],
    });
  });

  test.each<[string, Reply, RegExp]>([
    [
      'a retired model',
      httpError(404, 'It does not exist', { code: 'model_not_found' }),
      /scripted was not found/,
    ],
    ['a wrong key', httpError(401, 'Incorrect API key: my-own-key'), /check OPENAI_API_KEY/],
    ['a forbidden key', httpError(403, 'my-own-key may not use this'), /403 … may not use this/],
    ['an empty account', httpError(429, 'Quota', { type: 'insufficient_quota' }), /no credit left/],
    ['a prompt that is too long', httpError(400, 'exceeds the available context size'), /context_window/],
    ['a web page', { status: 200, body: '<html>Sign in</html>' }, /check OPENAI_BASE_URL/],
  ])('%s is named, and not retried', async (_, reply, cause) => {
    const { calls, ...rest } = await review(() => reply, { env: { OPENAI_API_KEY: 'my-own-key' } });
    expect(calls).toHaveLength(1);
    expect(rest).toMatchObject({ status: 'failed', notices: [expect.stringMatching(cause), UNREAD] });
    expect(JSON.stringify(rest)).not.toContain('my-own-key');
  });

  test('a 429 is tried again, no sooner than retry-after says', async () => {
    const limited: Reply = { status: 429, body: {}, headers: { 'retry-after': '1' } };
    const { calls, findings } = await review(inTurn(limited, FOUND));
    expect((calls[1]?.startedAt ?? 0) - (calls[0]?.startedAt ?? 0)).toBeGreaterThanOrEqual(990);
    expect(findings).toHaveLength(1);
  });

  test('retries end', async () => {
    const { calls, notices } = await review(() => httpError(503, 'Overloaded'));
    expect(calls).toHaveLength(4);
    expect(notices).toEqual([expect.stringContaining('503 Overloaded'), UNREAD]);
  });

  test('an error inside a 200 body is an error', async () => {
    const { status, notices } = await review(() => httpError(200, 'Add credits', { code: 402 }));
    expect([status, notices]).toEqual(['failed', [expect.stringContaining('no credit left'), UNREAD]]);
  });

  test('a call that hangs is made once more, and then the setting is named', async () => {
    const operator = { calls: { timeout_seconds: 0.05 } };
    const { usage, notices } = await review(() => ({ ...FOUND, delayMs: 60_000 }), { operator });
    expect([usage.calls, notices]).toEqual([
      2,
      [expect.stringContaining('raise calls.timeout_seconds'), UNREAD],
    ]);
  });

  test('a server that silently cuts the prompt makes the review partial, and the setting is named', async () => {
    const setting = { api, config: ONE_REVIEWER };
    expect(
      await rig.review(long, { ...setting, script: () => ({ findings: [], usage: { input: 4000 } }) }),
    ).toMatchObject({
      status: 'partial',
      notices: [expect.stringMatching(/cut the prompt to 4000 tokens.*OLLAMA_CONTEXT_LENGTH/)],
    });
  });

  test('a model with no tool support is asked without them, and the report says so', async () => {
    const { findings, notices } = await review(({ tools }) =>
      tools.length > 0 ? httpError(400, 'scripted does not support tools') : FOUND,
    );
    expect(findings).toHaveLength(1);
    expect(notices).toEqual(['scripted takes no tools, so it saw only the diff.']);
  });
});

test.each([
  ['chat', '"temperature"', "Unsupported value: 'temperature' does not support 0.2 with this model."],
  ['chat', '"max_tokens"', "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."],
  ['chat', '"max_tokens":25000', 'max_tokens is too large: 25000. This model supports at most 4096.'],
  ['chat', '"json_schema"', 'This response_format type is unavailable now'],
  ['responses', '"json_schema"', "Invalid parameter: 'text.format' of type 'json_schema' is not supported."],
  ['responses', '"prompt_cache_options"', "Unknown parameter: 'prompt_cache_options'."],
  ['responses', 'reasoning.encrypted_content', 'Encrypted content is not supported with this model.'],
] as const)(
  '%s: a 400 for %s is adapted to once, and remembered for that model',
  async (api, field, message) => {
    const script: Script = ({ body, model }) =>
      model === 'scripted' && JSON.stringify(body).includes(field) ? httpError(400, message) : FOUND;
    const engine = await rig.engine({
      api,
      operator: { tools: false, editor: false, roles: { style: 'other' } },
    });
    const first = await rig.review(change, { engine, script, config: ONE_REVIEWER });
    const second = await rig.review(change, { engine, script });
    expect([first.status, first.calls.length, second.status, second.calls.length]).toEqual([
      'complete',
      2,
      'complete',
      5,
    ]);
    expect(JSON.stringify(second.calls.find(({ model }) => model === 'other')?.body)).toContain(field);
  },
);

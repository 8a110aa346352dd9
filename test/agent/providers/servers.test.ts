import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { diagnose } from '../../../src/agent/failures.js';
import { Retries } from '../../../src/agent/retries.js';
import { ServerError } from '../../../src/agent/server-error.js';
import type { Tool } from '../../../src/domain/agent.js';
import type { Environment } from '../../../src/git/git.js';
import { callsTool, httpError, inTurn, SKIPS_FIRST } from '../../review/orders.js';
import { type ModelCall, ModelStandIn, type Reply, type Script } from '../../stand-ins/model/index.js';
import { eventually } from '../../support/eventually.js';
import { type Ask, createAsker, READ_FILE } from './asker.js';

const FOUND: Reply = { findings: [SKIPS_FIRST] };
const READS = callsTool('read_file', { path: 'a' });
const NOTHING = { role: 'assistant', content: '{"findings": []}' };
const readsOnce: Script = ({ toolResults, mayCallTools }) =>
  mayCallTools && toolResults.length === 0 ? READS : FOUND;
const listMessages = ({ body }: ModelCall): Record<string, unknown>[] =>
  body.messages as Record<string, unknown>[];
let model: ModelStandIn;

beforeAll(async () => {
  model = await ModelStandIn.start();
});
afterAll(() => model.stop());

function start(script: Script, env: Environment = {}, operator?: object): Ask {
  Object.assign(model, { script, calls: [] });
  return createAsker({ OPENAI_BASE_URL: model.url, DIFFJURY_MODEL: 'scripted', ...env }, operator);
}

test('a request states what servers have different defaults for', async () => {
  await start(() => FOUND)();
  expect(model.calls[0]?.body).toMatchObject({ stream: false, tool_choice: 'auto' });
});

test('an answer that ends in an error is retried, and is never "no findings"', async () => {
  const error = { code: 502, message: 'Upstream died. Try again in 1ms' };
  const body = { choices: [{ finish_reason: 'error', message: NOTHING, error }] };
  const { failure } = await start(() => ({ status: 200, body }))();
  expect([failure, model.calls.length]).toEqual([expect.stringContaining('502 Upstream died'), 4]);

  const bare = { choices: [{ finish_reason: 'error', message: NOTHING }] };
  expect((await start(inTurn({ status: 200, body: bare }, FOUND))()).claims).toHaveLength(1);
});

describe.each([200, 403])('with the status %i, the words of an error are shown', (status) => {
  const message = 'Not in your region';
  test.each([
    ['in a list', [{ error: { code: 403, message } }]],
    ['flat at the top', { object: 'error', code: 403, message }],
    ['as raw text', { error: { code: 403, message: 'Provider returned error', metadata: { raw: message } } }],
    ['as raw JSON', { error: { code: 403, metadata: { raw: JSON.stringify({ error: { message } }) } } }],
    ['as a detail', { status: 403, detail: message }],
  ])('%s', async (_, body) => {
    expect((await start(() => ({ status, body }))()).failure).toMatch(
      /answered 403 [\w :]*Not in your region; check OPENAI_BASE_URL/,
    );
  });
});

test.each(['API key not valid. Please pass a valid API key.', 'No connected db.'])(
  'a 400 with "%s" is a wrong key',
  async (message) => {
    expect((await start(() => httpError(400, message))()).failure).toContain('check OPENAI_API_KEY');
  },
);

describe('a rate limit', () => {
  const limit = (body: unknown, headers: Record<string, string> = {}): ReturnType<typeof diagnose> =>
    diagnose(new ServerError(429, body, new Headers(headers)), 'm', { api: 'chat', baseUrl: '', apiKey: '' });
  const listWaits = (retries: Retries, outcome: ReturnType<typeof diagnose>): number[] => {
    const wait = retries.planWait(outcome);
    return wait === undefined ? [] : [wait, ...listWaits(retries, outcome)];
  };

  test.each<[unknown, Record<string, string>, number]>([
    [{}, { 'retry-after': '60' }, 60_000],
    [{}, { 'x-ratelimit-remaining-tokens': '0', 'x-ratelimit-reset-tokens': '1m2.5s' }, 62_500],
    [[{ error: { details: [{ retryDelay: '37s' }] } }], {}, 37_000],
    [{ error: { message: 'Please retry after 26 seconds.' } }, {}, 26_000],
    [{ error: { message: 'Please try again in 120ms.' } }, {}, 120],
  ])('has its wait read from %j %j', (body, headers, ms) => {
    expect(limit(body, headers).retryAfterMs).toBe(ms);
  });

  test.each<Record<string, string>>([{}, { 'retry-after': '1' }, { 'retry-after': '60' }])(
    'of a minute is waited out, and an endless one is not, with %j',
    (headers) => {
      const total = listWaits(new Retries(false), limit({}, headers)).reduce((a, b) => a + b);
      expect([total > 60_000, total < 300_000]).toEqual([true, true]);
    },
  );

  test('is not waited out for hours, or while a fallback model is at hand', () => {
    expect(listWaits(new Retries(false), limit({}, { 'retry-after': '7200' }))).toEqual([]);
    expect(listWaits(new Retries(true), limit({}))).toHaveLength(3);
  });

  test('is waited for only as long as the review has', async () => {
    const ask = start(() => ({ status: 429, body: {}, headers: { 'retry-after': '200' } }));
    const stop = new AbortController();
    const asked = ask({}, stop.signal);
    await eventually('the call is refused', () => model.calls[0]?.endedAt !== undefined);
    stop.abort(new Error('out of time'));
    expect([(await asked).failure, model.calls.length]).toEqual(['out of time', 1]);
  });
});

test('what total_tokens has beyond the prompt and the completion is output', async () => {
  const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 910 };
  const { trace } = await start(() => ({ status: 200, body: { choices: [{ message: NOTHING }], usage } }))();
  expect(trace[0]?.tokens).toEqual({ input: 100, cached: 0, output: 810 });
});

describe('a server that refuses tools with reasoning on Chat Completions', () => {
  const refusal = httpError(
    400,
    'Function tools with reasoning_effort are not supported. Use /v1/responses.',
  );

  test("is asked through Responses from then on, and its address's query stays a query", async () => {
    const env = { OPENAI_BASE_URL: `${model.origin}/openai/deployments/d?api-version=2025-04-01` };
    const ask = start((call) => (call.api === 'chat' ? refusal : readsOnce(call)), env);
    expect([await ask(), await ask()]).toMatchObject(Array(2).fill({ claims: [{}], notices: [] }));
    expect(model.calls.map(({ path, model: name }) => [path, name])).toEqual([
      ['/openai/deployments/d/chat/completions?api-version=2025-04-01', 'scripted'],
      ...Array<string[]>(4).fill(['/openai/responses?api-version=2025-04-01', 'd']),
    ]);
  });

  test('and has no Responses loses its tools only then, and the report says so', async () => {
    const { claims, notices } = await start(({ api, tools }) =>
      api === 'responses' ? httpError(404, 'Not found') : tools.length > 0 ? refusal : FOUND,
    )();
    expect([claims?.length, notices]).toEqual([1, [expect.stringContaining('takes no tools')]]);
    expect(model.calls.filter(({ api }) => api === 'responses')).toHaveLength(1);
  });
});

test('an Azure deployment that has no Responses is asked through Chat Completions', async () => {
  const env = {
    DIFFJURY_PROVIDER: 'azure',
    AZURE_OPENAI_ENDPOINT: model.origin,
    AZURE_OPENAI_API_KEY: 'key',
  };
  const refusal = httpError(400, 'The requested operation is unsupported.');
  await start((call) => (call.api === 'chat' ? readsOnce(call) : refusal), env)();
  expect(model.calls.map(({ api }) => api)).toEqual(['responses', 'chat', 'chat']);
});

test.each([
  "Invalid schema for function 'wiki__search': array schema missing items.",
  'tools.2.custom.input_schema: does not support oneOf at the top level',
  'Unknown name "const" at tools[0].function_declarations[2].parameters',
  'Failed to parse grammar',
])('one MCP tool is withdrawn, and no other, after "%s"', async (message) => {
  const external = ['wiki__read', 'wiki__search'].map((name): Tool => ({
    ...READ_FILE,
    name,
    isExternal: true,
  }));
  const ask = start((call) =>
    call.tools.includes('wiki__search') ? httpError(400, message) : readsOnce(call),
  );
  const { notices } = await ask({ tools: [READ_FILE, ...external] });
  model.calls = [];
  await ask({ tools: [READ_FILE, ...external] });
  expect(notices).toEqual([expect.stringContaining('not offered the tool wiki__search')]);
  expect(model.calls.map(({ tools }) => tools)).toEqual(Array(2).fill(['read_file', 'wiki__read']));
});

test('the loop goes on where a user may not speak straight after a tool', async () => {
  const { claims, notices } = await start((call) => {
    const isOutOfTurn = /tool,user/.test(
      listMessages(call)
        .map(({ role }) => role)
        .join(),
    );
    return isOutOfTurn ? httpError(400, "Unexpected role 'user' after role 'tool'") : readsOnce(call);
  })({ rounds: 2 });
  expect([claims?.length, notices, model.calls.at(-1)?.toolResults]).toEqual([1, [], ['The text of a.']]);
});

test.each([
  ['wants', 'The `reasoning_content` in the thinking mode must be passed back to the API.', ['Hm.', ' ']],
  ['refuses', "property 'reasoning_content' is unsupported", [undefined, undefined]],
])('the loop goes on where a server %s reasoning_content back', async (stance, message, sent) => {
  const next = inTurn({ ...READS, extra: { reasoning_content: 'Hm.' } }, { text: 'Fine.' }, FOUND);
  const listReasoning = (call: ModelCall): unknown[] =>
    listMessages(call).flatMap((turn) => (turn.role === 'assistant' ? [turn.reasoning_content] : []));
  const { claims } = await start((call) =>
    listReasoning(call).some((text) => (stance === 'wants') !== Boolean(text))
      ? httpError(400, message)
      : next(call),
  )();
  expect([claims?.length, model.calls.map(listReasoning).at(-1)]).toEqual([1, sent]);
});

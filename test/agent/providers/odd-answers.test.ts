import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { diagnose } from '../../../src/agent/failures.js';
import { chatApi } from '../../../src/agent/providers/chat.js';
import type { ModelApi, ModelReply, ModelRequest, Post } from '../../../src/agent/providers/exchange.js';
import { messagesApi } from '../../../src/agent/providers/messages.js';
import { responsesApi } from '../../../src/agent/providers/responses.js';
import { quirkBehind } from '../../../src/agent/quirks.js';
import { Retries } from '../../../src/agent/retries.js';
import { ServerError } from '../../../src/agent/server-error.js';
import { Unreachable } from '../../../src/agent/unreachable.js';
import { httpError } from '../../review/orders.js';
import { ModelStandIn } from '../../stand-ins/model/index.js';
import { createAsker, readSettings } from './asker.js';

const NOTHING = { role: 'assistant', content: '{"findings": []}' };
const ANSWER = { choices: [{ finish_reason: 'stop', message: NOTHING }] };
const REQUEST: ModelRequest = {
  role: 'style',
  model: 'm',
  prompt: { rules: 'Rules.', shared: 'Diff.', task: 'Task.', sharedWithOthers: false },
  turns: [],
  format: { name: 'findings', schema: {} },
  tools: [],
  mustAnswer: true,
  maxOutputTokens: 1000,
  reasoningEffort: undefined,
};
let model: ModelStandIn;

beforeAll(async () => {
  model = await ModelStandIn.start();
});
afterAll(() => model.stop());

function read(api: (post: Post) => ModelApi, body: object): Promise<ModelReply> {
  return api(() => Promise.resolve(body))(REQUEST, new Set(), {
    signal: new AbortController().signal,
    headers: {},
  });
}

function judge(error: unknown): ReturnType<typeof diagnose> {
  return diagnose(error, 'm', { api: 'chat', baseUrl: '', apiKey: 'the-secret-key' });
}

const endWith = (finish_reason: string): object => ({ choices: [{ finish_reason, message: NOTHING }] });

test.each<[string, typeof chatApi, object]>([
  ['abort', chatApi, endWith('abort')],
  ['ERROR', chatApi, endWith('ERROR')],
  ['network_error', chatApi, endWith('network_error')],
  ['insufficient_system_resource', chatApi, endWith('insufficient_system_resource')],
  ['error', messagesApi, { stop_reason: 'error', content: [{ type: 'text', text: NOTHING.content }] }],
  ['in_progress', responsesApi, { status: 'in_progress', output: [] }],
  ['Busy', chatApi, { choices: null, base_resp: { status_code: 1002, status_msg: 'Busy' } }],
  ['choices', chatApi, { choices: [] }],
])('an answer with "%s" is a failure that is retried', async (words, api, body) => {
  expect(await read(api, body).catch(judge)).toMatchObject({
    kind: 'passing',
    cause: expect.stringContaining(words),
  });
});

test.each([
  ['model_length', 'cut off'],
  ['MAX_TOKENS', 'cut off'],
  ['content_filter: SAFETY', 'refused'],
  ['eos_token', 'done'],
])('an answer that ends with "%s" is %s', async (reason, ending) => {
  expect(await read(chatApi, endWith(reason))).toMatchObject({ ending });
});

test.each([{}, { code: null, message: '' }])('the empty error %j does not spoil an answer', async (error) => {
  expect(await read(chatApi, { ...ANSWER, error })).toMatchObject({ text: NOTHING.content });
});

test('a tool call with no id gets one, which also goes back to the server', async () => {
  const message = { tool_calls: [{ function: { name: 'read_file', arguments: '{}' } }] };
  const { toolCalls, items } = await read(chatApi, { choices: [{ message }] });
  expect(toolCalls[0]?.id).toMatch(/^\w{9}$/);
  expect(items).toMatchObject([{ tool_calls: [{ id: toolCalls[0]?.id }] }]);
});

test("usage is read from a total alone, and with DeepSeek's name for cached input", async () => {
  const usage = { prompt_tokens: 1000, total_tokens: 9000, prompt_cache_hit_tokens: 800 };
  expect((await read(chatApi, { ...ANSWER, usage })).tokens).toEqual({
    input: 1000,
    cached: 800,
    output: 8000,
  });
});

test.each([
  ['The maximum tokens you requested exceeds the model limit of 8192.', 'no long output'],
  ['It has a maxOutputTokens value of 25000 but the supported range is from 1 to 8193', 'no long output'],
  ['`inputs` tokens + `max_new_tokens` must be <= 16385', 'no long output'],
  ["A 'tool' message must be followed by an 'assistant' message", 'no user after tool'],
])('the refusal "%s" is adapted to', (message, quirk) => {
  expect(quirkBehind(message, new Set())).toBe(quirk);
});

test.each([
  [400, 'The maximum context length is 8192 tokens (2192 in the messages, more in the completion).'],
  [413, 'Request too large on tokens per minute (TPM): Limit 6000'],
])('the output limit is lowered until a %i stops counting it against the call', async (status, message) => {
  model.script = ({ body }) =>
    Number(body.max_tokens) > 6000 ? httpError(status, message) : { findings: [] };
  const ask = createAsker({ OPENAI_BASE_URL: model.url, DIFFJURY_MODEL: 'm' });
  expect((await ask()).claims).toEqual([]);

  model.script = () => ({ findings: [] });
  await ask();
  expect(model.calls.at(-1)?.body.max_tokens).toBe(25_000);
});

test('an address may be that of the call itself', async () => {
  model.script = () => ({ findings: [] });
  const env = { OPENAI_BASE_URL: `${model.url}/chat/completions?a=b`, DIFFJURY_MODEL: 'm' };
  expect((await createAsker(env)()).claims).toEqual([]);
});

test.each([401, 402])("a %i keeps the server's words, unless they are about a key", (status) => {
  const error = new ServerError(status, { error: { message: 'Not from this IP' } });
  expect(judge(error).cause).toContain(`(${status} Not from this IP)`);
  expect(judge(new ServerError(status, { message: 'Wrong key: the-***-key' })).cause).not.toContain('***');
});

test("Bedrock's 424 is retried", () => {
  expect(judge(new ServerError(424, { message: 'Try your request again.' })).kind).toBe('passing');
});

test.each<[Error, RegExp]>([
  [new Error('self-signed certificate in certificate chain'), /chain\); .* NODE_EXTRA_CA_CERTS$/],
  [new Error('unable to get local issuer certificate'), /NODE_EXTRA_CA_CERTS$/],
  [
    new Error('the proxy in HTTPS_PROXY answered 407; check the user and password in its address'),
    /password in its address$/,
  ],
  [new Error('Proxy Authentication Required (407)'), /HTTP_PROXY$/],
  [new AggregateError([new Error('connect ECONNREFUSED')]), /ECONNREFUSED\); check OPENAI_BASE_URL$/],
])('a connection that fails with %s names its cause and its own fix', (cause, expected) => {
  expect(judge(new Unreachable(new Error('fetch failed', { cause }))).cause).toMatch(expected);
});

test.each(['sk-abc…xyz', 'sk-\u200Babc'])(
  'the key %j, which cannot be sent, is refused at the start',
  (key) => {
    expect(() => readSettings({ DIFFJURY_PROVIDER: 'anthropic', ANTHROPIC_API_KEY: key })).toThrow(
      /ANTHROPIC_API_KEY holds a character/,
    );
  },
);

test('after a timeout, the fallback gets what is left of the deadline', () => {
  const timeout = { kind: 'passing', cause: '', detail: '', timedOut: true } as const;
  expect(new Retries(true).planWait(timeout)).toBeUndefined();
  expect(new Retries(false).planWait(timeout)).toBeGreaterThan(0);
});

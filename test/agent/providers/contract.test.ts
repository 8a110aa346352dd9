import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import type { Environment } from '../../../src/git/git.js';
import { callsTool, inTurn, SKIPS_FIRST } from '../../review/orders.js';
import { listen } from '../../stand-ins/listen.js';
import { type ModelCall, ModelStandIn, type Reply, type Script } from '../../stand-ins/model/index.js';
import { listTypeErrors } from '../../stand-ins/model/makers-types.js';
import { type Asked, createAsker } from './asker.js';

const KEY = 'the-key-of-this-provider';
const FOUND: Reply = { findings: [SKIPS_FIRST] };

interface Contract {
  name: string;
  settings(origin: string): Environment;
  path: string;
  headers: Record<string, unknown>;
  /** How this provider turns a key down, and the setting that the user is then sent to. */
  wrongKey: [status: number, body: object, fix: string];
}

const BEARER = { authorization: `Bearer ${KEY}` };
const openAi = (origin: string): Environment => ({ OPENAI_BASE_URL: `${origin}/v1`, OPENAI_API_KEY: KEY });
const azure = (origin: string): Environment => ({
  DIFFJURY_PROVIDER: 'azure',
  AZURE_OPENAI_ENDPOINT: `${origin}/`,
  AZURE_OPENAI_API_KEY: KEY,
  DIFFJURY_MODEL: 'reviews',
});
const bedrock = (origin: string): Environment => ({
  DIFFJURY_PROVIDER: 'bedrock',
  AWS_REGION: 'eu-west-1',
  ANTHROPIC_BEDROCK_BASE_URL: origin,
});
const OPENAI_401 = { error: { message: `Incorrect API key provided: ${KEY}`, code: 'invalid_api_key' } };
const AZURE_401 = { error: { code: '401', message: 'Access denied due to invalid subscription key.' } };

const CONTRACTS: Contract[] = [
  {
    name: 'OpenAI Responses',
    settings: (origin) => ({ ...openAi(origin), DIFFJURY_MODEL_API: 'responses' }),
    path: '/v1/responses',
    headers: BEARER,
    wrongKey: [401, OPENAI_401, 'OPENAI_API_KEY'],
  },
  {
    name: 'Chat Completions',
    settings: openAi,
    path: '/v1/chat/completions',
    headers: BEARER,
    wrongKey: [401, OPENAI_401, 'OPENAI_API_KEY'],
  },
  {
    name: 'Anthropic',
    settings: (origin) => ({
      DIFFJURY_PROVIDER: 'anthropic',
      ANTHROPIC_BASE_URL: origin,
      ANTHROPIC_API_KEY: KEY,
    }),
    path: '/v1/messages',
    headers: { ...BEARER, 'anthropic-version': expect.any(String) },
    wrongKey: [
      401,
      { type: 'error', error: { type: 'authentication_error', message: 'invalid x-api-key' } },
      'ANTHROPIC_API_KEY',
    ],
  },
  {
    name: 'Azure',
    settings: azure,
    path: '/openai/v1/responses',
    headers: { 'api-key': KEY },
    wrongKey: [401, AZURE_401, 'AZURE_OPENAI_API_KEY'],
  },
  {
    name: 'Azure, by a dated Chat Completions',
    settings: (origin) => ({
      ...azure(origin),
      OPENAI_API_VERSION: '2024-10-21',
      DIFFJURY_MODEL_API: 'chat',
    }),
    path: '/openai/deployments/reviews/chat/completions?api-version=2024-10-21',
    headers: { 'api-key': KEY },
    wrongKey: [401, AZURE_401, 'AZURE_OPENAI_API_KEY'],
  },
  {
    name: 'Bedrock, with its API key',
    settings: (origin) => ({ ...bedrock(origin), AWS_BEARER_TOKEN_BEDROCK: KEY }),
    path: '/model/global.anthropic.claude-sonnet-5-5/invoke',
    headers: BEARER,
    wrongKey: [
      403,
      { Message: 'Authentication failed: Please make sure your API Key is valid.' },
      'AWS_BEARER_TOKEN_BEDROCK',
    ],
  },
  {
    name: 'Bedrock, with AWS credentials',
    settings: (origin) => ({
      ...bedrock(origin),
      AWS_ACCESS_KEY_ID: 'THEID',
      AWS_SECRET_ACCESS_KEY: KEY,
      AWS_SESSION_TOKEN: 'the-session',
    }),
    path: '/model/global.anthropic.claude-sonnet-5-5/invoke',
    headers: {
      authorization: expect.stringMatching(/^AWS4-HMAC-SHA256 Credential=THEID\/\d{8}\/eu-west-1\/bedrock\//),
      'x-amz-security-token': 'the-session',
    },
    wrongKey: [
      403,
      { message: 'The security token included in the request is invalid.' },
      'your AWS credentials',
    ],
  },
];

let model: ModelStandIn;
beforeAll(async () => {
  model = await ModelStandIn.start();
});
afterAll(() => model.stop());

describe.each(CONTRACTS)('$name', (contract) => {
  async function ask(script: Script, signal?: AbortSignal): Promise<Asked & { calls: ModelCall[] }> {
    const before = model.calls.length;
    model.script = script;
    const operator = { calls: { reasoning_effort: 'high' } };
    const asked = await createAsker(contract.settings(model.origin), operator)({}, signal);
    return { ...asked, calls: model.calls.slice(before) };
  }

  test('a finding comes back, from a request that bears the key and the role', async () => {
    expect(await ask(() => FOUND)).toMatchObject({
      claims: [{ title: SKIPS_FIRST.title }],
      notices: [],
      calls: [{ path: contract.path, role: 'correctness', headers: contract.headers }],
    });
  });

  test('a tool loop runs to its last round, which must answer', async () => {
    const both = { toolCalls: ['a', 'b'].map((path) => ({ name: 'read_file', arguments: { path } })) };
    const { claims, calls } = await ask(inTurn(both, callsTool('read_file', { path: 'c' }), FOUND));
    expect(calls.map(({ mayCallTools }) => mayCallTools)).toEqual([true, true, false]);
    expect(calls[2]?.toolResults).toEqual(['The text of a.', 'The text of b.', 'The text of c.']);
    expect(claims).toHaveLength(1);
  });

  test('an answer that cannot be read is quoted back and mended', async () => {
    const { claims, calls } = await ask(inTurn({ text: 'It looks fine.' }, FOUND));
    expect(calls[1]?.text).toMatch(/It looks fine\.\nYour answer could not be used/);
    expect(claims).toHaveLength(1);
  });

  test('an answer that is cut off is asked for again, and is never "no findings"', async () => {
    const cut: Reply = { text: '{"findings": []}', finish: 'length' };
    expect((await ask(inTurn(cut, FOUND))).claims).toHaveLength(1);
    expect((await ask(() => cut)).failure).toContain('calls.max_output_tokens');
  });

  test('a refusal is a failure', async () => {
    expect((await ask(() => ({ refusal: 'I cannot help.' }))).failure).toContain('declined');
  });

  test('a 429 is tried again, by the gateway and not by the SDK', async () => {
    const limited: Reply = {
      status: 429,
      body: { message: 'Slow down' },
      headers: { 'retry-after-ms': '1' },
    };
    const { claims, calls, trace } = await ask(inTurn(limited, FOUND));
    expect(trace.map(({ outcome }) => outcome)).toEqual([
      expect.stringContaining('rate-limited (429 Slow down)'),
      'ok',
    ]);
    expect([claims?.length, calls.length]).toEqual([1, 2]);
  });

  test('a wrong key is named by its setting, never shown, and not tried again', async () => {
    const [status, body, fix] = contract.wrongKey;
    const { calls, ...asked } = await ask(() => ({ status, body }));
    expect(asked.failure).toBe(`the model's server rejected the API key (${status}); check ${fix}`);
    expect(JSON.stringify(asked)).not.toContain(KEY);
    expect(calls).toHaveLength(1);
  });

  test("a call goes by the company's proxy", async () => {
    const seen: string[] = [];
    const proxy = await listen(
      ({ url }) => (seen.push(url), Response.json({ message: 'Blocked' }, { status: 403 })),
    );
    const settings = { ...contract.settings('http://models.example'), HTTP_PROXY: proxy.origin };
    const { failure } = await createAsker(settings)().finally(() => proxy.close());
    expect([seen, failure]).toEqual([
      [`http://models.example${contract.path}`],
      expect.stringContaining('403 Blocked'),
    ]);
  });

  test('an abort ends the call, which is not made again', async () => {
    const stop = new AbortController();
    const hang: Script = () => {
      stop.abort(new Error('overtaken'));
      return { ...FOUND, delayMs: 600_000 };
    };
    expect(await ask(hang, stop.signal)).toMatchObject({
      failure: 'overtaken',
      trace: [{ outcome: 'cancelled' }],
    });
  });

  test('usage counts all input, of which cache reads and writes are parts with their own prices', async () => {
    const price = { input: 4, cached: 1, output: 10 };
    const settings = { ...contract.settings(model.origin), DIFFJURY_MODEL: 'priced' };
    model.script = () => ({ ...FOUND, usage: { input: 1000, cached: 600, written: 300, output: 50 } });
    const { trace } = await createAsker(settings, {
      models: { priced: { usd_per_million_tokens: price } },
    })();
    expect(trace).toMatchObject([{ tokens: { input: 1000, cached: 600, output: 50 } }]);
    expect((trace[0]?.usd ?? 0) * 1e6).toBeCloseTo(100 * 4 + 600 * 1 + 300 * 5 + 50 * 10);
  });
});

test("no request above was refused, and each is of the type that its maker's SDK declares", async () => {
  const control = { api: 'messages', body: { model: 'm', max_tokens: 1, messages: [], made_up: 1 } } as const;
  expect(model.calls.length).toBeGreaterThan(CONTRACTS.length);
  expect(model.calls.flatMap(({ rejection }) => rejection ?? [])).toEqual([]);
  expect(await listTypeErrors([...model.calls, control])).toEqual([expect.stringContaining('made_up')]);
});

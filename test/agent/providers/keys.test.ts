import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import { httpError } from '../../review/orders.js';
import { ModelStandIn } from '../../stand-ins/model/index.js';
import { createAsker } from './asker.js';

let model: ModelStandIn;
let other: ModelStandIn;

beforeAll(async () => {
  [model, other] = await Promise.all([ModelStandIn.start(), ModelStandIn.start()]);
});
afterEach(() => {
  jest.restoreAllMocks();
  for (const each of [model, other]) Object.assign(each, { calls: [], script: () => ({ findings: [] }) });
});
afterAll(() => Promise.all([model.stop(), other.stop()]));

/** Gives the SDKs, which read the process's own variables, the same as the settings. */
function setEnvironment(env: Record<string, string>): Record<string, string> {
  jest.replaceProperty(process, 'env', { ...env, AWS_EC2_METADATA_DISABLED: 'true' });
  return env;
}

test.each(['responses', 'chat', 'azure', 'anthropic', 'bedrock'])(
  'a provider with api: %s is sent nothing that lies in the environment for another',
  async (api) => {
    const keys =
      'OPENAI_API_KEY OPENAI_ADMIN_KEY OPENAI_ORG_ID OPENAI_PROJECT_ID AZURE_OPENAI_API_KEY ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN AWS_BEARER_TOKEN_BEDROCK';
    const addresses = 'OPENAI_BASE_URL AZURE_OPENAI_ENDPOINT ANTHROPIC_BASE_URL ANTHROPIC_BEDROCK_BASE_URL';
    const env = setEnvironment({
      ...Object.fromEntries(keys.split(' ').map((name) => [name, 'stray'])),
      ...Object.fromEntries(addresses.split(' ').map((name) => [name, other.url])),
      OPENAI_CUSTOM_HEADERS: 'X-Key: stray',
      ANTHROPIC_CUSTOM_HEADERS: 'X-Key: stray',
      AWS_ACCESS_KEY_ID: 'OWN',
      AWS_SECRET_ACCESS_KEY: 'own',
      DIFFJURY_MODEL: 'guard',
    });
    const base_url = ['responses', 'chat'].includes(api) ? model.url : model.origin;
    await createAsker(env, {
      providers: { own: { api, base_url } },
      models: { guard: { provider: 'own' } },
    })();
    expect([model.calls.length, other.calls.length]).toEqual([1, 0]);
    expect(JSON.stringify(model.calls[0]?.headers)).not.toContain('stray');
  },
);

test("the default provider gets its SDK's usual headers", async () => {
  const custom = { OPENAI_CUSTOM_HEADERS: 'X-Team: a\nX-Cost: b', ANTHROPIC_CUSTOM_HEADERS: 'X-Team: c' };
  const env = {
    ...custom,
    OPENAI_BASE_URL: model.url,
    ANTHROPIC_BASE_URL: model.origin,
    DIFFJURY_MODEL: 'm',
  };
  await createAsker({ ...env, OPENAI_ORG_ID: 'org' })();
  await createAsker({ ...env, DIFFJURY_PROVIDER: 'anthropic', ANTHROPIC_AUTH_TOKEN: 'token' })();
  expect(model.calls.map(({ headers }) => headers)).toMatchObject([
    { 'x-team': 'a', 'x-cost': 'b', 'openai-organization': 'org' },
    { 'x-team': 'c', authorization: 'Bearer token' },
  ]);
});

test('a role and the fallback can each be on their own provider, under its name for the model', async () => {
  const ask = createAsker(
    { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: 'first', DIFFJURY_MODEL: 'main', CLAUDE_KEY: 'second' },
    {
      providers: { claude: { api: 'anthropic', api_key: '${env:CLAUDE_KEY}', base_url: other.origin } },
      models: { guard: { provider: 'claude', id: 'claude-opus-5-5' }, spare: { provider: 'claude' } },
      roles: { security: 'guard' },
      fallback_model: 'spare',
    },
  );
  model.script = () => httpError(503, 'Overloaded');
  expect((await ask({ role: 'security' })).trace).toMatchObject([{ name: 'guard', usd: expect.any(Number) }]);
  expect((await ask()).notices).toEqual([expect.stringContaining('spare stood in for main')]);
  const seen = ({ calls }: ModelStandIn): string[] =>
    calls.map((call) => `${call.model} ${call.headers.authorization}`);
  expect(seen(model)).toEqual(Array(4).fill('main Bearer first'));
  expect(seen(other)).toEqual(['claude-opus-5-5 Bearer second', 'spare Bearer second']);
});

test("Azure's key does not follow a redirect", async () => {
  model.script = () => ({ status: 307, body: '', headers: { location: `${other.url}/responses` } });
  const env = { AZURE_OPENAI_ENDPOINT: model.origin, AZURE_OPENAI_API_KEY: 'key', DIFFJURY_MODEL: 'd' };
  const { failure } = await createAsker({ ...env, DIFFJURY_PROVIDER: 'azure' })();
  expect([failure, other.calls]).toEqual([expect.stringContaining('307'), []]);
});

test('Bedrock signs with the profile that a dotenv file names', async () => {
  const dir = await mkdtemp(join(tmpdir(), 'diffjury-aws-'));
  const file = join(dir, 'credentials');
  await writeFile(file, '[work]\naws_access_key_id = WORK\naws_secret_access_key = secret\n');
  setEnvironment({ AWS_SHARED_CREDENTIALS_FILE: file, AWS_CONFIG_FILE: join(dir, 'none') });
  const env = {
    DIFFJURY_PROVIDER: 'bedrock',
    AWS_PROFILE: 'work',
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: model.origin,
  };
  await createAsker(env)().finally(() => rm(dir, { recursive: true }));
  expect(model.calls[0]?.headers.authorization).toMatch(/Credential=WORK\/\d+\/us-east-1\/bedrock/);
});

test('a timeout too long for a timer does not end the call at once', async () => {
  model.script = () => ({ findings: [], delayMs: 20 });
  const ask = createAsker(
    { OPENAI_BASE_URL: model.url, DIFFJURY_MODEL: 'm' },
    { calls: { timeout_seconds: 9_999_999 } },
  );
  expect(await ask()).toMatchObject({ claims: [], trace: [{ outcome: 'ok' }] });
});

import { expect, test } from '@jest/globals';
import { ModelAgent } from '../../../src/agent/model-agent.js';
import type { Environment } from '../../../src/git/git.js';
import { readSettings } from './asker.js';

const CLAUDE = { claude: { api: 'anthropic', api_key: '${env:CLAUDE_KEY}' } };
const GUARD = { providers: CLAUDE, models: { guard: { provider: 'claude' } } };
const AZURE = { DIFFJURY_PROVIDER: 'azure', AZURE_OPENAI_API_KEY: 'key' };

test.each<[Environment, object]>([
  [
    { OPENAI_API_KEY: 'key', ANTHROPIC_API_KEY: 'other' },
    { api: 'responses', baseUrl: 'https://api.openai.com/v1', apiKey: 'key', large: 'gpt-6.2-sol' },
  ],
  [
    { DIFFJURY_PROVIDER: ' Anthropic', ANTHROPIC_API_KEY: 'key', OPENAI_API_KEY: 'other' },
    {
      baseUrl: 'https://api.anthropic.com',
      apiKey: 'key',
      large: 'claude-sonnet-5-5',
      small: 'claude-haiku-5-5',
    },
  ],
  [
    { DIFFJURY_PROVIDER: 'bedrock', AWS_BEARER_TOKEN_BEDROCK: 'key', AWS_DEFAULT_REGION: 'us-gov-west-1' },
    { baseUrl: 'https://bedrock-runtime.us-gov-west-1.amazonaws.com', apiKey: 'key' },
  ],
  [
    {
      ...AZURE,
      AZURE_OPENAI_ENDPOINT: 'https://r.example/openai/deployments/d/chat/completions?api-version=2025-01-01',
    },
    { large: 'd', small: 'd' },
  ],
])('%j is enough', (env, endpoint) => {
  expect(readSettings(env).endpoint).toMatchObject(endpoint);
});

test.each([
  ['ANTHROPIC_API_KEY', 'anthropic'],
  ['AZURE_OPENAI_API_KEY', 'azure'],
  ['AWS_BEARER_TOKEN_BEDROCK', 'bedrock'],
])('%s alone asks for no model, and the way to use it is told unless none is wanted', (key, name) => {
  const hint = `To review with ${key}, set DIFFJURY_PROVIDER=${name}.`;
  expect(readSettings({ [key]: 'key' })).toMatchObject({ endpoint: undefined, modelHint: hint });
  expect(readSettings({ [key]: 'key' }, {}, false).modelHint).toBeUndefined();
});

test('models that are all on providers of the file need no other key, and no key is needed with no model', () => {
  const { endpoint } = readSettings({ DIFFJURY_MODEL: 'guard', CLAUDE_KEY: 'key' }, GUARD);
  expect(endpoint?.named?.get('claude')).toMatchObject({
    baseUrl: 'https://api.anthropic.com',
    apiKey: 'key',
  });
  expect(readSettings({}, GUARD, false).endpoint).toBeUndefined();
});

test.each<[Environment, object, RegExp]>([
  [{ DIFFJURY_PROVIDER: 'claude' }, {}, /must be one of openai, anthropic, azure, bedrock/],
  [{ DIFFJURY_PROVIDER: 'anthropic', OPENAI_API_KEY: 'key' }, {}, /ANTHROPIC_API_KEY is not set/],
  [AZURE, {}, /AZURE_OPENAI_ENDPOINT is not set[^]*name of your deployment/],
  [{ DIFFJURY_PROVIDER: 'bedrock', AWS_REGION: 'Frankfurt' }, {}, /AWS_REGION must be a region/],
  [{ DIFFJURY_PROVIDER: 'bedrock', AWS_ACCESS_KEY_ID: 'id' }, {}, /AWS_SECRET_ACCESS_KEY is not set/],
  [{ DIFFJURY_MODEL: 'claude-opus-5-5', ANTHROPIC_API_KEY: 'key' }, {}, /set DIFFJURY_PROVIDER=anthropic/],
  [
    {},
    { ...GUARD, models: { guard: { provider: 'cluade' } } },
    /line 1: models.guard.provider: .*Add providers.cluade.* or use claude/,
  ],
  [{ DIFFJURY_MODEL: 'guard', ANTHROPIC_API_KEY: 'key' }, GUARD, /CLAUDE_KEY is not set/],
  [{ CLAUDE_KEY: 'key' }, GUARD, /Set DIFFJURY_MODEL=guard/],
  [
    { DIFFJURY_MODEL: 'guard', CLAUDE_KEY: 'key' },
    { ...GUARD, roles: { style: 'gpt-6-luna' } },
    /Set OPENAI_API_KEY/,
  ],
  [{}, { providers: { a: { api: 'anthropic' } } }, /providers.a: needs an api_key/],
  [{}, { providers: { a: { api: 'azure', api_key: 'key' } } }, /providers.a: needs a base_url/],
  [{}, { providers: { a: { api: 'chat', api_key: '${KEY}' } } }, /write a variable as \$\{env:NAME\}/],
  [
    { DIFFJURY_MODEL: 'guard' },
    { ...GUARD, providers: { claude: { api: 'chat', base_url: 'host:80' } } },
    /providers.claude.base_url must be/,
  ],
  [{ OPENAI_API_KEY: 'key', OPENAI_CUSTOM_HEADERS: 'A: b\nX-Team=a' }, {}, /OPENAI_CUSTOM_HEADERS must have/],
  [
    { OPENAI_API_KEY: 'key', OPENAI_CUSTOM_HEADERS: '{"X-Team": "a"}' },
    {},
    /OPENAI_CUSTOM_HEADERS must have/,
  ],
  [
    { DIFFJURY_MODEL: 'm', OPENAI_BASE_URL: 'http://me:pw@localhost/v1' },
    {},
    /OPENAI_BASE_URL holds a login/,
  ],
  [
    { DIFFJURY_MODEL: 'guard' },
    { ...GUARD, providers: { claude: { api: 'chat', base_url: 'http://token@localhost' } } },
    /providers.claude.base_url holds a login/,
  ],
])('%j with %j names the fix', (env, operator, message) => {
  expect(() => readSettings(env, operator)).toThrow(message);
});

test('OpenAI named with no key says which is missing', () => {
  expect(readSettings({ DIFFJURY_PROVIDER: 'openai' }).modelHint).toMatch(/needs OPENAI_API_KEY/);
});

test("another tool's settings are not judged where no model is asked for", () => {
  expect(readSettings({ OPENAI_CUSTOM_HEADERS: '{}' }).endpoint).toBeUndefined();
});

test("a reviewer with the name of an object's property gets its tier's model", () => {
  const { endpoint, operator } = readSettings({ OPENAI_API_KEY: 'key' });
  expect(endpoint && new ModelAgent(endpoint, operator).modelFor('constructor', 'large').name).toBe(
    'gpt-6.2-sol',
  );
});

test.each<[object, number, number]>([
  [{}, 600, 15],
  [{ calls: { max_output_tokens: 4000, timeout_seconds: 60 } }, 60, 15],
  [{ calls: { reasoning_effort: 'max' } }, 1536, 39],
  [{ calls: { reasoning_effort: 'max', max_output_tokens: 8000 } }, 600, 15],
  [{ calls: { max_output_tokens: 50_000 } }, 1200, 30],
  [{ calls: { timeout_seconds: 1800 } }, 1800, 45],
  [{ calls: { max_output_tokens: 50_000 }, review_deadline_minutes: 5 }, 1200, 5],
])('with %j a call has %d seconds and a review %d minutes', (stated, seconds, minutes) => {
  expect(readSettings({}, stated).operator).toMatchObject({
    calls: { timeout_seconds: seconds },
    review_deadline_minutes: minutes,
  });
});

import { describe, expect, test } from '@jest/globals';
import { Catalog } from '../../src/agent/catalog.js';
import { computeSpend } from '../../src/agent/metering.js';
import { operatorConfigSchema } from '../../src/config/operator.js';

const SONNET = 'anthropic.claude-sonnet-4-5-20250929-v1:0';
const ARN = 'arn:aws:bedrock:eu-west-1:123456789012';
const OPAQUE = `${ARN}:application-inference-profile/a1b2c3d4e5f6`;
const open = (models = {}): Catalog => new Catalog(operatorConfigSchema.parse({ models }).models);

describe('the price behind a name', () => {
  test.each([
    ['claude-sonnet-4-5', 3],
    ['anthropic/claude-sonnet-4-5', 3],
    ['gpt-6.2-sol-2026-11-05', 2],
    [SONNET, 3.3],
    [`global.${SONNET}`, 3],
    ...['us', 'eu', 'apac', 'jp', 'us-gov'].map((region): [string, number] => [`${region}.${SONNET}`, 3.3]),
    ['us.amazon.nova-pro-v1:0', 0.8],
    [`arn:aws:bedrock:us-east-1::foundation-model/${SONNET}`, 3.3],
    [`${ARN}:inference-profile/global.${SONNET}`, 3],
    [`arn:aws-us-gov:bedrock:us-gov-west-1:123456789012:inference-profile/us-gov.${SONNET}`, 3.3],
  ])('%s costs $%d for a million tokens in', (name, input) => {
    expect(open().describe(name).price?.input).toBe(input);
  });

  test.each([
    'reviews-prod',
    OPAQUE,
    'llama3.1:8b',
    'gpt-oss:20b',
    'qwen2.5-coder',
    'constructor',
    'whisper-1',
  ])('%s has none', (name) => expect(open().describe(name).price).toBeUndefined());
});

describe('a reply that names its model', () => {
  test.each([
    ['reviews-prod', 'gpt-6.2-sol', 2],
    ['gpt-6-luna', 'gpt-6.2-sol', 2],
    ['gpt-6-luna', 'something-else', 0.1],
    [OPAQUE, 'claude-sonnet-4-5-20250929', 3.3],
    [`eu.${SONNET}`, 'claude-sonnet-4-5-20250929', 3.3],
  ])('prices %s, served by %s, at $%d from then on, and keeps its window', (name, servedBy, input) => {
    const catalog = open();
    const { contextWindow } = catalog.describe(name);
    expect(catalog.identify(name, servedBy).price?.input).toBe(input);
    expect(catalog.describe(name)).toMatchObject({ contextWindow, price: { input } });
  });

  test("does not replace the operator's price", () => {
    const catalog = open({ ours: { usd_per_million_tokens: { input: 1, output: 1 } } });
    expect(catalog.identify('ours', 'gpt-6.2-sol').price?.input).toBe(1);
  });

  test('with no price is not charged as the model that answered before it', () => {
    const catalog = open();
    catalog.identify('router', 'gpt-6-luna');
    expect(catalog.identify('router', 'something-else').price).toBeUndefined();
  });
});

describe('the cost of a call', () => {
  const stated = { input: 2, output: 10 };
  const catalog = open({
    usual: { usd_per_million_tokens: stated },
    dear: { usd_per_million_tokens: { ...stated, cache_write: 4 } },
  });
  const cost = (name: string, input: number, written: number): number =>
    computeSpend(catalog.describe(name), { input, cached: 0, output: 0 }, written).usd;

  test.each([
    ['claude-sonnet-4-5', 0.375],
    ['gpt-6.2-sol', 0.25],
    ['gpt-5.4-mini', 0.075],
    ['usual', 0.25],
    ['dear', 0.4],
  ])("counts a cache write on %s at its maker's price", (name, usd) => {
    expect(cost(name, 100_000, 100_000)).toBeCloseTo(usd, 6);
  });

  test('rises where a long prompt has a higher price', () => {
    expect(cost('claude-haiku-5-5', 90_000, 0)).toBeCloseTo(0.009, 6);
    expect(cost('claude-haiku-5-5', 110_000, 0)).toBeCloseTo(0.055, 6);
  });
});

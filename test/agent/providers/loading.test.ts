import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';

/** The makers' packages that are loaded along with a source file. */
function listSdks(path: string): string[] {
  const files = new Set([new URL(`../../../src/${path}`, import.meta.url).href]);
  const packages = new Set<string>();
  for (const file of files) {
    const imports = readFileSync(new URL(file), 'utf8').matchAll(/^import (?!type )[^;]*?'([^']+)';/gm);
    for (const [, name = ''] of imports) {
      if (name.startsWith('.')) files.add(new URL(name.replace(/\.js$/, '.ts'), file).href);
      else packages.add(name);
    }
  }
  return [...packages].filter((name) => /^(?:openai|@anthropic-ai|@aws-sdk)/.test(name)).sort();
}

test.each([
  ['cli/review/run.ts', []],
  ['agent/model-agent.ts', []],
  ['agent/providers/openai.ts', ['openai']],
  ['agent/providers/anthropic.ts', ['@anthropic-ai/sdk']],
  ['agent/providers/bedrock.ts', ['@anthropic-ai/bedrock-sdk', '@anthropic-ai/sdk']],
])('%s loads the SDKs %j', (path, sdks) => {
  expect(listSdks(path)).toEqual(sdks);
});

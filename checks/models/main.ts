// Runs the providers against llama.cpp's server, and against LiteLLM's proxy in front of it. See docs/models.md.
import '../../test/stand-ins/loopback-only.js';
import assert from 'node:assert/strict';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { describeError } from '../../src/domain/errors.js';
import type { Report } from '../../src/domain/report.js';
import type { Environment } from '../../src/git/git.js';
import { AFTER, BEFORE } from '../../test/review/orders.js';
import { TestRepository } from '../../test/stand-ins/repository.js';
import { childEnv, CLI, GUARD } from '../../test/support/service-process.js';
import { CLAIMS } from './claims.js';
import { KEY, MODEL, type Server, startLiteLlm, startLlama, WINDOW } from './servers.js';

const { GGUF, LLAMA_SERVER = 'llama-server', LITELLM = 'litellm' } = process.env;
if (!GGUF) {
  console.error(
    'Set GGUF to the file of a small model that was trained on ChatML, such as SmolLM2-135M-Instruct.',
  );
  process.exit(2);
}

const APIS = {
  'Chat Completions': (origin) => ({ OPENAI_BASE_URL: `${origin}/v1`, OPENAI_API_KEY: KEY }),
  Anthropic: (origin) => ({
    DIFFJURY_PROVIDER: 'anthropic',
    ANTHROPIC_BASE_URL: origin,
    ANTHROPIC_API_KEY: KEY,
  }),
  Azure: (origin) => ({
    DIFFJURY_PROVIDER: 'azure',
    // LiteLLM would pass Responses on to llama.cpp, which there calls a cut-off answer complete.
    DIFFJURY_MODEL_API: 'chat',
    OPENAI_API_VERSION: '2024-10-21',
    AZURE_OPENAI_ENDPOINT: origin,
    AZURE_OPENAI_API_KEY: KEY,
  }),
} satisfies Record<string, (origin: string) => Environment>;

const dir = await mkdtemp(join(tmpdir(), 'diffjury-models-'));
const operator = join(dir, 'operator.yml');
const calls = { max_in_flight: 1, timeout_seconds: 600, max_output_tokens: 16 };
// The tools' descriptions would be most of the prompt, which one core takes minutes to read.
await writeFile(
  operator,
  JSON.stringify({ calls, tools: false, models: { [MODEL]: { context_window: WINDOW } } }),
);
const repository = await TestRepository.create({
  ...BEFORE,
  '.github/diffjury.yml': 'reviewers: { security: false, performance: false, test: false, style: false }',
});
await repository.switch('change');
await repository.commit(AFTER);

/** The model's answers are of no use, and are cut short to save time, but the server must take every request. */
async function checkReview(env: Environment): Promise<void> {
  const args = ['--import', GUARD, CLI, 'review', '--base', 'main', '--format', 'json'];
  const { stdout } = await execa(process.execPath, args, {
    cwd: repository.dir,
    env: childEnv({ ...env, DIFFJURY_CONFIG: operator, HOME: dir }),
    extendEnv: false,
    reject: false,
  });
  const { status, usage, notices } = JSON.parse(stdout) as Report;
  assert.ok(usage.calls > 0 && usage.input_tokens > 0, stdout);
  assert.doesNotMatch(notices.join('\n'), /server|broke off/);
  if (status !== 'complete') assert.match(notices.join('\n'), /no usable answer|malformed/);
  console.log(`    ${status}, after ${usage.calls} calls`);
}

async function checkRoute(name: string, settings: Environment): Promise<void> {
  if (!name.includes(process.argv[2] ?? '')) return;
  for (const [claim, check] of Object.entries({ ...CLAIMS, 'a review runs to its end': checkReview })) {
    try {
      await check({ ...settings, DIFFJURY_MODEL: MODEL });
      console.log(`ok  ${name}: ${claim}`);
    } catch (error) {
      console.log(`NO  ${name}: ${claim}\n    ${describeError(error)}`);
      process.exitCode = 1;
    }
  }
}

const servers: Server[] = [];
try {
  const llama = await startLlama(LLAMA_SERVER, GGUF);
  servers.push(llama);
  for (const api of ['Chat Completions', 'Anthropic'] as const)
    await checkRoute(`llama.cpp, ${api}`, APIS[api](llama.origin));
  const proxy = await startLiteLlm(LITELLM, llama, dir);
  servers.push(proxy);
  for (const [api, connect] of Object.entries(APIS))
    await checkRoute(`LiteLLM, ${api}`, connect(proxy.origin));
} finally {
  await Promise.all([...servers.map((server) => server.stop()), repository.remove()]);
  await rm(dir, { recursive: true });
}

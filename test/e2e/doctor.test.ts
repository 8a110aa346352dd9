import { generateKeyPairSync } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { runCli } from '../../src/cli/program.js';
import type { Script } from '../stand-ins/model/index.js';
import { useDeployment } from './rig.js';

const capable: Script = ({ mayCallTools, toolResults: [label] }) =>
  mayCallTools && !label
    ? { toolCalls: [{ name: 'read_label', arguments: {} }] }
    : { json: { answer: label ?? 'yes' } };

const rig = useDeployment({ script: capable }, false);

/** Gives the exit code, and the lines that are not well. */
async function doctor(settings = {}, ...args: string[]): Promise<[number, string]> {
  let output = '';
  const write = (text: string): void => void (output += text);
  const env = { PATH: process.env.PATH, ...rig.app.settings, ...settings };
  const signal = new AbortController().signal;
  const exitCode = await runCli(['doctor', ...args], { env, stdout: { write }, stderr: { write }, signal });
  return [
    exitCode,
    output
      .split('\n')
      .filter((line) => /^ +(?!ok)\S/.test(line))
      .join('\n'),
  ];
}

test('a sound installation has nothing to fix', async () => {
  await rig.app.newRepository();
  const priced = { models: { scripted: { usd_per_million_tokens: { input: 1, output: 1 } } } };

  expect(await doctor({ DIFFJURY_CONFIG: await rig.app.operatorFile(priced) })).toEqual([0, '']);
  expect(rig.app.model.calls).toHaveLength(3);
});

test('wrong settings are all named, and nothing is contacted', async () => {
  const before = rig.app.github.requests.length;

  expect(await doctor({ GITHUB_API_URL: 'github', APP_ID: '' })).toEqual([
    2,
    expect.stringMatching(/GITHUB_API_URL.*APP_ID/s),
  ]);
  expect([rig.app.github.requests.length, rig.app.model.calls]).toEqual([before, []]);
});

test("Redis's persistence and eviction policy are checked", async () => {
  const { redis } = rig.app.store;
  await redis.config('SET', 'maxmemory-policy', 'allkeys-lru', 'appendonly', 'no');
  const result = await doctor({}, '--no-model');
  await redis.config('SET', 'maxmemory-policy', 'noeviction', 'appendonly', 'yes');

  expect(result).toEqual([
    2,
    expect.stringMatching(/warn.*appendonly yes.*\n.*fail.*maxmemory-policy noeviction/),
  ]);
});

test("another App's key, a missing permission and a failed delivery each name their fix", async () => {
  const { github } = rig.app;
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const PRIVATE_KEY = Buffer.from(privateKey.export({ type: 'pkcs1', format: 'pem' })).toString('base64');
  expect(await doctor({ PRIVATE_KEY })).toEqual([2, expect.stringContaining("the same App's")]);

  await rig.app.serve('web');
  const pull = await (await rig.app.newRepository()).openPull({});
  await github.deliver(pull.event('opened'), { secret: 'another' });
  github.permissions.checks = 'read';
  const result = await doctor();
  github.permissions.checks = 'write';
  expect(result).toEqual([
    2,
    expect.stringMatching(/Grant checks: write.*1 webhook failed.*WEBHOOK_SECRET/s),
  ]);
});

test('an App that lacks an event is told which, and what it loses', async () => {
  const { github } = rig.app;
  const { events } = github;
  github.events = events.filter((name) => name !== 'pull_request_review_thread');
  const result = await doctor({}, '--no-model');
  github.events = events;

  expect(result).toEqual([
    0,
    expect.stringMatching(/warn.*resolved by hand.*Subscribe to pull_request_review_thread/),
  ]);
});

test.each<[string, Script, number, string]>([
  [
    'a wrong key',
    () => ({ status: 401, body: { error: { message: 'Incorrect API key.' } } }),
    2,
    'OPENAI_API_KEY',
  ],
  ['no price', capable, 0, 'dollar caps cannot hold'],
  ['no tools', () => ({ json: { answer: 'yes' } }), 0, 'function calling'],
  [
    'a window that cuts the prompt',
    async (call) => ({ ...(await capable(call)), usage: { input: 2048 } }),
    2,
    'context length',
  ],
])('a model with %s is named', async (_, script, exitCode, fix) => {
  rig.app.model.script = script;

  expect(await doctor()).toEqual([exitCode, expect.stringContaining(fix)]);
});

test('a missing MCP server is named', async () => {
  const operator = { mcp_servers: { tracker: { command: 'no-such-server', tools: ['get_issue'] } } };

  expect(await doctor({ DIFFJURY_CONFIG: await rig.app.operatorFile(operator) })).toEqual([
    2,
    expect.stringMatching(/fail.*no-such-server/),
  ]);
});

test("a repository's configuration is validated by itself", async () => {
  const path = join(rig.app.dataDir, 'diffjury.yml');
  await writeFile(path, 'Fail_On: Major\r\n');
  expect(await doctor({}, '--config', path)).toEqual([0, '']);

  await writeFile(path, 'ignore: []\nfail_on: huge\n');
  expect(await doctor({}, '--config', path)).toEqual([2, expect.stringMatching(/line 2.*fail_on/)]);
});

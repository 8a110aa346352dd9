import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { runCli } from '../../src/cli/program.js';
import { readEngineSettings } from '../../src/config/engine-settings.js';
import { listSettingWarnings } from '../../src/config/setting-warnings.js';
import { Variables } from '../../src/config/variables.js';
import { runHere } from '../one-shot/shell.js';
import { ModelStandIn } from '../stand-ins/model/index.js';

const folder = mkdtempSync(join(tmpdir(), 'diffjury-dotenv-'));
const path = join(folder, '.env');
afterAll(() => rmSync(folder, { recursive: true }));

const CUT = 'DIFFJURY_DASHBOARD_TOKEN=k7#Harbour2031xHarbour\n';

test.each<[string, ...RegExp[]]>([
  [CUT, /TOKEN is short.*line 1: DIFFJURY_DASHBOARD_TOKEN is cut at its #.*quotes/],
  ['DIFFJURY_DASHBOARD_TOKEN=k7 # for now', /TOKEN is short.*16 characters/],
  ['DIFFJURY_MODLE=x\nDIFFJURY_PROVIDER=anthropic', /^DIFFJURY_MODLE is no setting.* DIFFJURY_MODEL,/],
  ['DIFFJURY_DASHBOARD_TOKEN=#Harbour', /TOKEN is cut/],
  ['\r\nexport WEBHOOK_SECRET = a#b\r\n', /line 2: WEBHOOK_SECRET is cut/],
  ['DIFFJURY_DASHBOARD_TOKEN="k7#Harbour2031xHarbour"\n#PORT=1#2\nHOST= # none'],
])('%j gets its warnings', (text, ...warnings) => {
  writeFileSync(path, text);
  expect(listSettingWarnings({}, path, '')).toEqual(warnings.map((each) => expect.stringMatching(each)));
});

test('a value that the environment replaces gets none', () => {
  writeFileSync(path, CUT);
  expect(listSettingWarnings({ DIFFJURY_DASHBOARD_TOKEN: 'x'.repeat(16) }, path, '')).toEqual([]);
});

test('doctor warns, passes, and does not show the value', async () => {
  writeFileSync(path, CUT);
  const { exitCode, stdout } = await runHere(
    (context) => runCli(['doctor', '--no-model', '--dotenv', path], context),
    {},
  );
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/warn .*is short.*cut at its #/)]);
  expect(stdout).not.toContain('Harbour');
});

test("an operator's file with CR line ends is not taken for one comment", () => {
  writeFileSync(path, '# Ours\rbudget:\r  usd_per_day: 5\r');
  expect(
    readEngineSettings(new Variables({ DIFFJURY_CONFIG: path }), false).operator.budget.usd_per_day,
  ).toBe(5);
});

test('every name in .env.example is known', () => {
  writeFileSync(path, readFileSync('.env.example', 'utf8').replace(/^#(?=DIFFJURY_)/gm, ''));
  expect(listSettingWarnings({}, path, '').join()).not.toContain('no setting');
});

test('doctor names a model of the operator file that a slip has left unused', async () => {
  const server = await ModelStandIn.start(() => ({ text: '{"answer": "yes"}' }));
  writeFileSync(path, 'models: { guard: { id: large } }\nroles: { security: gaurd }');
  const env = { DIFFJURY_CONFIG: path, OPENAI_BASE_URL: server.url, DIFFJURY_MODEL: 'm' };
  const { stdout } = await runHere((context) => runCli(['doctor'], context), env).finally(() =>
    server.stop(),
  );
  expect(stdout).toMatch(/warn +Nothing uses models.guard. The models in use are m, gaurd/);
});

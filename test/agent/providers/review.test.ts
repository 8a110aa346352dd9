import { beforeAll, expect, test } from '@jest/globals';
import type { LocalChange } from '../../../src/git/local.js';
import { AFTER, BEFORE, httpError, raises } from '../../review/orders.js';
import { pushes } from '../../review/pushes.js';
import { Rig } from '../../review/rig.js';
import type { Script } from '../../stand-ins/model/index.js';
import { listTypeErrors } from '../../stand-ins/model/makers-types.js';
import { readSettings } from './asker.js';

const rig = new Rig();
const CRITICAL = raises({ severity: 'critical' });
let change: LocalChange;

beforeAll(async () => {
  change = await rig.change(BEFORE, AFTER);
});

test("a whole review runs on Anthropic, in requests of Anthropic's own type", async () => {
  const env = { DIFFJURY_PROVIDER: 'anthropic', ANTHROPIC_BASE_URL: rig.model.origin };
  const { status, findings, calls } = await rig.review(change, { env, script: CRITICAL });
  expect([status, findings.length, calls.at(-1)?.role]).toEqual(['complete', 1, 'verifier']);
  expect(new Set(calls.map(({ api }) => api))).toEqual(new Set(['messages']));
  expect(await listTypeErrors(calls)).toEqual([]);
});

test("what the fallback model answered is stored as its own, and not as the other's", async () => {
  const push = pushes(rig);
  const outage: Script = (call) =>
    call.model === 'scripted' ? httpError(503, 'Overloaded') : CRITICAL(call);
  await push(change, outage, { operator: { fallback_model: 'spare' } });
  expect((await push(change, CRITICAL, { env: { DIFFJURY_MODEL: 'spare' } })).asked).toEqual([]);
  expect((await push(change, CRITICAL)).asked).toEqual(
    expect.arrayContaining(['correctness', 'editor', 'verifier']),
  );
});

test('a name that is given to another model does not bring back the old answers', async () => {
  const push = pushes(rig);
  await push(change, CRITICAL);
  const { asked } = await push(change, CRITICAL, { operator: { models: { scripted: { id: 'newer' } } } });
  expect(asked).toEqual(expect.arrayContaining(['correctness', 'editor', 'verifier']));
});

test('the notice that no model read the change says how to use a key that is at hand', async () => {
  const { modelHint } = readSettings({ ANTHROPIC_API_KEY: 'key' });
  const { notices } = await rig.review(change, {
    engine: { ...(await rig.engine()), agent: undefined, modelHint },
  });
  expect(notices).toEqual([
    expect.stringMatching(/^No model read this change.*DIFFJURY_PROVIDER=anthropic/),
    expect.stringContaining('no analyzer for Ruby'),
  ]);
});

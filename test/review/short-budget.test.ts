import { beforeAll, expect, test } from '@jest/globals';
import type { LocalChange } from '../../src/git/local.js';
import type { Script } from '../stand-ins/model/index.js';
import { BEFORE, byRole, callsTool, filler, httpError, lines } from './orders.js';
import { Rig } from './rig.js';

const rig = new Rig();
const PRICE = { usd_per_million_tokens: { input: 2, output: 10 } };
const WAITED = expect.stringContaining('waited for the security review');
let login: LocalChange;
let wide: LocalChange;

beforeAll(async () => {
  const write = (folder: string): (readonly [string, string])[] =>
    Array.from({ length: 12 }, (_, n) => [`${folder}/f${n}.rb`, lines(...filler(40, `${folder}${n}`))]);
  [login, wide] = await Promise.all([
    rig.change(BEFORE, { 'login.rb': lines(...filler(20)) }),
    rig.change(BEFORE, Object.fromEntries([...write('app'), ...write('payments')])),
  ]);
});

test('the plan has security read every sensitive file before anyone reads anything else', async () => {
  const { status, calls } = await rig.review(wide, { operator: { budget: { tokens_per_review: 30_000 } } });
  const bySecurity = calls.filter(({ role }) => role === 'security').map(({ text }) => text);

  expect([status, calls[0]?.role]).toEqual(['partial', 'security']);
  for (let n = 0; n < 12; n++) expect(bySecurity.join()).toContain(`payments${n}_40 =`);
});

test('a cheaper reviewer is not paid while that is left out', async () => {
  const models = { scripted: { usd_per_million_tokens: { input: 0.1, output: 0.1 } }, dear: PRICE };
  const operator = { budget: { usd_per_review: 0.005 }, models, roles: { security: 'dear' } };
  const { calls, files } = await rig.review(login, { operator });

  expect(calls.map(({ role }) => role).filter((role) => role !== 'editor')).toEqual([]);
  expect(files[0]?.reason).toContain('usd_per_review');
});

test('jobs that take all that they may leave a slow security review enough to finish', async () => {
  const script: Script = (call) => {
    if (call.role !== 'security')
      return { findings: [], usage: { output: Number(call.body.max_tokens ?? call.body.max_output_tokens) } };
    return call.mayCallTools ? callsTool('list_files', {}) : { findings: [] };
  };
  const operator = { budget: { usd_per_review: 0.3 }, models: { scripted: PRICE } };
  const { calls, notices, trace } = await rig.review(login, { operator, script });
  const turns = calls.filter(({ role }) => role === 'security').length;

  expect(turns).toBeGreaterThan(1);
  expect(calls.slice(0, turns + 1).map(({ role }) => role === 'security')).toEqual([
    ...Array<boolean>(turns).fill(true),
    false,
  ]);
  expect(notices.join()).toContain('usd_per_review');
  expect(trace).toContainEqual(expect.objectContaining({ kind: 'job', name: 'security', outcome: 'ok' }));
});

test('the others go on when it fails', async () => {
  const operator = { budget: { usd_per_review: 0.3 }, models: { scripted: PRICE } };
  const { calls, trace } = await rig.review(login, {
    operator,
    script: byRole({ security: httpError(400, 'No.') }),
  });

  expect(trace.map(({ outcome }) => outcome)).toContainEqual(WAITED);
  expect(calls.map(({ role }) => role)).toContain('correctness');
});

test('nobody waits while the budget is ample', async () => {
  const { status, trace } = await rig.review(login, { operator: { models: { scripted: PRICE } } });

  expect(status).toBe('complete');
  expect(trace.map(({ outcome }) => outcome)).not.toContainEqual(WAITED);
});

import { afterAll, describe, expect, test } from '@jest/globals';
import { createToolkit } from '../../src/analysis/toolkit.js';
import { toReport } from '../../src/domain/groups.js';
import { reviewInProcess } from '../../src/review/in-process.js';
import { localAssignment } from '../../src/review/local.js';
import type { Reply, Script } from '../stand-ins/model/index.js';
import { byRole, CONFIRMED, lines, SKIPS_FIRST, tokenEndingIn } from './orders.js';
import { type Outcome, Rig } from './rig.js';

const rig = new Rig();
const toolkit = createToolkit();
afterAll(() => toolkit.close());

type Versions = [before: string[], after: string[]];

const START = "const { exec } = require('child_process');";
const SHOW = '  return show(escapeHtml(name));';
const LOST_ESCAPE: Versions = [
  ['function greet(name) {', SHOW, '}'],
  ['function greet(name) {', '  return show(name);', '}'],
];
const LOST_ACCESS_CHECK: Versions = [
  ["app.get('/users', requireAdmin, listUsers);"],
  ["app.get('/users', listUsers);"],
];
const OPEN_FLOW: Versions = [[], ["app.get('/list', (req) => exec(`ls ${req.query.folder}`));"]];
const SECRET: Versions = [[], [`const key = '${tokenEndingIn('x')}';`]];
const NO_CERTIFICATES: Versions = [[], ['connect({ rejectUnauthorized: false });']];

const REFUTED: Reply = { json: { verdict: 'refuted', reason: 'It is safe.', quote: START } };
const GATED = { fail_on: 'major' };

/** An editor that takes all the findings for one problem, and says this of it. */
function saysOfAll(verdict: object): Script {
  return ({ text }) => {
    const ids = [...text.matchAll(/^## (\w{8}):/gm)].map(([, id]) => id);
    return { json: { problems: [{ ids, placement: 'comment', reason: 'Weighed.', ...verdict }] } };
  };
}
const DOUBTS = saysOfAll({ doubt: 'It looks safe.' });
const PLAYS_DOWN = saysOfAll({ placement: 'note', severity: 'minor' });

function raisesAt(quote: string, line: number, more: object): Reply {
  const place = { file_path: 'app.js', line_start: line, line_end: line, quote };
  return { json: { findings: [{ ...SKIPS_FIRST, ...place, category: 'security', confidence: 1, ...more }] } };
}

function openChange([before, after]: Versions): ReturnType<Rig['change']> {
  return rig.change({ 'app.js': lines(START, ...before) }, { 'app.js': lines(START, ...after) });
}

async function review(
  versions: Versions,
  scripts: Record<string, Script | Reply>,
  config: object = GATED,
): Promise<Outcome> {
  const engine = { ...(await rig.engine()), analyzers: toolkit.analyzers };
  const script = byRole({ verifier: REFUTED, ...scripts });
  return rig.review(await openChange(versions), { engine, config, script });
}

const listRules = (findings: { rule?: string }[]): unknown[] => findings.map(({ rule }) => rule);
const countVerifications = ({ calls }: Outcome): number =>
  calls.filter(({ role }) => role === 'verifier').length;

describe('a suspicion', () => {
  test.each([
    ['removed-guard', LOST_ESCAPE],
    ['missing-authorization', LOST_ACCESS_CHECK],
  ])('of %s that would block is withheld once it is refuted', async (rule, versions) => {
    const { findings, withheld } = await review(versions, {});
    expect(findings).toEqual([]);
    expect(withheld).toMatchObject([{ rule, reason: 'the verifier refuted it: It is safe.' }]);
  });

  test('stands once it is confirmed, and no report says what it rests on', async () => {
    const outcome = await review(LOST_ESCAPE, { verifier: CONFIRMED });
    expect(listRules(outcome.findings)).toEqual(['removed-guard']);
    expect(countVerifications(outcome)).toBe(1);
    expect(JSON.stringify(toReport(outcome))).not.toContain('basis');
  });

  test('that decides nothing is not verified, and the editor may make a note of it', async () => {
    const outcome = await review(LOST_ESCAPE, { editor: PLAYS_DOWN }, { fail_on: 'critical' });
    expect(listRules(outcome.notes)).toEqual(['removed-guard']);
    expect(countVerifications(outcome)).toBe(0);
  });

  test("does not become a proof by merging with a model's finding that names a flow", async () => {
    const security = raisesAt('return show(name);', 3, { rule: 'xss', severity: 'major' });
    const { findings, withheld } = await review(LOST_ESCAPE, { security });
    expect(findings).toEqual([]);
    expect(withheld).toMatchObject([{ rule: 'xss', sources: ['security', 'rules'] }]);
  });

  test('in a change that is kept from the models reaches none', async () => {
    const change = await openChange(LOST_ESCAPE);
    const engine = { ...(await rig.engine()), analyzers: toolkit.analyzers };
    const assignment = await localAssignment(change, engine);
    rig.model.calls = [];
    const reviewed = await reviewInProcess(
      change.comparison,
      { ...assignment, config: { ...assignment.config, fail_on: 'major' }, modelsWithheld: 'Not yet.' },
      engine,
    );
    expect(listRules(reviewed.review.findings)).toEqual(['removed-guard']);
    expect(rig.model.calls).toEqual([]);
  });
});

describe('a proof', () => {
  test.each([
    ['hardcoded-secret', SECRET],
    ['command-injection', OPEN_FLOW],
  ])('of %s stands although the editor doubts it', async (rule, versions) => {
    const outcome = await review(versions, { editor: DOUBTS });
    expect(listRules(outcome.findings)).toEqual([rule]);
    expect(countVerifications(outcome)).toBe(0);
  });

  test("stands when it is merged into a model's finding of another rule", async () => {
    const security = raisesAt('req.query.folder', 2, { rule: 'other', severity: 'critical' });
    const { findings } = await review(OPEN_FLOW, { security, editor: DOUBTS });
    expect(findings).toMatchObject([{ rule: 'other', sources: ['security', 'rules'] }]);
  });

  test('stands when the finding that it was joined to is refuted', async () => {
    const security = raisesAt(START, 1, { rule: 'other', severity: 'critical' });
    const change = await rig.change({}, { 'app.js': lines(START, ...OPEN_FLOW[1]) });
    const engine = { ...(await rig.engine()), analyzers: toolkit.analyzers };
    const script = byRole({ security, editor: DOUBTS, verifier: REFUTED });
    const { findings, withheld } = await rig.review(change, { engine, script });
    expect(listRules(findings)).toEqual(['command-injection']);
    expect(listRules(withheld)).toEqual(['other']);
  });
});

test("an analyzer's other findings are verified only when the editor doubts them", async () => {
  expect(listRules((await review(NO_CERTIFICATES, {})).findings)).toEqual(['insecure-transport']);
  const { withheld } = await review(NO_CERTIFICATES, { editor: DOUBTS });
  expect(listRules(withheld)).toEqual(['insecure-transport']);
});

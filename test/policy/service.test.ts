import { expect, test } from '@jest/globals';
import { PATHS } from '../../src/dashboard/paths.js';
import { checkOf, repliesOn, threadAbout, useDeployment } from '../e2e/rig.js';
import { fault, source } from '../support/planted.js';

const TOKEN = 'open sesame';
const REASON = 'It is <b>unreachable</b>';
const rig = useDeployment({
  operator: { policy: { fail_on: 'major', who_may_clear_critical: 'maintain' } },
  settings: { DIFFJURY_DASHBOARD_TOKEN: TOKEN },
});

async function readAuditPage(): Promise<string> {
  const origin = rig.app.processes[0]?.url ?? '';
  const body = new URLSearchParams({ token: TOKEN });
  const { headers } = await fetch(origin + PATHS.signIn, { method: 'POST', body, redirect: 'manual' });
  const [cookie = ''] = (headers.get('set-cookie') ?? '').split(';');
  return (await fetch(origin + PATHS.audit, { headers: { cookie } })).text();
}

test('the service holds a repository in shadow mode to the policy, and keeps who cleared what', async () => {
  const pull = await rig.reviewed(
    { files: { 'a.js': source(fault({ name: 'total', severity: 'critical' })) } },
    { '.diffjury.yml': 'shadow: true\ntrigger: request\nignore: ["**"]\n' },
  );
  pull.repository.setPermission('writer', 'write');
  pull.repository.setPermission('lead', 'maintain');
  const thread = threadAbout(pull, 'total');
  await rig.say(pull, 'writer', '/diffjury dismiss\n/diffjury forget all', thread);
  expect([checkOf(pull), repliesOn(pull)]).toEqual(['failure', [expect.stringContaining('lets only')]]);

  await rig.say(pull, 'lead', `/diffjury dismiss ${REASON}`, thread);
  expect(checkOf(pull)).toBe('success');
  await rig.say(
    pull,
    'lead',
    '/diffjury forget all: a fresh start\n/diffjury accept\n/diffjury override Hotfix',
    thread,
  );

  const [audit, text, page] = await Promise.all([
    rig.app.run(['feedback', '--format', 'audit']),
    rig.app.run(['feedback']),
    readAuditPage(),
  ]);
  const entries = audit.stdout.split('\n').map((line) => JSON.parse(line) as { act: string });
  const common = {
    repository: pull.repository.fullName,
    pull: pull.number,
    by: 'lead',
    at: expect.any(String),
  };
  expect(entries.sort((a, b) => a.act.localeCompare(b.act))).toMatchObject([
    { ...common, act: 'dismiss', subject: 'a.js: Planted total', reason: REASON },
    { ...common, act: 'forget all', subject: '1 lesson', reason: 'a fresh start' },
    { ...common, act: 'override', target: pull.head, reason: 'Hotfix' },
  ]);
  expect(text.stdout).toMatch(/#1 +lead +override +the check of \w{7} +Hotfix/);
  expect(page).toContain('It is &lt;b&gt;unreachable');
});
